import io
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from coatcheck.errors import InvalidInput
from coatcheck.formats.files import read_file
from coatcheck.formats.rows import Caution, Choices, ReadOptions
from tests.support.statements import rows_of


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
def found(save, options):
    """Takes the importer's choices, and the owner's `currencies`."""

    def read_all(content, order=None, currencies=(), **choices):
        chosen = ReadOptions(options.zone, order, currencies, Choices.of(**choices))
        return list(read_file(save(content), chosen))

    return read_all


@pytest.fixture
def read(found):
    return lambda *arguments, **choices: rows_of(found(*arguments, **choices))


@pytest.fixture
def cautions(found):
    return lambda *arguments, **choices: " ".join(
        each.text for each in found(*arguments, **choices) if isinstance(each, Caution)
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
            next(read_file(save(content), ReadOptions(options.zone, order)))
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
