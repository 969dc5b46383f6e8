"""What must hold for the readers of files: they give what can be stored, or say why not."""

from contextlib import suppress
from functools import cache
from zoneinfo import ZoneInfo

from coatcheck.errors import InvalidInput
from coatcheck.formats.contacts import is_contacts_file, read_contacts
from coatcheck.formats.documents.extraction import extract_text, is_document
from coatcheck.formats.files import read_file
from coatcheck.formats.rows import MAX_TEXT_LENGTH, IncomingMessage, ReadOptions
from coatcheck.formats.sources import HeldFile
from tests.support.documents import archive, unpacked, xlsx
from tests.support.statements import rows_of

_OPTIONS = ReadOptions(ZoneInfo("Asia/Kolkata"))
_SHEET = "xl/worksheets/sheet1.xml"


def messages(data: bytes) -> None:
    file = HeldFile("export", data)
    is_document(file)
    with suppress(InvalidInput):
        if is_contacts_file(file):
            _check_storable(*read_contacts(file))
            return
        for row in rows_of(read_file(file, _OPTIONS)):
            if isinstance(row, IncomingMessage):
                _check_message(row)


def documents(data: bytes) -> None:
    for name in ("file", "file.md", "file.csv"):
        with suppress(InvalidInput):
            _check_storable(extract_text(data, name))


def word(body: bytes) -> None:
    """Packed here, since hardly any change to a ZIP file gets past its checksum."""
    with suppress(InvalidInput):
        _check_storable(extract_text(archive({"word/document.xml": body}), "file"))


def workbook(sheet: bytes) -> None:
    packed = archive(_empty_workbook() | {_SHEET: sheet})
    messages(packed)
    with suppress(InvalidInput):
        _check_storable(extract_text(packed, "file"))


@cache
def _empty_workbook() -> dict[str, bytes]:
    return unpacked(xlsx([]))


def _check_message(message: IncomingMessage) -> None:
    assert message.text.strip()
    assert len(message.text) <= MAX_TEXT_LENGTH
    assert message.received_at is None or message.received_at.utcoffset() is not None
    assert message.statement is None or message.statement.amount.is_finite()
    _check_storable(message.text, message.id, message.sender, message.contact_name)


def _check_storable(*texts: str | None) -> None:
    """No database takes half a surrogate pair, and PostgreSQL takes no NUL."""
    assert b"\0" not in "".join(filter(None, texts)).encode()
