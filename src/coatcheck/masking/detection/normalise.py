"""A plain copy of a text for the recognisers to read, and the way back to the original."""

import unicodedata
from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import regex

_ASCII = bytes(range(128))
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]")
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
    if text.isascii():
        return Normalised(text)
    # Only these can change, and in most texts they are few or repeat.
    beyond_ascii = text.encode(errors="surrogatepass").translate(None, _ASCII)
    distinct = set(beyond_ascii.decode(errors="surrogatepass"))
    changes = {old: new for old in distinct if (new := _plain(old)) != old}
    if not changes:
        return Normalised(text)
    plain = text.translate(str.maketrans(changes))
    if all(len(new) == 1 for new in changes.values()):
        return Normalised(plain)
    return Normalised(plain, _origins(text, changes))


def _origins(text: str, changes: Mapping[str, str]) -> "array[int]":
    origins, position = array("L"), 0
    for index in [index for index, character in enumerate(text) if character in changes]:
        origins.extend(range(position, index))
        origins.extend([index] * len(changes[text[index]]))
        position = index + 1
    origins.extend(range(position, len(text)))
    return origins


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if _INVISIBLE.match(character):
        return ""
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if _LEFT_ALONE.match(character):
        return character
    plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    # A few signs stand for a whole phrase, which would multiply the size of a text.
    return plain if len(plain) <= 4 else character
