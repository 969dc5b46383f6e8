"""The owner's known names, found in any case at a cost that does not grow with their number."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, compress, count

import regex

from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.detection.pieces import Pieces, cut, cut_again
from coatcheck.masking.lexicon.names import is_distinctive
from coatcheck.masking.lexicon.spelling import word_key

# Scripts without spaces are read a letter at a time, so that a name is found inside a sentence.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"({_LETTER}++|\p{{N}}++|{_UNSPACED})", regex.V1)
_ASCII_WORD = re.compile(r"([A-Za-z]++|[0-9]++)")
_HUMP = regex.compile(r"\p{Ll}\p{Lu}|\\[nrt]")
# `IlseVarga` is two words, and the `n` of an escaped line break belongs to none.
_WORD_OF_CODE = regex.compile(
    rf"(?!(?<=\\)[nrt]){_LETTER}(?:(?!(?<=\p{{Ll}})\p{{Lu}}){_LETTER})*+|\p{{N}}+", regex.V1
)
# Only so many words of a name are looked at, which keeps a scan linear.
_MOST_WORDS = 24
_WIDEST_GAP = 4


def name_key(name: str) -> str:
    """One key for the spellings of a name that differ only in case, accents and punctuation."""
    if name.isascii():
        return " ".join(_ASCII_WORD.findall(name.lower()))
    return " ".join(map(word_key, _WORD.findall(normalise(name).text)))


def is_worth_knowing(name: str) -> bool:
    """Whether masking `name` wherever it stands would hide more names than ordinary words."""
    return len(name_key(name)) >= 3 and is_distinctive(normalise(name).text)


def beginnings_of(name: str) -> list[str]:
    """The key of the name's first word, of its first two, and so on to the whole."""
    words = name_key(name).split()[:_MOST_WORDS]
    return list(accumulate(words, "{} {}".format))


class KnownNames:
    """Grows only, so one thread may add while others read.

    With `disguise`, it knows each key only by a hash: so a forgotten value can still be found.
    """

    def __init__(
        self, disguise: Callable[[str], str] | None = None, forgotten: "KnownNames | None" = None
    ) -> None:
        self.forgotten = forgotten
        self._disguise = disguise
        self._kinds: dict[str, str] = {}
        self._beginnings: set[str] = set()

    def add(self, name: str, kind: str) -> None:
        beginnings = beginnings_of(name)
        for key in beginnings:
            disguised = self._disguise(key) if self._disguise else key
            self.add_disguised(disguised, kind if key == beginnings[-1] else None)

    def add_disguised(self, key: str, kind: str | None) -> None:
        """A whole name has a kind, and a mere beginning has none."""
        if kind:
            self._kinds.setdefault(key, kind)
        self._beginnings.add(key)

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and kind of the longest name at each word of a normalised text."""
        books = [book for book in (self.forgotten, self) if book and book._beginnings]
        if not books:
            return
        readings = [cut(text, _ASCII_WORD if text.isascii() else _WORD)]
        if _HUMP.search(text):
            readings.append(_as_code(text, readings[0]))
        for book in books:
            for words in readings:
                yield from book._find_among(words)

    def _find_among(self, words: Pieces) -> Iterator[tuple[int, int, str]]:
        starts, ends, _, keys = words
        disguise = self._disguise or str
        first_keys = map(cache(self._disguise), keys) if self._disguise else keys
        for first in compress(count(), map(self._beginnings.__contains__, first_keys)):
            key, last, longest = keys[first], first, None
            while (disguised := disguise(key)) in self._beginnings:
                if kind := self._kinds.get(disguised):
                    longest = starts[first], ends[last], kind
                last += 1
                if last == len(keys) or starts[last] - ends[last - 1] > _WIDEST_GAP:
                    break
                key += " " + keys[last]
            if longest:
                yield longest


def _as_code(text: str, words: Pieces) -> Pieces:
    """The matches of `_WORD_OF_CODE`. Only the few words that it reads otherwise are cut again."""
    humped = {bisect_right(words.starts, hump.end() - 1) - 1 for hump in _HUMP.finditer(text)}
    unspaced = (
        i for i, word in enumerate(words.spellings) if not word.isascii() and len(word) == 1
    )
    return cut_again(text, words, sorted(humped.union(unspaced)), _WORD_OF_CODE)
