"""Numbers and money, and the arithmetic that is sound on them.

Values are exact fractions until they are shown, so `a / 3 * 3` is `a`.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Self

from coatcheck.prompts.formulas.syntax import FormulaError

# ISO 4217's own code for it. Such money is totalled apart, like any other currency.
UNKNOWN_CURRENCY = "XXX"

_LARGEST = 10**40


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Fraction
    currency: str | None = None
    sign: str = ""
    """The currency as the messages spell it."""
    places: int = 0
    """The most decimal places that its inputs were written with."""

    def __post_init__(self) -> None:
        if abs(self.value) > _LARGEST or self.value.denominator > _LARGEST**3:
            raise FormulaError("a number in it grows too large")

    @classmethod
    def of(cls, value: Decimal, currency: str | None = None, sign: str = "") -> Self:
        return cls(Fraction(value), currency, sign, max(0, -int(value.as_tuple().exponent)))


@dataclass(frozen=True, slots=True)
class Totals:
    """Money in two or more currencies, kept apart."""

    parts: tuple[Quantity, ...]


Amount = Quantity | Totals

_COMPARE: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def parts_of(amount: Amount) -> tuple[Quantity, ...]:
    return amount.parts if isinstance(amount, Totals) else (amount,)


def amount_of(parts: list[Quantity]) -> Amount:
    return parts[0] if len(parts) == 1 else Totals(tuple(parts))


def each(amount: Amount, change: Callable[[Quantity], Quantity]) -> Amount:
    return amount_of([change(part) for part in parts_of(amount)])


def calculate(symbol: str, left: Amount, right: Amount) -> Amount:
    if symbol in "+-":
        return amount_of([_add(a, b, 1 if symbol == "+" else -1) for a, b in _paired(left, right)])
    if symbol == "*" and isinstance(left, Quantity) and not left.currency:
        left, right = right, left
    if isinstance(right, Totals) or (isinstance(left, Totals) and right.currency):
        raise _mixed(left, right)
    by = right
    return each(left, lambda part: _multiply(part, by) if symbol == "*" else _divide(part, by))


def compare(symbol: str, left: Amount, right: Amount) -> bool:
    """Totals in several currencies compare only if no two currencies point opposite ways."""
    signs = {(a.value > b.value) - (a.value < b.value) for a, b in _paired(left, right)} - {0}
    if len(signs) > 1:
        raise FormulaError("one side is larger in one currency and smaller in another")
    return _COMPARE[symbol](signs.pop() if signs else 0, 0)


def _paired(left: Amount, right: Amount) -> list[tuple[Quantity, Quantity]]:
    if isinstance(left, Quantity) and isinstance(right, Quantity):
        if left.currency == right.currency or not (left.currency and right.currency):
            return [(left, right)]
        if left.value and right.value:
            raise _mixed(left, right)
    lefts, rights = ({p.currency: p for p in parts_of(side) if p.value} for side in (left, right))
    if None in lefts or None in rights:
        raise _mixed(left, right)
    zeros = {c: replace(part, value=Fraction(0)) for c, part in (lefts | rights).items()}
    pairs = [(lefts.get(c, zero), rights.get(c, zero)) for c, zero in zeros.items()]
    return pairs or [(parts_of(left)[0], parts_of(left)[0])]


def _add(left: Quantity, right: Quantity, sign: int) -> Quantity:
    value, places = left.value + sign * right.value, max(left.places, right.places)
    return replace(left if left.currency else right, value=value, places=places)


def _multiply(left: Quantity, right: Quantity) -> Quantity:
    if right.currency:
        raise FormulaError("money cannot be multiplied by money")
    return replace(left, value=left.value * right.value)


def _divide(left: Quantity, right: Quantity) -> Quantity:
    if not right.value:
        raise FormulaError("it divides by zero")
    if not right.currency:
        return replace(left, value=left.value / right.value)
    if left.currency != right.currency and left.value:
        raise _mixed(left, right) if left.currency else FormulaError("it divides a number by money")
    return Quantity(left.value / right.value)


def _mixed(left: Amount, right: Amount) -> FormulaError:
    currencies = dict.fromkeys(p.currency for p in (*parts_of(left), *parts_of(right)))
    named = ", ".join(currency for currency in currencies if currency)
    return FormulaError(f"it mixes currencies ({named}), and no exchange rate is known")
