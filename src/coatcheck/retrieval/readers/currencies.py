"""Finds a currency's code or sign in a cell, a heading or a title."""

import re
import unicodedata
from functools import cache

from babel.numbers import get_currency_precision, list_currencies

CURRENCY = re.compile(
    r"""  (?: \b[A-Z]{1,2} )? \$ | [€£¥₹₦₱₩₪₫₴₺₽฿৳₵]
        | (?<![^\W\d_]) (?: [A-Z]{3} | (?i: rs | kr | zł | kč | ksh | tsh | ush | rp | rm | tk )
                          | Ft | R(?=\s*\d|\s*$) ) (?![^\W\d_])""",
    re.VERBOSE,
)
_NAMES = {"indian rupee": "INR", "euro": "EUR", "us dollar": "USD", "pound sterling": "GBP"}


def currency_in(text: str) -> str | None:
    """As the text spells it."""
    for match in CURRENCY.finditer(text):
        is_code = len(match[0]) == 3 and match[0].isalpha() and match[0].isupper()
        if not is_code or match[0] in _codes() or match[0] in ("KSH", "TSH", "USH"):
            return match[0]
    return None


def named_currency(text: str) -> str | None:
    """The currency in text that is known to name one, where "inr" and "Euro" count too."""
    text = unicodedata.normalize("NFKC", text).strip()
    name, code = text.casefold().removesuffix("s"), text.upper()
    return code if code in _codes() else _NAMES.get(name) or currency_in(text)


def has_three_decimals(currency: str) -> bool:
    return get_currency_precision(currency) == 3


@cache
def _codes() -> frozenset[str]:
    return frozenset(list_currencies())
