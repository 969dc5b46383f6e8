"""Numbers in words, in English and Hindi."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Final

from coatcheck.masking.lexicon.spelling import word_key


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
