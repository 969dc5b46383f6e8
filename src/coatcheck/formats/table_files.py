"""Tells whether a table holds messages or a statement, and reads it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.records import Fields, message_fields, read_records
from coatcheck.formats.rows import CUT_SHORT, MAX_COLUMNS, Found, ReadOptions, SkippedRow, Unsettled
from coatcheck.formats.statements.columns import ROLES, has_date
from coatcheck.formats.statements.reader import read_statements
from coatcheck.formats.statements.tables import Start, chosen_columns, read_table, start_of
from coatcheck.formats.tables import TOO_MANY_CELLS, TOO_WIDE, Table, TableRow, is_dated_row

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
    "message; a statement needs a column of dates and one of money. `--columns` can name "
    "them. `--as documents` imports any table as a document."
)
_MAX_HEADING_LENGTH = 40
_PREVIEWED_ROWS = 8
_PREVIEWED_LENGTH = 80


@dataclass(frozen=True, slots=True, repr=False)
class _TableKind:
    table: Table
    messages_header: TableRow | None
    statement: Start | None
    merit: tuple[int, ...]
    """By which the right separator is told."""


def read_delimited(candidates: list[Table], options: ReadOptions) -> Iterator[Found] | None:
    """None if no separator brings out messages or a statement."""
    best = _best_kind(candidates, is_chosen=bool(options.choices.columns))
    return _read([best], "CSV", options) if best else None


def holds_messages_or_payments(tables: list[Table]) -> bool:
    return any(map(_kind_of, tables)) or any(map(_is_too_wide, tables))


def refuse_unknown_table(candidates: list[Table]) -> None:
    """Importing its rows as lines of text would be a mistake."""
    if any(map(_is_too_wide, candidates)):
        raise TooLarge(f"The table has more than {MAX_COLUMNS} columns. Remove some of them.")
    if any(_is_table(table.top()) for table in candidates):
        raise Unsettled(_NO_HEADER, "columns")


def read_sheets(sheets: list[Table], options: ReadOptions) -> Iterator[Found]:
    kinds = [_kind_of(sheet, is_chosen=bool(options.choices.columns)) for sheet in sheets]
    if not any(kinds):
        raise Unsettled(_NO_HEADER, "columns")
    if any(kind and kind.statement and kind.statement.known for kind in kinds):
        # Beside a sheet whose headings are known, one without any is somebody's own sums.
        kinds = [k if k and (k.messages_header or k.merit[0]) else None for k in kinds]
    yield from _read(list(filter(None, kinds)), "Excel", options)
    for sheet, kind in zip(sheets, kinds, strict=True):
        if kind is None and any(map(is_dated_row, sheet.top())):
            yield SkippedRow(sheet.name, "it has no header that can be read")


@dataclass(frozen=True, slots=True, repr=False)
class Preview:
    headings: list[str]
    """Empty if the table has none."""
    columns: list[str]
    """The role of each, as it is understood; `-` for none."""
    rows: list[list[str]]
    roles: tuple[str, ...] = ROLES


def preview_of(tables: list[Table], options: ReadOptions) -> Preview:
    best = _best_kind(tables, is_chosen=True)
    if best is None or (start := best.statement) is None:
        raise InvalidInput("This is no table of dates and money, so it has no columns to show.")
    roles = chosen_columns(start, options) or start.layout.by_position
    width = len(start.layout.columns)

    def shown(texts: Sequence[str], filler: str = "") -> list[str]:
        return [text[:_PREVIEWED_LENGTH] or filler for text in [*texts, *[""] * width][:width]]

    rows = [shown(row.texts()) for row in start.rows[:_PREVIEWED_ROWS]]
    return Preview(shown(start.header.texts()) if start.header else [], shown(roles, "-"), rows)


def _read(kinds: list[_TableKind], format_name: str, options: ReadOptions) -> Iterator[Found]:
    raws = [read_table(k.table, k.statement, format_name, options) for k in kinds if k.statement]
    statements = list(read_statements(raws, options)) if raws else []
    headed = [(kind.table, kind.messages_header) for kind in kinds if kind.messages_header]
    yield from read_records(
        lambda: chain.from_iterable(message_records(*each) for each in headed), options
    )
    yield from statements


def _best_kind(tables: list[Table], *, is_chosen: bool) -> _TableKind | None:
    kinds = filter(None, (_kind_of(table, is_chosen=is_chosen) for table in tables))
    return max(kinds, key=lambda kind: kind.merit, default=None)


def _kind_of(table: Table, *, is_chosen: bool = False) -> _TableKind | None:
    """With `is_chosen`, the importer has named its columns, so it is a statement if it can be."""
    kinds = [
        _TableKind(table, row, None, (known, 0, len(row.cells)))
        for index, row in enumerate(table.top())
        if (known := known_message_columns(row))
        and (known > 1 or ((index == 0 or table.name) and _is_headings(row)))
    ]
    # A title can look like a small header.
    messages = max(kinds, key=lambda kind: kind.merit[0], default=None)
    start = start_of(table)
    if start is None or not (is_chosen or start.is_statement):
        return messages
    if messages and not is_chosen and _holds_messages(messages, start):
        return messages
    merit = start.known, sum(map(has_date, start.rows)), len(start.layout.columns)
    return _TableKind(table, None, start, merit)


def _holds_messages(messages: _TableKind, start: Start) -> bool:
    """Messages may come with an amount column, and a bank may call its narration "Text"."""
    if start.header is None or start.header != messages.messages_header:
        return messages.merit[0] > start.known
    roles = start.layout.roles
    if message_fields(tuple(start.header.texts())).keys() & {"sender", "id"}:
        return "balance" not in roles and (len(start.rows) < 2 or _repeats_its_amounts(start))
    is_described = any(column.heading.role for column in roles.get("narration", ()))
    return not (is_described or "balance" in roles or "party" in roles)


def _repeats_its_amounts(start: Start) -> bool:
    """A message says its own sum, and a narration does not."""
    sizes = {str(int(abs(v))) for column in start.layout.money for v in column.values if v}
    texts = (text.replace(",", "") for row in start.rows for text in row.texts() if " " in text)
    figures = {figure for text in texts for figure in re.findall(r"\d+", text)}
    return len(sizes & figures) * 2 >= len(sizes)


def _is_too_wide(table: Table) -> bool:
    first = list(islice(table.rows(), 2))
    return len(first) == 2 and all(
        isinstance(r, SkippedRow) and r.reason == TOO_WIDE for r in first
    )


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
