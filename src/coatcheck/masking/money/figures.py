"""Each number of a text that could be an amount, with the currency that belongs to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.money import number_words
from coatcheck.masking.money.numbers import MOST_DIGITS, NUMBER, read_number
from coatcheck.masking.money.signs import Sign, sign_after, sign_before

_FIGURE = re.compile(
    rf"(?<!\d) (?: {NUMBER} | (?<=[ .:A-Z]) (?<![a-z\d]) \.\d\d(?![\d,.]\d|\d) )", re.VERBOSE
)
_SCALE = re.compile(r" ?([^\W\d_][^\s\d.,;:!?()/-]{0,9})")
_GLUED_SCALES: Final = {"k": 10**3, "K": 10**3, "к": 10**3, "L": 10**5, "M": 10**6, "m": 10**6}
_MONEY_SHAPE = re.compile(r"\d[.,]\d")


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

    @property
    def sign(self) -> Sign | None:
        return self.before or self.after

    @property
    def looks_like_money(self) -> bool:
        """It has decimals, groups or a scale, which an account or a code does not."""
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
    figures = [_with_scale(free, match) for match in _FIGURE.finditer(free)]
    figures = sorted([*figures, *figures_in_words(scan, free)], key=lambda figure: figure.start)
    for figure in figures:
        figure.before, figure.after = sign_before(free, figure.start), sign_after(free, figure.end)
    for left, right in pairwise(figures):
        if left.after and right.before and left.after.end > right.before.start:
            _settle_shared_sign(left, left.after, right, right.before)
    return figures


def _with_scale(free: str, match: re.Match[str]) -> Figure:
    if scale := _SCALE.match(free, match.end()):
        factor = number_words.SCALES.get(word_key(scale[1])) or _GLUED_SCALES.get(scale[0])
        # After two decimals, "Cr" is a balance in credit.
        if scale[1].lower() == "cr" and re.fullmatch(r"\d\d?\.[1-9]", match[0]):
            factor = 10**7
        if factor and not free[scale.end() : scale.end() + 1].isdigit():
            return Figure(match.start(), scale.end(), match[0], Decimal(factor))
    return Figure(*match.span(), match[0])


def figures_in_words(scan: Scan, free: str) -> Iterator[Figure]:
    end = 0
    for first in scan.words:
        if number_words.starts_number(first.key) and first.start >= end:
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
    elif left.looks_like_money != right.looks_like_money:
        belongs_left = left.looks_like_money
    else:
        belongs_left = bool(right.after) or after.written.islower() or not after.written.isascii()
    if belongs_left:
        right.before = None
    else:
        left.after = None
