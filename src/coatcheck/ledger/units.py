"""Money as the integers that the store adds."""

from decimal import Decimal
from fractions import Fraction

from babel.numbers import get_currency_precision

from coatcheck.prompts.formulas.quantities import Quantity

PER_UNIT = 10_000
LARGEST = 10**12


def fits(amount: Decimal | None) -> bool:
    if amount is None:
        return True
    return amount.is_finite() and -LARGEST <= amount <= LARGEST and amount == round(amount, 4)


def to_units(amount: Decimal) -> int:
    return int(amount * PER_UNIT)


def as_quantity(units: int, currency: str | None) -> Quantity:
    """With the currency's usual decimal places, or more if the value needs them."""
    needed = 4 - next(zeros for zeros in range(4, -1, -1) if units % 10**zeros == 0)
    places = max(needed, get_currency_precision(currency) if currency else 0)
    return Quantity(Fraction(units, PER_UNIT), currency, places=places)
