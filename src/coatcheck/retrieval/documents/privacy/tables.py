"""Masking by column: a bare name or number is known by the heading above it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coatcheck.masking.detection.known_names import is_worth_knowing
from coatcheck.masking.findings import Finding
from coatcheck.masking.kinds import DATE, MONEY_KINDS
from coatcheck.retrieval.documents.columns import NumberColumn, read_numbers
from coatcheck.retrieval.documents.grid import Grid
from coatcheck.retrieval.documents.headings import FILE, NOT_KINDS, PLAIN, kind_under
from coatcheck.retrieval.documents.model import Span, TableFacts
from coatcheck.retrieval.readers.dates import is_date

_RULE = "column"
_BAR_TABLE = re.compile(r"(?:^[ \t]*\|[^\n]*\|(?:\n|\Z))+", re.MULTILINE)
_BAR_ROW = re.compile(r"^(?![ \t|:-]*$)[^\n]+", re.MULTILINE)
_BAR_CELL = re.compile(r"\| *+([^|]*[^| ])? *+(?=\|)")
_DIGITS = re.compile(r"(?:(?<![^\W\d])[.,])?\d(?:.*\d)?")
_NO_VALUE = re.compile(r"\W*|n/?a|none|null|nil|unknown|(?:grand |sub-?)?totals?:?", re.IGNORECASE)
_SMALL_NUMBER = re.compile(r"\d{1,3}|(?:19|20)\d\d|[-+]?[\d.,]{1,6} ?%")
# Where this share of a column is recognised as one kind, the rest is taken to be that kind too.
_LEAST_SHARE = 1 / 3
_MOST_WORDS_IN_A_NAME = 5


def bar_tables(text: str) -> Iterator[Grid]:
    """The tables among a text's paragraphs, whose cells stand between bars."""
    for table in _BAR_TABLE.finditer(text):
        rows = [
            [cell.span(1) if cell[1] else (0, 0) for cell in _BAR_CELL.finditer(text, *row.span())]
            for row in _BAR_ROW.finditer(text, *table.span())
        ]
        if rows:
            yield Grid(text, rows)


@dataclass(frozen=True, slots=True, repr=False)
class TableScan:
    grid: Grid
    facts: TableFacts
    currencies: Sequence[str]

    def by_heading(self) -> Iterator[Finding]:
        """Also where the headings run down the side, as in a form."""
        for column, heading in enumerate(self.grid.headings):
            kind = kind_under(heading) if self.facts.has_header else None
            if kind in MONEY_KINDS:
                yield from self._figures(column, kind)
            elif kind in (None, PLAIN):
                yield from self._figures(column, None)
            elif kind not in NOT_KINDS and not self._is_form():
                yield from self._cells(self.grid.column(column), kind)
        yield from self._beside_labels()

    def file_names(self) -> Iterator[Span]:
        for column, heading in enumerate(self.grid.headings):
            if kind_under(heading) == FILE:
                yield from self.grid.column(column)

    def by_company(self, recognised: Sequence[Finding]) -> Iterator[Finding]:
        """Under a heading that says nothing, a cell is what its neighbours were recognised as."""
        starts = [finding.start for finding in recognised]
        for column, heading in enumerate(self.grid.headings):
            if self.facts.has_header and kind_under(heading) not in (None, PLAIN):
                continue
            cells = self.grid.column(column)
            kinds: Counter[str] = Counter()
            for start, end in cells:
                for found in recognised[bisect_left(starts, start) : bisect_left(starts, end)]:
                    is_most_of_it = (found.end - found.start) * 2 > end - start
                    kinds[found.kind] += is_most_of_it and not found.money and found.kind != DATE
            kind, count = max(kinds.items(), key=lambda seen: seen[1], default=("", 0))
            if count and count >= len(cells) * _LEAST_SHARE:
                yield from self._cells(cells, kind)
            elif not self.facts.has_header:
                yield from self._cells(list(filter(self._may_be_a_name, cells)), "term")

    def _is_form(self) -> bool:
        """Two columns, the first of labels such as Name and Salary. Its top row is no header."""
        if len(self.grid.rows[0]) != 2 or kind_under(self.grid.cell(0, 1)):
            return False
        labels = [self.grid.cell(row, 0) for row in range(min(len(self.grid.rows), 50))]
        return all(kind_under(label) or not is_worth_knowing(label) for label in labels) and (
            sum(kind_under(label) is not None for label in labels) * 2 > len(labels)
        )

    def _beside_labels(self) -> Iterator[Finding]:
        if len(self.grid.rows[0]) != 2 or kind_under(self.grid.cell(0, 1)) not in (None, PLAIN):
            return
        for row, cells in enumerate(self.grid.rows):
            kind = kind_under(self.grid.cell(row, 0))
            if kind in MONEY_KINDS and (row or self._is_form()):
                yield from self._figure(row, 1, kind, None)
            elif kind and kind not in NOT_KINDS and (row or self._is_form()):
                yield from self._cells(cells[1:2], kind)

    def _figures(self, column: int, kind: str | None) -> Iterator[Finding]:
        """Under an unknown heading, figures are masked unless all are small, years or shares."""
        cells = [self.grid.text[start:end] for start, end in self.grid.column(column)]
        if kind is None and all(_SMALL_NUMBER.fullmatch(c) for c in cells if _DIGITS.search(c)):
            return
        numbers = read_numbers(self.grid, column, self.facts.decimal_mark, self.currencies)
        rows = [*numbers.figures, *numbers.ambiguous, *(numbers.not_numbers if kind else ())]
        for row in rows:
            figure = numbers.figures.get(row)
            its_kind = kind or ("amount" if figure and figure.money.currency else "number")
            if kind or not _is_written_date(self.grid.cell(row, column)):
                yield from self._figure(row, column, its_kind, numbers)

    def _figure(
        self, row: int, column: int, kind: str, numbers: NumberColumn | None
    ) -> Iterator[Finding]:
        """A currency's sign and a minus stay outside."""
        cells = self.grid.rows[row]
        digits = _DIGITS.search(self.grid.text, *cells[column]) if column < len(cells) else None
        figure = numbers.figures.get(row) if numbers else None
        if digits and (figure or not _is_written_date(self.grid.cell(row, column))):
            yield Finding(*digits.span(), kind, _RULE, figure.money if figure else None)

    def _cells(self, cells: Sequence[Span], kind: str) -> Iterator[Finding]:
        for start, end in cells:
            if not _NO_VALUE.fullmatch(self.grid.text, start, end):
                yield Finding(start, end, kind, _RULE)

    def _may_be_a_name(self, cell: Span) -> bool:
        text = self.grid.text[cell[0] : cell[1]]
        is_words = len(text.split()) <= _MOST_WORDS_IN_A_NAME and not _DIGITS.search(text)
        return is_words and is_worth_knowing(text)


def _is_written_date(cell: str) -> bool:
    """A bare number can be a date too, but is far likelier an amount."""
    return not cell.replace(".", "", 1).isdecimal() and is_date(cell)
