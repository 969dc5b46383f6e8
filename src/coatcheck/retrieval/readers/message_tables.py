"""Messages in rows under a header: plain CSV, iMazing's, or a sheet."""

from collections.abc import Iterator

from coatcheck.retrieval.readers.fields import message_fields
from coatcheck.retrieval.readers.problems import CUT_SHORT
from coatcheck.retrieval.readers.records import Record
from coatcheck.retrieval.readers.rows import SkippedRow
from coatcheck.retrieval.readers.tables import TOO_MANY_CELLS, Table, TableRow

_TOTALS = ("total", "totals", "grand total", "sum")


def known_message_columns(row: TableRow) -> int:
    """How many fields the row names, if it could be the header of messages; otherwise 0."""
    fields = message_fields(tuple(row.texts()))
    return len(fields) if "text" in fields else 0


def message_records(table: Table, header: TableRow) -> Iterator[Record | SkippedRow]:
    headings = header.texts()
    for row in table.below(header):
        if isinstance(row, SkippedRow):
            yield row
        elif row.may_be_cut and len(row.cells) > 1:
            yield SkippedRow(row.place, CUT_SHORT)
        elif row.overflows(header):
            yield SkippedRow(row.place, TOO_MANY_CELLS)
        elif (texts := row.texts()) != headings and not _is_total(texts):
            # Reversed, so that the first of two columns with one heading wins.
            cells = reversed(list(zip(headings, texts, strict=False)))
            yield Record(row.place, dict.fromkeys(headings, "") | dict(cells))


def _is_total(texts: list[str]) -> bool:
    words = [text for text in texts if any(map(str.isalpha, text))]
    return len(words) == 1 and words[0] == texts[0] and words[0].casefold() in _TOTALS
