"""The numbers in a table's column, and formulas over all its rows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial

from coatcheck.formats.documents.model import Document, TableFacts
from coatcheck.formats.records import plain_name
from coatcheck.formats.rows import BadRow
from coatcheck.formats.statements.cells import WrittenAmount, named_currency, read_amount
from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.money.currencies import currency_in, resolve_currency
from coatcheck.masking.money.numbers import DecimalMark
from coatcheck.masking.structure.tables import Grid
from coatcheck.masking.values import Money
from coatcheck.plurals import counted
from coatcheck.prompts.formulas.calculation import FUNCTIONS
from coatcheck.prompts.formulas.quantities import (
    UNKNOWN_CURRENCY,
    Amount,
    Arguments,
    Coverage,
    Lookup,
    LookupFunction,
    Quantity,
    Result,
    amount_of,
)
from coatcheck.prompts.formulas.syntax import FormulaError

_CURRENCY_HEADINGS = frozenset(
    "currency currencycode ccy cur curr wahrung moneda moeda devise валюта".split()
)
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True, repr=False)
class ColumnValue:
    money: Money
    written: WrittenAmount

    @property
    def signed(self) -> Decimal:
        return -self.money.value if self.written.is_negative else self.money.value


@dataclass(frozen=True, slots=True, repr=False)
class NumberColumn:
    """By the row's number. An empty cell, or one such as `n/a`, is in none of these."""

    figures: dict[int, ColumnValue]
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
            figures[row] = ColumnValue(money, amount)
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


# Formulas over a table's column. They read every row, whichever rows the model saw.
_TOTAL = re.compile(
    r"(?:grand |sub[- ]?)?(?:totals?|sum|summe|gesamt|suma|totale|итого|всего|average|mean)"
    r"(?: ?\(.*\))? ?:?|.{1,40} (?:sub-?)?total:?|(?:sub-?)?total (?:for|of) .*",
    re.IGNORECASE,
)
# "Total assets" may be a line like any other, or the sum of those above it.
_MAY_BE_A_TOTAL = re.compile(r"(?:sub-?)?total\b", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d][^\d+#]*")
_OPERATIONS = {"total": "sum", "average": "avg", "min": "min", "max": "max"}


@dataclass(frozen=True, slots=True, repr=False)
class _Rows:
    name: str
    grid: Grid
    facts: TableFacts
    numbers: list[int]
    warnings: list[str]


def column_functions(
    blocks: Sequence[Document], currencies: Sequence[str]
) -> dict[str, LookupFunction]:
    """`blocks` are the documents of the prompt's DATA BLOCKs, in their order."""
    if not blocks:
        return {}
    over_numbers = {
        f"column_{name}": partial(_calculate, FUNCTIONS[function], blocks, currencies)
        for name, function in _OPERATIONS.items()
    }
    return {**over_numbers, "row_count": partial(_count, blocks)}


def _count(blocks: Sequence[Document], given: Mapping[str, Result]) -> Lookup:
    rows = _choose_rows(blocks, Arguments(given))
    count = len(rows.numbers)
    coverage = Coverage(f"rows of {rows.name}", count, unread=rows.facts.unread_rows)
    return Lookup(Quantity(Fraction(count)), coverage, warnings=rows.warnings)


def _calculate(
    function: Callable[[Sequence[Amount]], Amount],
    blocks: Sequence[Document],
    currencies: Sequence[str],
    given: Mapping[str, Result],
) -> Lookup:
    arguments = Arguments(given)
    heading = arguments.text("column") or ""
    rows = _choose_rows(blocks, arguments)
    figures = _figures(rows, _column_called(heading, rows.grid), currencies)
    by_currency: dict[str | None, list[Quantity]] = {}
    for figure in figures:
        quantity = Quantity.of(figure.signed, figure.money.currency, figure.money.sign)
        by_currency.setdefault(quantity.currency, []).append(quantity)
    if len(by_currency) > 1 and (unnamed := by_currency.pop(None, None)):
        by_currency[UNKNOWN_CURRENCY] = [replace(q, currency=UNKNOWN_CURRENCY) for q in unnamed]
    parts = [part for each in by_currency.values() if isinstance(part := function(each), Quantity)]
    description = f"the column {heading} of {rows.name}"
    coverage = Coverage(description, len(figures), unread=rows.facts.unread_rows)
    return Lookup(amount_of(parts), coverage, warnings=rows.warnings)


def _figures(rows: _Rows, column: int, currencies: Sequence[str]) -> list[ColumnValue]:
    """Refuses rather than leave a cell out."""
    numbers = read_numbers(rows.grid, column, rows.facts.decimal_mark, currencies)
    chosen = set(rows.numbers)
    if bad := chosen.intersection(numbers.not_numbers):
        raise FormulaError(f"row {min(bad)} of that column is not a number in a known currency")
    if unclear := chosen.intersection(numbers.ambiguous):
        raise FormulaError(f"in row {min(unclear)}, the mark may set off decimals or thousands")
    figures = [numbers.figures[row] for row in rows.numbers if row in numbers.figures]
    if not figures:
        raise FormulaError("no row that it chose has a number in that column")
    if len({figure.written.marker for figure in figures}) > 1:
        raise FormulaError("that column mixes debits and credits")
    if numbers.assumed_mark:
        rows.warnings.append(
            "In that column, a comma was read as a thousands mark, a point as decimal."
        )
    return figures


def _choose_rows(blocks: Sequence[Document], arguments: Arguments) -> _Rows:
    document, facts = _table(blocks, arguments.whole_number("block", len(blocks)))
    where, equals = arguments.text("where"), arguments.text("equals")
    arguments.finish()
    if (where is None) != (equals is None):
        raise FormulaError("where and equals go together")
    grid = Grid.of_csv(document.text)
    numbers = list(range(1, len(grid.rows)))
    if where and equals:
        column, wanted = _column_called(where, grid), _key(equals)
        numbers = [row for row in numbers if _key(grid.cell(row, column)) == wanted]
    warnings = []
    labels = {row: _label(grid, row) for row in numbers if _label(grid, row) != equals}
    if totals := {row for row, label in labels.items() if _TOTAL.fullmatch(label)}:
        warnings.append(f"Left out the table's own totals: {counted(len(totals), 'row')}.")
    if any(_MAY_BE_A_TOTAL.match(label) for row, label in labels.items() if row not in totals):
        warnings.append('A row that begins with "Total" was counted. It may be a sum of others.')
    if facts.unread_rows:
        warnings.append(f"The result lacks {counted(facts.unread_rows, 'unreadable row')}.")
    return _Rows(document.name, grid, facts, [n for n in numbers if n not in totals], warnings)


def _table(blocks: Sequence[Document], number: int | None) -> tuple[Document, TableFacts]:
    chosen = blocks if number is None else [blocks[number - 1]]
    tables = [(document, document.table) for document in chosen if document.table]
    if len(tables) != 1:
        raise FormulaError("block must be the number of a DATA BLOCK that has DATA ROWS")
    return tables[0]


def _column_called(heading: str, grid: Grid) -> int:
    found = [at for at, other in enumerate(grid.headings) if other == heading] or [
        at for at, other in enumerate(grid.headings) if _key(other) == _key(heading)
    ]
    if len(found) != 1:
        raise FormulaError(f"the table has {'several columns' if found else 'no column'} so named")
    return found[0]


def _label(grid: Grid, row: int) -> str:
    """Its first cell that is not empty."""
    return next((grid.text[start:end] for start, end in grid.rows[row] if start < end), "")


def _key(text: str) -> str:
    """Words match in any case and accents, but `C` is not `C++`, nor 5 is -5."""
    return name_key(text) if _WORDS.fullmatch(text) else text.casefold()
