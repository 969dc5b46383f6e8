"""A table of cells, whether it came from CSV or from a workbook."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from coatcheck.retrieval.readers.dates import is_date
from coatcheck.retrieval.readers.limits import MAX_TITLE_ROWS
from coatcheck.retrieval.readers.rows import SkippedRow

Cell = str | Decimal
"""A workbook's number is a Decimal, so that no decimal mark needs settling."""

TOO_MANY_CELLS = "it has more cells than the header; put quotes around text that has the separator"
_MIN_COLUMNS = 3


@dataclass(frozen=True, slots=True)
class TableRow:
    place: str
    cells: list[Cell]
    may_be_cut: bool = False
    """It ends the file without a line break, and is shorter than the row above."""

    def texts(self) -> list[str]:
        return [str(cell) for cell in self.cells]

    def overflows(self, header: "TableRow") -> bool:
        """Whether it is longer than the header, with something past the last heading."""
        if len(self.cells) <= len(header.cells):
            return False
        width = max(at for at, heading in enumerate(header.cells, start=1) if heading != "")
        return any(cell != "" for cell in self.cells[width:])


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    rows: Callable[[], Iterator[TableRow | SkippedRow]]
    """Starts from the top at each call, and leaves out empty rows."""
    separator: str = ""
    title: str = ""
    """A sheet's own name. It may be private, so it belongs in no error."""

    def top(self) -> list[TableRow]:
        """The rows among which the header must be."""
        rows = islice(self.rows(), MAX_TITLE_ROWS + 1)
        return [row for row in rows if isinstance(row, TableRow)]

    def below(self, header: TableRow) -> Iterator[TableRow | SkippedRow]:
        rows = self.rows()
        for row in rows:
            if row.place == header.place:
                break
        return rows


def is_dated_row(row: TableRow) -> bool:
    """Whether it looks like data, even in a table whose header is unknown or missing."""
    return len(row.cells) >= _MIN_COLUMNS and any(map(is_date, row.texts()))
