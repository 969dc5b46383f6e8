import io
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from coatcheck.errors import InvalidInput
from coatcheck.formats.files import read_messages
from coatcheck.formats.rows import ReadOptions


@pytest.fixture
def save(tmp_path):
    """Writes a file whose name says nothing of its format."""

    def write(content):
        path = tmp_path / "export"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def options():
    return ReadOptions(ZoneInfo("Asia/Kolkata"))


@pytest.fixture
def read(save, options):
    return lambda content, order=None: list(
        read_messages(save(content), ReadOptions(options.zone, order))
    )


@pytest.fixture
def outline(read):
    """Each message's text, and each skipped row as "place: reason"."""
    return lambda content: [
        getattr(row, "text", None) or f"{row.place}: {row.reason}" for row in read(content)
    ]


@pytest.fixture
def refusal(save, options):
    """What a file is refused with, before its first row."""

    def refuse(content, order=None):
        with pytest.raises(InvalidInput) as caught:
            next(read_messages(save(content), ReadOptions(options.zone, order)))
        return str(caught.value)

    return refuse


@pytest.fixture
def workbook():
    def build(*sheets):
        book = openpyxl.Workbook()
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        book.save(saved := io.BytesIO())
        return saved.getvalue()

    return build
