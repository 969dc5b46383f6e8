"""The exact value of a number, however its digits are grouped."""

import re
from decimal import Decimal
from typing import Final, Literal

# The groups are bounded, so that no run of digits is read more than a few times.
NUMBER: Final = r"""
    (?: \d{1,3} (?:,\d{2,3}){0,6} ,\d{3} (?:\.\d+)?           # 1,25,000.50
      | \d{1,3} (?:\.\d{3}){1,6} (?:,\d+|\.\d\d)? (?!\.\d)   # 1.284,35
      | [1-9]\d{0,2} (?:[ ']\d{3}){1,6} (?:[.,]\d{1,3})?      # 12 500,00 and 4'100.50
      | \d++ (?:[.,]\d+)?                                     # 1250.5 and 46,50
    ) (?!\d)
"""
MOST_DIGITS: Final = 24

THREE_DECIMALS: Final = frozenset({"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"})
# Where these are spent, a point is a decimal point and a space does not group digits.
DECIMAL_POINT_CURRENCIES: Final = THREE_DECIMALS | {
    *("INR", "PKR", "NPR", "LKR", "BDT", "GBP", "AED", "SAR", "QAR", "EGP"),
    *("KES", "NGN", "GHS", "ETB", "THB", "MYR", "SGD", "PHP"),
}
_LAST_GROUP = re.compile(r"([.,])(\d+)$")

DecimalMark = Literal[".", ","]
_SPELLINGS: Final[dict[DecimalMark, re.Pattern[str]]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?"),
}


def read_number(written: str, currency: str | None) -> Decimal:
    """The value of a match of `NUMBER`. The currency settles whether 45.500 is 45.5 or 45500."""
    if written.isdigit():
        return Decimal(written)
    last = _LAST_GROUP.search(written)
    if last and _is_fraction(written[: last.start()], last[1], last[2], currency):
        return _value(written[: last.start()], last[2])
    return _value(written, "")


def possible_values(written: str) -> dict[DecimalMark, Decimal]:
    """With each decimal mark that its spelling allows, for a table whose other cells settle it."""
    allowed = (mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(written))
    return {mark: _value(*written.partition(mark)[::2]) for mark in allowed}


def _is_fraction(whole: str, separator: str, digits: str, currency: str | None) -> bool:
    if separator in whole:
        return len(digits) != 3
    could_be_thousands = len(digits) == 3 and whole.isdigit() and len(whole) <= 3 and int(whole) > 0
    if separator == "," and currency == "TND":
        return True  # Tunisia writes its three decimals after a comma.
    if separator == ",":
        # A careless sender groups only the last three digits: 1250,000.
        return not (could_be_thousands or (len(digits) == 3 and len(whole) > 3 and whole.isdigit()))
    return not could_be_thousands or currency in DECIMAL_POINT_CURRENCIES


def _value(whole: str, fraction: str) -> Decimal:
    return Decimal(f"{''.join(filter(str.isdigit, whole)) or 0}.{fraction}")
