"""Each number of a text that could be an amount, with the currency that belongs to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Final

from coatcheck.masking.detection.index import matches_at
from coatcheck.masking.detection.runs import DIGIT_RUNS
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.money import number_words
from coatcheck.masking.money.numbers import MOST_DIGITS, NUMBER, read_number
from coatcheck.masking.money.signs import Sign, sign_after, sign_before

_FIGURE = re.compile(
    rf"(?<!\d) (?: {NUMBER} | (?: (?<=[ .:]) | (?<=[A-Z]{{3}}) ) \.\d\d(?![\d,.]\d|\d) )",
    re.VERBOSE,
)
_SCALE = re.compile(r" ?([^\W\d_][^\s\d.,;:!?()/-]{0,9})")
_GLUED_SCALES: Final = {
    "k": 10**3,
    "K": 10**3,
    "к": 10**3,
    "L": 10**5,
    "mn": 10**6,
    "M": 10**6,
    "m": 10**6,
}
_MONEY_SHAPE = re.compile(r"\d[.,]\d\d|\d\d\.\d")
# Some banks hide the first digits of a balance: AED **12.50.
_HIDDEN_DIGITS = re.compile(r"(?:[*X]{2,9}|[*X](?=,))[*X,]{0,9}\Z")


@dataclass(slots=True)
class Figure:
    start: int
    end: int
    digits: str
    """Empty for a number in words."""
    factor: Decimal | None = Decimal(1)
    """What "k" or "lakh" multiplies by, or all that words spell. None if they are unclear."""
    before: Sign | None = None
    after: Sign | None = None
    currency: str | None = None
    """The ISO code that its own sign means, once it is known to be an amount."""

    @property
    def sign(self) -> Sign | None:
        return self.before or self.after

    @property
    def is_punctuated(self) -> bool:
        """It has decimals or groups, which an account or a code does not."""
        return "." in self.digits or "," in self.digits

    @property
    def looks_like_money(self) -> bool:
        return _MONEY_SHAPE.search(self.digits) is not None or (self.factor or 0) >= 100

    def value(self, currency: str | None) -> Decimal | None:
        if self.factor is None or len(self.digits) > MOST_DIGITS:
            return None
        if not self.digits:
            return self.factor
        if self.factor == 1:
            return read_number(self.digits, currency)
        scaled = read_number(self.digits, currency) * self.factor
        return scaled.quantize(1) if scaled % 1 == 0 and scaled < 10**MOST_DIGITS else scaled


def find_figures(scan: Scan, free: str) -> list[Figure]:
    """`free` is the scan's unclaimed text."""
    figures = [_with_scale(free, match) for match in matches_at(_starts(free), _FIGURE, free)]
    if in_words := list(figures_in_words(scan, free)):
        figures = sorted(figures + in_words, key=lambda figure: figure.start)
    for figure in figures:
        if "." in figure.digits:
            _take_in_hidden_digits(free, figure)
        figure.before, figure.after = sign_before(free, figure.start), sign_after(free, figure.end)
    for left, right in pairwise(figures):
        if left.after and right.before and left.after.end > right.before.start:
            _settle_shared_sign(left, left.after, right, right.before)
    return figures


def _starts(free: str) -> Iterator[int]:
    for start, _ in DIGIT_RUNS.spans_in(free):
        if free[start - 1 : start] == ".":
            yield start - 1
        yield start


def _take_in_hidden_digits(free: str, figure: Figure) -> None:
    if free.endswith(("*", "X", ","), 0, figure.start):
        hidden = _HIDDEN_DIGITS.search(free, max(figure.start - 18, 0), figure.start)
        if hidden and (hidden[0] != "**" or not free.startswith("**", figure.end)):
            figure.start, figure.factor = hidden.start(), None


def _with_scale(free: str, match: re.Match[str]) -> Figure:
    if scale := _SCALE.match(free, match.end()):
        factor = number_words.SCALES.get(word_key(scale[1])) or _GLUED_SCALES.get(scale[0])
        # After two decimals, "Cr" is a balance in credit.
        if scale[1].lower() == "cr" and re.fullmatch(r"\d\d?\.[1-9]", match[0]):
            factor = 10**7
        if factor and not free[scale.end() : scale.end() + 1].isdigit():
            end = scale.end() + (scale[1] in ("тыс", "млн") and free.startswith(". р", scale.end()))
            return Figure(match.start(), end, match[0], Decimal(factor))
    return Figure(*match.span(), match[0])


def figures_in_words(scan: Scan, free: str) -> Iterator[Figure]:
    end = 0
    for first in [word for word in scan.words if word.key in number_words.FIRST_WORDS]:
        if first.start >= end:
            words = [first]
            for word in scan.words_after(first.end, number_words.MOST_WORDS):
                if free[words[-1].end : word.start] not in (" ", "-"):
                    break
                words.append(word)
            keys = [word.key for word in words]
            if (count := number_words.count_number_words(keys)) and free[first.start] != "\0":
                end = words[count - 1].end
                yield Figure(first.start, end, "", number_words.read_number_words(keys[:count]))


def _settle_shared_sign(left: Figure, after: Sign, right: Figure, before: Sign) -> None:
    """In "1234 USD 50.00" and "50.00 USD 1234", the sign belongs to one number only."""
    if left.before:
        belongs_left = False
    elif after.is_glued != before.is_glued:
        belongs_left = after.is_glued
    elif left.is_punctuated != right.is_punctuated:
        belongs_left = left.is_punctuated
    else:
        belongs_left = bool(right.after) or after.written.islower() or not after.written.isascii()
    if belongs_left:
        right.before = None
    else:
        left.after = None
