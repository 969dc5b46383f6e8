"""A plain copy of a text for the recognisers to read, and the way back to the original."""

import re
import string
import unicodedata
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Final

import regex


class Runs:
    def __init__(self, characters: str, shortest: int) -> None:
        """`characters` are ASCII. A question mark also stands for all that is beyond ASCII."""
        self._marks = bytes(ord("x" if chr(code) in characters else " ") for code in range(256))
        # Spelt out, because only a literal beginning is searched for quickly.
        self._run = re.compile(b"x" * shortest + b"x*")

    def spans_in(self, text: str) -> Iterator[tuple[int, int]]:
        marked = text.encode("ascii", "replace").translate(self._marks)
        return map(re.Match.span, self._run.finditer(marked))


DIGIT_RUNS: Final = Runs(string.digits, shortest=1)
"""Normalised text has no other digits."""

_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def zeroed(text: str) -> str:
    """With a zero for each digit. Beyond ASCII, `str.translate` takes twenty times as long."""
    return text.encode(errors="surrogatepass").translate(_ZEROS).decode(errors="surrogatepass")


_ASCII = bytes(range(128))
_BEYOND_ASCII = Runs("?", shortest=1)
INVISIBLE: Final = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]")
# In logs and code, the `n` of an escaped line break would be read as part of the number.
_BREAK_BEFORE_A_NUMBER = re.compile(r"\\n(?=[+(]?[0-9])")
_LOOK_ALIKES = {
    "\N{ARABIC DECIMAL SEPARATOR}": ".",
    "\N{ARABIC THOUSANDS SEPARATOR}": ",",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{HYPHEN}": "-",
    "\N{NON-BREAKING HYPHEN}": "-",
    "\N{FIGURE DASH}": "-",
    "\N{MINUS SIGN}": "-",
}
# NFKC would turn 10² into 102 and ½ into 1/2, and split a vowel that Thai writes as one letter.
_LEFT_ALONE = regex.compile(r"[\p{No}\p{Thai}\p{Lao}ºª™]")


@dataclass(frozen=True, slots=True)
class Normalised:
    text: str
    origins: "array[int] | None" = None
    """Where each character stood in the original, or None if nothing moved."""

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        if self.origins is None:
            return start, end
        return self.origins[start], self.origins[end - 1] + 1


def normalise(text: str) -> Normalised:
    """Drop invisible characters, and spell digits, spaces and styled letters the plain way."""
    if "\\" in text:
        text = _BREAK_BEFORE_A_NUMBER.sub(" \r", text)
    if text.isascii():
        return Normalised(text)
    # Only these can change, and in most texts they are few or repeat.
    beyond_ascii = text.encode(errors="surrogatepass").translate(None, _ASCII)
    distinct = set(beyond_ascii.decode(errors="surrogatepass"))
    changing = {character for character in distinct if _plain(character) != character}
    if not changing:
        return Normalised(text)
    places = [
        place
        for start, end in _BEYOND_ASCII.spans_in(text)
        if not changing.isdisjoint(text[start:end])
        for place in range(start, end)
        if text[place] in changing
    ]
    edges = pairwise([-1, *places])
    plain = "".join(text[last + 1 : place] + _plain(text[place]) for last, place in edges)
    moving = [place for place in places if len(_plain(text[place])) != 1]
    return Normalised(plain + text[places[-1] + 1 :], _origins(text, moving) if moving else None)


def _origins(text: str, moving: list[int]) -> "array[int]":
    """`moving` holds the places of the characters that vanish or become several."""
    origins = array("L")
    for last, place in pairwise([-1, *moving]):
        origins.extend(range(last + 1, place))
        origins.extend([place] * len(_plain(text[place])))
    origins.extend(range(moving[-1] + 1, len(text)))
    return origins


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if INVISIBLE.match(character):
        return ""
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if _LEFT_ALONE.match(character):
        return character
    plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    # A few signs stand for a whole phrase, which would multiply the size of a text.
    return plain if len(plain) <= 4 else character
