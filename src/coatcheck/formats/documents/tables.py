"""CSV files and sheets as documents: a line for each row, under headings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from coatcheck.formats.decoding import TextFile
from coatcheck.formats.documents.model import (
    Chunk,
    Document,
    Incoming,
    Span,
    TableFacts,
    check_length,
)
from coatcheck.formats.documents.prose import CHUNK_SIZE, label_for, one_line, section_name
from coatcheck.formats.rows import SkippedRow
from coatcheck.formats.tables import TOO_MANY_CELLS, Table, TableRow, candidate_tables
from coatcheck.masking.money.numbers import DecimalMark
from coatcheck.masking.structure.labels import label_of
from coatcheck.masking.structure.tables import lines_of

_ROWS_IN_A_CHUNK = 12


def table_document(
    name: str, rows: Sequence[Sequence[str]], facts: TableFacts, title: str | None = None
) -> Document:
    """Chunks hold whole rows, and do not overlap."""
    text = "\n".join(",".join(map(_csv_cell, row)) for row in rows)
    check_length(len(text))
    groups: list[list[Span]] = []
    for line in lines_of(text):
        is_full = not groups or (
            groups[-1][-1][0] > 0  # The header never stands alone.
            and (len(groups[-1]) >= _ROWS_IN_A_CHUNK or line[1] - groups[-1][0][0] > CHUNK_SIZE)
        )
        if is_full:
            groups.append([])
        groups[-1].append(line)
    chunks = [
        Chunk(group[0][0], group[-1][1], label_for(name, number), title)
        for number, group in enumerate(groups, start=1)
    ]
    return Document(name, text, chunks, facts)


def _csv_cell(cell: str) -> str:
    cell = one_line(cell)
    return '"' + cell.replace('"', '""') + '"' if "," in cell or '"' in cell else cell


def is_known_heading(text: str) -> bool:
    return "@" not in text and bool(label_of(text).kind)


_VALUE = re.compile(r"(?!(?:19|20)\d\d$)[^\w]*\d[\d\W]*|.*@.+\..*")
_PLAIN_HEADING = re.compile(r"[^\W\d][\w%#/().$€£₹-]*(?: [\w%#/().$€£₹-]+){0,3}(?<![.])|\d{4}")
_EVEN_SHARE = 0.8
_MOST_OMISSIONS = 20


@dataclass(frozen=True, slots=True, repr=False)
class Layout:
    table: Table
    titles: list[TableRow]
    first: TableRow
    """The header, if there is one."""
    even_rows: int
    """How many of the top rows are as wide as the first."""
    rows_seen: int

    @property
    def has_header(self) -> bool:
        texts = self.first.texts()
        values = sum(_VALUE.fullmatch(text) is not None for text in texts)
        return not values or sum(map(is_known_heading, texts)) > values

    @property
    def is_plainly_a_table(self) -> bool:
        """Even if the file's name does not say so. Lines of prose have commas too."""
        headings = [text for text in self.first.texts() if text]
        return (
            len(headings) > 1
            and all(map(_PLAIN_HEADING.fullmatch, headings))
            and (len(headings) > 2 or any(map(is_known_heading, headings)))
            and self.even_rows >= max(2, _EVEN_SHARE * self.rows_seen, len(self.titles))
        )


def layout_of(table: Table) -> Layout | None:
    """The header is the first row that is about as full as the rows usually are."""
    top = table.top()
    if not top:
        return None
    filled = [sum(cell != "" for cell in row.cells) for row in top]
    usual = max(Counter(filled).items(), key=lambda seen: (seen[0] > 1, seen[1], seen[0]))[0]
    if usual > 1 and sum(count > 1 for count in filled) * 2 < len(top) - filled.index(usual):
        usual = 1  # One column, with a stray separator here and there.
    at = next(i for i, row in enumerate(top) if _is_full(row, filled[i], usual))
    while at + 1 < len(top) and _is_better_header(top[at + 1], top[at]):
        at += 1
    even = sum(len(row.cells) == len(top[at].cells) for row in top[at:])
    return Layout(table, top[:at], top[at], even, len(top) - at)


def delimited_layout(text: TextFile) -> Layout | None:
    """By the separator that gives the most even rows of several cells."""

    def merit(layout: Layout) -> tuple[bool, bool, int, int]:
        width = len(layout.first.cells)
        is_even = layout.even_rows > 1 and layout.even_rows * 2 > layout.rows_seen
        is_split = width > 1 and (is_even or not layout.titles)
        return is_split, width == 1 or layout.has_header, layout.even_rows, width

    return max(filter(None, map(layout_of, candidate_tables(text))), key=merit, default=None)


def read_table(
    layout: Layout, name: str, format_name: str, decimal_mark: DecimalMark | None
) -> Incoming:
    rows, skipped, length = [layout.first.texts()], [], 0
    for row in layout.table.below(layout.first):
        if isinstance(row, TableRow) and layout.has_header and _spills(row, layout.first):
            row = SkippedRow(row.place, TOO_MANY_CELLS)
        if isinstance(row, SkippedRow):
            skipped.append(f"{row.place} was left out: {row.reason}")
        elif not _is_furniture(row, layout):
            rows.append(row.texts())
            check_length(length := length + sum(map(len, rows[-1])))
    rows = _without_empty_columns(rows)
    if not layout.has_header:
        rows.insert(0, [f"column {number}" for number in range(1, len(rows[0]) + 1)])
    title = section_name(" ".join(text for row in layout.titles for text in row.texts()))
    facts = TableFacts(decimal_mark, len(skipped), layout.has_header)
    document = table_document(name, rows, facts, title)
    return Incoming(document, format_name, omissions=skipped[:_MOST_OMISSIONS])


def _is_full(row: TableRow, filled: int, usual: int) -> bool:
    """A header may lack a heading or two, as above a column of row labels."""
    if filled >= usual:
        return True
    is_label = str(row.cells[0]).endswith(":") or any(map(_VALUE.fullmatch, row.texts()))
    return len(row.cells) >= usual and filled * 3 >= usual * 2 and not is_label


def _is_better_header(row: TableRow, above: TableRow) -> bool:
    """Above the true header there may be a wide title, or headings for groups of columns."""
    known, known_above = (sum(map(is_known_heading, each.texts())) for each in (row, above))
    has_values = any(map(_VALUE.fullmatch, row.texts()))
    return known > known_above and not has_values and (known > 1 or "" in above.cells)


def _is_furniture(row: TableRow, layout: Layout) -> bool:
    """The header again, as on each page of a report, or the end of a Markdown fence."""
    return row.cells == ["```"] or (layout.has_header and row.cells == layout.first.cells)


def _spills(row: TableRow, header: TableRow) -> bool:
    return any(cell != "" for cell in row.cells[len(header.cells) :])


def _without_empty_columns(rows: Sequence[list[str]]) -> list[list[str]]:
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    return [[row[column] if column < len(row) else "" for column in used] for row in rows]
