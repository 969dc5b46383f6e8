"""The built-in functions over amounts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from coatcheck.prompts.formulas.display import rounded
from coatcheck.prompts.formulas.quantities import Amount, Quantity, calculate, compare, each
from coatcheck.prompts.formulas.syntax import FormulaError

_MOST_PLACES = 12


def _sum(amounts: Sequence[Amount]) -> Amount:
    return reduce(partial(calculate, "+"), amounts)


def _average(amounts: Sequence[Amount]) -> Amount:
    return calculate("/", _sum(amounts), Quantity(Fraction(len(amounts))))


def _extreme(symbol: str, amounts: Sequence[Amount]) -> Amount:
    return reduce(lambda best, other: other if compare(symbol, other, best) else best, amounts)


def _absolute(amounts: Sequence[Amount]) -> Amount:
    if len(amounts) != 1:
        raise FormulaError("abs takes one value")
    return each(amounts[0], lambda part: replace(part, value=abs(part.value)))


def _round(amounts: Sequence[Amount]) -> Amount:
    match amounts:
        case [amount]:
            places = 0
        case [amount, Quantity(value, None)] if (
            value.denominator == 1 and abs(value) <= _MOST_PLACES
        ):
            places = int(value)
        case _:
            raise FormulaError(f"round takes a value and up to {_MOST_PLACES} places")
    return each(
        amount,
        lambda part: replace(
            part, value=Fraction(rounded(part.value, places)), places=max(places, 0)
        ),
    )


# Each is called with at least one amount.
FUNCTIONS: dict[str, Callable[[Sequence[Amount]], Amount]] = {
    "sum": _sum,
    "avg": _average,
    "min": partial(_extreme, "<"),
    "max": partial(_extreme, ">"),
    "abs": _absolute,
    "round": _round,
}
