"""Tells by its header whether a table holds messages or a statement."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from coatcheck.errors import InvalidInput
from coatcheck.formats.dates import is_date
from coatcheck.formats.records import Fields, message_fields, read_records
from coatcheck.formats.rows import CUT_SHORT, ReadOptions, Row, SkippedRow
from coatcheck.formats.statements.columns import StatementColumns, statement_columns
from coatcheck.formats.statements.reader import read_statement
from coatcheck.formats.tables import TOO_MANY_CELLS, Table, TableRow, is_dated_row

_TOTALS = ("total", "totals", "grand total", "sum")


def known_message_columns(row: TableRow) -> int:
    """How many fields the row names, if it could be the header of messages; otherwise 0."""
    fields = message_fields(tuple(row.texts()))
    return len(fields) if "text" in fields else 0


def message_records(table: Table, header: TableRow) -> Iterator[Fields | SkippedRow]:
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
            yield Fields(row.place, dict.fromkeys(headings, "") | dict(cells))


def _is_total(texts: list[str]) -> bool:
    words = [text for text in texts if any(map(str.isalpha, text))]
    return len(words) == 1 and words[0] == texts[0] and words[0].casefold() in _TOTALS


_NO_HEADER = (
    "This table has no header that can be read. Messages need a column headed text, body or "
    "message; a statement needs Date, and Debit and Credit or Amount. "
    "`--as documents` imports any table as a document."
)
_MAX_HEADING_LENGTH = 40
_MONEY = re.compile(r"[-+(]?[\d., ]{0,20}\d[.,]\d\d?\)?")


@dataclass(frozen=True, slots=True)
class _TableKind:
    table: Table
    header: TableRow
    is_statement: bool
    known_columns: int


def read_delimited(candidates: list[Table], options: ReadOptions) -> Iterator[Row] | None:
    """None if no separator brings out a header that is known."""
    layouts = list(filter(None, map(_layout, candidates)))
    if not layouts:
        return None
    best = max(layouts, key=lambda layout: (layout.known_columns, len(layout.header.cells)))
    return _read([best], options)


def has_known_header(tables: list[Table]) -> bool:
    return any(map(_layout, tables))


def may_be_a_statement(tables: list[Table]) -> bool:
    """Most rows begin with a date and hold a sum of money, whatever the header says."""

    def is_entry(row: TableRow) -> bool:
        texts = row.texts()
        return is_dated_row(row) and is_date(texts[0]) and any(map(_MONEY.fullmatch, texts[1:]))

    return any(sum(map(is_entry, top)) * 2 >= len(top) > 0 for top in map(Table.top, tables))


def refuse_unknown_table(candidates: list[Table]) -> None:
    """Importing its rows as lines of text would be a mistake."""
    if any(_is_table(table.top()) for table in candidates):
        raise InvalidInput(_NO_HEADER)


def read_sheets(sheets: list[Table], options: ReadOptions) -> Iterator[Row]:
    layouts = [_layout(sheet) for sheet in sheets]
    if not any(layouts):
        raise InvalidInput(_NO_HEADER)
    yield from _read(list(filter(None, layouts)), options)
    for sheet, layout in zip(sheets, layouts, strict=True):
        if layout is None and any(map(is_dated_row, sheet.top())):
            yield SkippedRow(sheet.name, "it has no header that can be read")


def _read(layouts: list[_TableKind], options: ReadOptions) -> Iterator[Row]:
    statements = read_statement([each.table for each in layouts if each.is_statement], options)
    of_messages = [each for each in layouts if not each.is_statement]
    yield from read_records(
        lambda: chain.from_iterable(message_records(m.table, m.header) for m in of_messages),
        options,
    )
    yield from statements


def _layout(table: Table) -> _TableKind | None:
    best: _TableKind | None = None
    for index, row in enumerate(table.top()):
        known = known_message_columns(row)
        columns = statement_columns(row)
        if columns and not (known and _names_messages(row, columns)):
            found = _TableKind(table, row, True, len(columns.positions))
        elif known > 1 or (known and (index == 0 or table.name) and _is_headings(row)):
            found = _TableKind(table, row, False, known)
        else:
            continue
        # A title can look like a small header.
        if best is None or found.known_columns > best.known_columns:
            best = found
    return best


def _names_messages(header: TableRow, as_statement: StatementColumns) -> bool:
    """Messages may come with an amount column, and a bank may call its narration "Text"."""
    fields = message_fields(tuple(header.texts()))
    if fields.keys() & {"sender", "id"} and "balance" not in as_statement.positions:
        return True
    return "narration" not in as_statement.positions


def _is_headings(row: TableRow) -> bool:
    return all(len(text) <= _MAX_HEADING_LENGTH for text in row.texts())


def _is_table(rows: list[TableRow]) -> bool:
    if len(rows) < 2:
        return False
    dated_widths = Counter(len(row.cells) for row in rows if is_dated_row(row))
    if max(dated_widths.values(), default=0) * 2 >= len(rows):
        return True
    first = rows[0].texts()
    is_header = len(first) > 1 and all(
        text.replace("_", "").replace(" ", "").isalpha() and text.count(" ") < 2 for text in first
    )
    return is_header and all(len(row.cells) == len(first) for row in rows)
