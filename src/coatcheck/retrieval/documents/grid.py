"""A table as text: CSV with one line for each row, so that every cell has a place in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from coatcheck.retrieval.documents.chunking import CHUNK_SIZE, label_for
from coatcheck.retrieval.documents.limits import check_length
from coatcheck.retrieval.documents.model import Chunk, Document, Span, TableFacts
from coatcheck.retrieval.documents.prose import one_line

_ROWS_IN_A_CHUNK = 12
_LINE = re.compile(r"[^\n]+")
_CELL = re.compile(r'"(?P<quoted>(?:[^"]|"")*+)"(?=,|$)|(?P<bare>[^,]*)')


@dataclass(frozen=True, slots=True, repr=False)
class Grid:
    """Where the cells of a table stand in a text. The first row is the header."""

    text: str
    rows: list[list[Span]]

    @classmethod
    def of_csv(cls, text: str) -> Self:
        return cls(text, [list(_cells(text, *line)) for line in lines_of(text)])

    @property
    def headings(self) -> list[str]:
        return [self.text[start:end] for start, end in self.rows[0]]

    def cell(self, row: int, column: int) -> str:
        start, end = self.rows[row][column] if column < len(self.rows[row]) else (0, 0)
        return self.text[start:end]

    def column(self, column: int) -> list[Span]:
        """Its cells below the header, without the empty ones."""
        cells = (row[column] for row in self.rows[1:] if column < len(row))
        return [(start, end) for start, end in cells if start < end]


def lines_of(text: str) -> list[Span]:
    return [line.span() for line in _LINE.finditer(text)]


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


def _cells(text: str, start: int, end: int) -> Iterator[Span]:
    while start <= end and (cell := _CELL.match(text, start, end)):
        yield cell.span(cell.lastgroup or 0)
        start = cell.end() + 1
