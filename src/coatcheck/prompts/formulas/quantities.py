"""What formulas work on: exact quantities with a currency, and the results of look-ups.

Values are exact fractions until they are shown, so `a / 3 * 3` is `a`.
"""

import math
import operator
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Self, TypeVar

from babel.numbers import get_currency_precision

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


_PLAIN_PLACES = 2
_MOST_PLACES = 8


def rounded(value: Fraction, places: int) -> Decimal:
    """Halves round away from zero, as on a bank statement."""
    units = math.floor(abs(value) * Fraction(10) ** places + Fraction(1, 2))
    return Decimal(f"{'-' if value < 0 and units else ''}{units}e{-places}")


def shown_value(quantity: Quantity) -> Decimal:
    """A whole number from whole inputs has no decimals; other money has its currency's."""
    if quantity.value.denominator == 1 and not quantity.places:
        return rounded(quantity.value, 0)
    if quantity.currency:
        usual = get_currency_precision(quantity.currency)
        if quantity.value.denominator > 1:
            usual = usual or _PLAIN_PLACES
        return rounded(quantity.value, max(usual, quantity.places))
    for places in range(quantity.places, _MOST_PLACES):
        shown = rounded(quantity.value, places)
        if shown == quantity.value or (
            places >= _PLAIN_PLACES and len(shown.as_tuple().digits) > 1
        ):
            return shown
    return rounded(quantity.value, max(quantity.places, _MOST_PLACES))


def is_shown_exactly(amount: Amount) -> bool:
    return all(shown_value(part) == part.value for part in parts_of(amount))


def show(amount: Amount) -> str:
    return " and ".join(_show_one(part) for part in parts_of(amount))


def show_number(quantity: Quantity) -> str:
    return f"{shown_value(quantity):,f}"


def _show_one(quantity: Quantity) -> str:
    number = show_number(quantity)
    if quantity.currency == UNKNOWN_CURRENCY:
        return f"{number} (currency unknown)"
    minus, digits = ("-", number[1:]) if number.startswith("-") else ("", number)
    return f"{minus}{_prefix(quantity)}{digits}"


def _prefix(quantity: Quantity) -> str:
    """The message's own sign where it reads well before a number, else the ISO code."""
    sign = quantity.sign
    if not quantity.currency:
        return ""
    if sign and unicodedata.category(sign[-1]) == "Sc":
        return sign
    return f"{sign if sign.isascii() and 2 <= len(sign) <= 4 else quantity.currency} "


Result = Amount | str | bool


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a result rests on."""

    description: str
    entries: int
    ids: list[str] = field(default_factory=list)
    """The messages behind it, newest first. A long list is cut; `entries` never is."""
    unread: int = 0
    """Messages that look like payments, could not be read, and could change the result."""
    gaps: int = 0
    """Moves of a balance in its period that no entry explains."""
    verified: int = 0
    """Of the entries of a total, those that the banks' own balances confirm."""
    assurance: str | None = None
    """For a total: how much of it is confirmed, and how much has no category."""


@dataclass(frozen=True, slots=True)
class Lookup:
    result: Result
    coverage: Coverage
    wording: str | None = None
    """A fuller way to say the result, used when the call is the whole formula."""
    warnings: list[str] = field(default_factory=list)


# Takes a call's named arguments, and raises FormulaError if it has no answer.
LookupFunction = Callable[[Mapping[str, Result]], Lookup]


Choice = TypeVar("Choice", bound=str)


class Arguments:
    """Each is taken once. One that nothing takes is an error: ignoring it would widen a total."""

    def __init__(self, given: Mapping[str, Result]) -> None:
        self._left = dict(given)

    def has(self, name: str) -> bool:
        return name in self._left

    def text(self, name: str) -> str | None:
        value = self._left.pop(name, None)
        if isinstance(value, Quantity) and value.value.denominator == 1:
            return str(value.value)
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise FormulaError(f"{name} must be text")
        return value and value.strip()

    def choice(self, name: str, choices: Collection[Choice]) -> Choice | None:
        value = self.text(name)
        chosen = next((choice for choice in choices if value and choice == value.lower()), None)
        if value and not chosen:
            raise FormulaError(f"{name} must be one of {', '.join(choices)}")
        return chosen

    def day(self, name: str) -> date | None:
        value = self.text(name)
        try:
            return date.fromisoformat(value) if value else None
        except ValueError:
            raise FormulaError(f"{name} must be a real day, written as YYYY-MM-DD") from None

    def quantity(self, name: str) -> Quantity | None:
        value = self._left.pop(name, None)
        if isinstance(value, str) and value.replace(".", "", 1).isdecimal() and len(value) < 20:
            return Quantity(Fraction(value))
        if value is not None and not isinstance(value, Quantity):
            raise FormulaError(f"{name} must be one amount")
        return value

    def whole_number(self, name: str, most: int) -> int | None:
        value = self.quantity(name)
        if value and not (value.value.denominator == 1 and 1 <= value.value <= most):
            raise FormulaError(f"{name} must be a whole number from 1 to {most}")
        return int(value.value) if value else None

    def finish(self) -> None:
        for name in self._left:
            raise FormulaError(f"this function takes no argument called {name[:30]}")
