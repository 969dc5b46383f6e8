"""The exact value of a number, however its digits are grouped, or in English or Hindi words."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Final, Literal

from coatcheck.masking.lexicon.tokens import word_key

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


def _table(spellings: dict[int, str]) -> dict[str, int]:
    return {key: value for value, words in spellings.items() for key in word_key(words).split()}


SMALL_NUMBERS: Final = _table(
    {
        0: "zero",
        1: "one ek एक",
        2: "two दो",
        3: "three तीन",
        4: "four chaar चार",
        5: "five paanch panch पांच",
        6: "six chhe छह",
        7: "seven saat सात",
        8: "eight aath आठ",
        9: "nine nau नौ",
        10: "ten das दस",
        11: "eleven gyarah ग्यारह",
        12: "twelve barah बारह",
        13: "thirteen",
        14: "fourteen",
        15: "fifteen pandrah पंद्रह",
        16: "sixteen",
        17: "seventeen",
        18: "eighteen",
        19: "nineteen",
        20: "twenty बीस",
        25: "pachees pachis पच्चीस",
        30: "thirty तीस",
        40: "forty chalis चालीस",
        50: "fifty pachas pachaas पचास",
        60: "sixty साठ",
        70: "seventy sattar सत्तर",
        80: "eighty assi अस्सी",
        90: "ninety nabbe नब्बे",
    }
)
# Hindi numbers that are English words too, and so count only before a Hindi scale.
_BEFORE_HINDI_SCALE: Final = _table({2: "do", 3: "teen", 4: "char", 20: "bees", 30: "tees"})
_HINDI_SCALES: Final = _table(
    {
        100: "sau सौ",
        1_000: "hazar hazaar hajar hajaar हजार",
        100_000: "lakh lakhs lac lacs लाख",
        10_000_000: "crore crores karod करोड़",
    }
)
SCALES: Final = _HINDI_SCALES | _table(
    {
        100: "hundred",
        1_000: "thousand grand тыс тысяч тысячи тысяча ألف آلاف mil mille",
        1_000_000: "million млн مليون millones milhões millions",
        1_000_000_000: "billion bn млрд",
    }
)
FIRST_WORDS: Final = SMALL_NUMBERS | _BEFORE_HINDI_SCALE
"""The words that a number may begin with, and their values."""
MOST_WORDS: Final = 24


def count_number_words(keys: Sequence[str]) -> int:
    """How many of the first words spell a number."""
    count = 0
    for index, key in enumerate(keys):
        following = keys[index + 1] if index + 1 < len(keys) else ""
        if key in SMALL_NUMBERS or (key in SCALES and index > 0):
            count = index + 1
        elif not _leads_on(key, following, index):
            break
    return count


def _leads_on(key: str, following: str, index: int) -> bool:
    if key == "and":
        return index > 0 and following in SMALL_NUMBERS
    return key in _BEFORE_HINDI_SCALE and following in _HINDI_SCALES


def read_number_words(keys: Sequence[str]) -> Decimal | None:
    """None if the words are not one number: "two fifty" could be 2.50 or 250."""
    parts: list[int] = []
    for key in keys:
        if key in SCALES:
            scaled = 0
            while parts and parts[-1] < SCALES[key]:
                scaled += parts.pop()
            if not scaled:
                return None
            parts.append(scaled * SCALES[key])
        elif key != "and":
            value = FIRST_WORDS[key]
            if parts and not _has_room(parts[-1], value):
                return None
            parts.append(value)
    return Decimal(sum(parts))


def _has_room(earlier: int, value: int) -> bool:
    return earlier >= 20 and earlier % (10 if value < 10 else 100) == 0
