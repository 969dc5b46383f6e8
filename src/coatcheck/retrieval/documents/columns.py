"""The numbers in a table's column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from coatcheck.masking.findings import Money
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.money.numbers import DecimalMark
from coatcheck.masking.money.signs import currency_in
from coatcheck.retrieval.documents.grid import Grid
from coatcheck.retrieval.readers.amounts import WrittenAmount, read_amount
from coatcheck.retrieval.readers.fields import plain_name
from coatcheck.retrieval.readers.problems import BadRow
from coatcheck.retrieval.readers.statement_columns import named_currency

_CURRENCY_HEADINGS = frozenset(
    "currency currencycode ccy cur curr wahrung moneda moeda devise валюта".split()
)
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True, repr=False)
class Figure:
    money: Money
    written: WrittenAmount

    @property
    def signed(self) -> Decimal:
        return -self.money.value if self.written.is_negative else self.money.value


@dataclass(frozen=True, slots=True, repr=False)
class NumberColumn:
    """By the row's number. An empty cell, or one such as `n/a`, is in none of these."""

    figures: dict[int, Figure]
    not_numbers: list[int]
    ambiguous: list[int]
    """Such as 1,250, where nothing tells a decimal comma from a thousands mark."""
    assumed_mark: DecimalMark | None
    """Set if only the file's format told."""


def read_numbers(
    grid: Grid, column: int, usual_mark: DecimalMark | None, currencies: Sequence[str]
) -> NumberColumn:
    """A currency comes from the cell, or its row's currency column, or the heading."""
    amounts, not_numbers = _written_amounts(grid, column)
    marks = {next(iter(a.readings)) for a in amounts.values() if len(a.readings) == 1}
    mark = next(iter(marks)) if len(marks) == 1 else None if marks else usual_mark
    doubtful = [row for row, amount in amounts.items() if amount.is_ambiguous]
    headings = [plain_name(heading) for heading in grid.headings]
    named_in = next((at for at, name in enumerate(headings) if name in _CURRENCY_HEADINGS), None)
    in_heading = currency_in(grid.cell(0, column).replace("_", " "))
    figures = {}
    for row, amount in amounts.items():
        in_row = grid.cell(row, named_in) if named_in is not None else ""
        sign = amount.currency or (in_row and (named_currency(in_row) or in_row)) or in_heading
        currency = sign and resolve_currency(sign, currencies)
        if sign and not currency:
            not_numbers.append(row)
        elif mark or not amount.is_ambiguous:
            money = Money(amount.size(mark or "."), currency or None, sign or "")
            figures[row] = Figure(money, amount)
    assumed = mark if doubtful and not marks else None
    return NumberColumn(figures, sorted(not_numbers), [] if mark else doubtful, assumed)


def _written_amounts(grid: Grid, column: int) -> tuple[dict[int, WrittenAmount], list[int]]:
    amounts, not_numbers = {}, []
    for row in range(1, len(grid.rows)):
        cell = grid.cell(row, column)
        if len(cell) > len("null") and not _DIGIT.search(cell):
            not_numbers.append(row)  # A short cut past the slower reading of an amount.
            continue
        try:
            if amount := read_amount(cell):
                amounts[row] = amount
        except BadRow:
            not_numbers.append(row)
    return amounts, not_numbers
