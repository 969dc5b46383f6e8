"""The names in an address book: a vCard, or a CSV from Google, Outlook or a spreadsheet."""

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import vobject

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import TextFile, mended
from coatcheck.formats.records import plain_name
from coatcheck.formats.rows import MAX_SENDER_LENGTH
from coatcheck.formats.sources import Source, open_source
from coatcheck.formats.statements.columns import has_date
from coatcheck.formats.statements.tables import known_headings
from coatcheck.formats.table_files import known_message_columns
from coatcheck.formats.tables import Table, TableRow, candidate_tables

logging.getLogger("vobject.base").disabled = True  # Its warnings quote the file.


def is_vcard(text: TextFile) -> bool:
    return text.head.lstrip()[:11].upper() == "BEGIN:VCARD"


def vcard_names(text: TextFile) -> Iterator[str]:
    """Each card's shown name, or failing that the one that its parts make, and its nicknames."""
    lines: list[str] = []
    for line in chain(text.lines(), ["BEGIN:VCARD"]):
        if line.lstrip()[:11].upper() == "BEGIN:VCARD":
            yield from _names("".join(lines))
            lines = []
        if line[:9].upper() != "END:VCARD":
            lines.append(line)


def _names(written: str) -> Iterator[str]:
    """One card at a time, so that a damaged one costs only itself."""
    try:
        card = vobject.readOne(f"{written}\nEND:VCARD", ignoreUnreadable=True, allowQP=True)
    except (vobject.base.VObjectError, ValueError, LookupError, StopIteration):
        return
    parts = card.getChildValue("n") or vobject.vcard.Name()
    in_order = (parts.given, parts.additional, parts.family)
    yield card.getChildValue("fn", "").strip() or " ".join(map(parts.toString, in_order))
    yield from card.getChildValue("nickname", "").split(",")


_WHOLE_NAME = ("name", "names", "fullname", "displayname", "contactname", "contact")
_NAME_PARTS = (
    ("firstname", "givenname", "vorname", "prenom", "nombre"),
    ("middlename", "additionalname"),
    ("lastname", "familyname", "surname", "nachname", "nom", "apellidos"),
)
_NAME_HEADINGS = {*_WHOLE_NAME, *_NAME_PARTS[0], *_NAME_PARTS[-1]}
# With one of these, a name column is that of payments or of calls.
_OTHER_HEADINGS = {"date", "amount", "debit", "credit", "balance"}
_MAX_TITLE_ROWS = 5


def is_contacts_file(path: Source) -> bool:
    """False for a pipe, which looking would empty, and for a file that cannot be read."""
    try:
        if isinstance(path, Path) and not path.is_file():
            return False
        with open_source(path) as stream:
            return holds_contacts(TextFile(stream))
    except (InvalidInput, OSError):
        return False


def holds_contacts(text: TextFile) -> bool:
    return is_vcard(text) or _find_header(text) is not None


def read_contacts(path: Source) -> Iterator[str]:
    """Names and nicknames, in the file's order. A name that is there twice comes twice."""
    with open_source(path) as stream:
        text = TextFile(stream)
        for written in vcard_names(text) if is_vcard(text) else _table_names(text):
            name = " ".join(mended(written).split())
            if any(map(str.isalpha, name)) and len(name) <= MAX_SENDER_LENGTH:
                yield name


def _find_header(text: TextFile) -> tuple[Table, TableRow] | None:
    if text.head.lstrip().startswith(("{", "[", "<")):
        return None
    found = []
    for table in candidate_tables(text):
        top = table.top()
        if any(map(_heads_something_else, top)):
            return None
        for index, row in enumerate(top[:_MAX_TITLE_ROWS]):
            names = set(map(plain_name, row.texts()))
            # Below the first row, "Name, Asha Rao" is more likely a statement's title.
            is_header = index == 0 or len(row.cells) == len(top[-1].cells) > 1
            is_other = names & _OTHER_HEADINGS or known_message_columns(row) or has_date(row)
            if is_header and names & _NAME_HEADINGS and not is_other:
                found.append((table, row))
    return max(found, key=lambda pair: len(pair[1].cells), default=None)


def _heads_something_else(row: TableRow) -> bool:
    return known_message_columns(row) > 1 or known_headings(row) > 0


def _table_names(text: TextFile) -> Iterator[str]:
    found = _find_header(text)
    if found is None:
        raise InvalidInput(
            "This is not an address book. Give a vCard, or a CSV with a column headed Name, "
            "or First Name and Last Name."
        )
    table, header = found
    headings = [plain_name(heading) for heading in header.texts()]
    for row in table.below(header):
        if isinstance(row, TableRow) and row.cells != header.cells:
            cells = dict(zip(headings, row.texts(), strict=False))
            parts = [_first(cells, names) for names in _NAME_PARTS]
            yield _first(cells, _WHOLE_NAME) or " ".join(parts)
            yield cells.get("nickname", "")


def _first(cells: dict[str, str], headings: tuple[str, ...]) -> str:
    return next((cells[heading] for heading in headings if cells.get(heading)), "")
