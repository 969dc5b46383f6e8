"""Writing a result for a person."""

import math
import unicodedata
from decimal import Decimal
from fractions import Fraction

from babel.numbers import get_currency_precision

from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY, Amount, Quantity, parts_of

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
