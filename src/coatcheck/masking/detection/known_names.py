"""The owner's known names and values, found at a cost that does not grow with their number."""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, compress, count

import regex

from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.detection.words import Pieces, cut, cut_again
from coatcheck.masking.lexicon.forms import is_distinctive, is_ordinary
from coatcheck.masking.lexicon.names import is_software
from coatcheck.masking.lexicon.tokens import word_key, word_set
from coatcheck.masking.lexicon.vocabulary import Tier, look_up
from coatcheck.masking.values import DATE, LITERAL, MONEY_KINDS, NAME_KINDS

# Scripts without spaces are read a letter at a time, so that a name is found inside a sentence.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"({_LETTER}++|\p{{N}}++|{_UNSPACED})", regex.V1)
_ASCII_WORD = re.compile(r"([A-Za-z]++|[0-9]++)")
_GROUPED_DIGITS = re.compile(r"\+?\(?\d+(?:[ ()./-]+\d+)+")
_SIGNED = re.compile(r"[^\W\d][+#]+(?!\w)|(?<!\S)\.[^\W\d]")
_HUMP = regex.compile(r"\p{Ll}\p{Lu}|\\[nrt]")
_ASCII_HUMP = re.compile(r"[A-Z\\](?:(?<=[a-z][A-Z])|(?<=\\)[nrt])")
# `IlseVarga` is two words, and the `n` of an escaped line break belongs to none.
_WORD_OF_CODE = regex.compile(
    rf"(?!(?<=\\)[nrt]){_LETTER}(?:(?!(?<=\p{{Ll}})\p{{Lu}}){_LETTER})*+|\p{{N}}+", regex.V1
)
# Only so many words of a name are looked at, which keeps a scan linear.
_MOST_WORDS = 24
_WIDEST_GAP = 4
_SHORTEST_VALUE = 7
# The first are found by their shape every time, and equal figures are mere chance.
NOT_REMEMBERED = frozenset({"email", "ip", "url", "number", "otp", DATE, LITERAL, *MONEY_KINDS})
_STOCK_PASSWORDS = word_set(
    """
    admin administrator app application backup blank build cache changeit changeme client config
    data database debug demo dev development docker dummy empty example fake guest localhost login
    main manager master mock none pass private prod production public root sample sandbox search
    server service staging support system temp test testing token user username value worker
    """
)


def name_key(name: str) -> str:
    """One key for the spellings of a name that differ only in case, accents and punctuation."""
    if name.isascii():
        return " ".join(_ASCII_WORD.findall(name.lower()))
    return " ".join(map(word_key, _WORD.findall(normalise(name).text)))


def gaps_and_words(text: str) -> list[str]:
    """What stands before the first word of a `name_key`, that word, the next gap, and so on."""
    if text.isascii():
        return _ASCII_WORD.split(text.lower())
    parts: list[str] = _WORD.split(normalise(text).text)
    parts[1::2] = map(word_key, parts[1::2])
    return parts


def term_key(term: str) -> str:
    """As `name_key`, but `C++`, `C#` and `.NET` keep the signs that tell them apart."""
    return " ".join(term.casefold().split()) if has_signs(term) else name_key(term)


def has_signs(term: str) -> bool:
    return _SIGNED.search(term) is not None


def is_worth_knowing(name: str) -> bool:
    """Whether masking `name` wherever it stands would hide more names than ordinary words."""
    return len(name_key(name)) >= 3 and is_distinctive(normalise(name).text)


def is_weak(secret: str) -> bool:
    """Whether it stands in other texts by chance, as `test` and `postgres` do."""
    key = word_key(secret)
    return key in _STOCK_PASSWORDS or is_software(key) or look_up(key).tier >= Tier.CORE


def is_distinctive_value(value: str, kind: str) -> bool:
    """Whether to mask it from now on wherever it stands, with no cue. Each name also is one."""
    if kind in NAME_KINDS:
        return kind != "term" and is_worth_knowing(value)
    if kind in NOT_REMEMBERED or "xxx" in value.lower():
        return False
    runs = name_key(value).split()
    if sum(map(len, runs)) < _SHORTEST_VALUE:
        return False
    has_digits = any(map(str.isdecimal, runs))
    return has_digits or len(runs) > 3 or not all(is_ordinary(run) or is_weak(run) for run in runs)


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
        self._kinds: dict[str, str | None] = {}

    def add(self, name: str, kind: str) -> None:
        if kind not in NAME_KINDS and _GROUPED_DIGITS.fullmatch(name):
            self.add(re.sub(r"\D", "", name), kind)
        beginnings = beginnings_of(name)
        for key in beginnings:
            disguised = self._disguise(key) if self._disguise else key
            self.add_disguised(disguised, kind if key == beginnings[-1] else None)

    def add_disguised(self, key: str, kind: str | None) -> None:
        """A whole name has a kind, and a mere beginning has none."""
        known = self._kinds.get(key)
        if not known or (known == "term" and kind):  # Any other kind says more.
            self._kinds[key] = kind and sys.intern(kind)

    def has(self, key: str) -> bool:
        """Whether a whole name has this key, among those that are not disguised."""
        return bool(self._kinds.get(key))

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and kind of the longest name at each word of a normalised text."""
        books = [book for book in (self.forgotten, self) if book and book._kinds]
        if not books:
            return
        readings = _readings(text)
        for book in books:
            for words in readings:
                yield from book._find_among(words)

    def _find_among(self, words: Pieces) -> Iterator[tuple[int, int, str]]:
        starts, ends, keys = words
        disguise = self._disguise or str
        first_keys = map(cache(self._disguise), keys) if self._disguise else keys
        for first in compress(count(), map(self._kinds.__contains__, first_keys)):
            key, last, longest = keys[first], first, None
            while (disguised := disguise(key)) in self._kinds:
                if kind := self._kinds[disguised]:
                    longest = starts[first], ends[last], kind
                last += 1
                if last == len(keys) or starts[last] - ends[last - 1] > _WIDEST_GAP:
                    break
                key += " " + keys[last]
            if longest:
                yield longest


def _readings(text: str) -> list[Pieces]:
    """The words of the text, spelt as keys; and again by `_WORD_OF_CODE`, if it may be code."""
    starts, ends, spellings = cut(text, _WORD, _ASCII_WORD)
    keys = list(map(str.lower, spellings))
    others = [] if text.isascii() else [i for i, word in enumerate(spellings) if not word.isascii()]
    for index in others:
        keys[index] = word_key(spellings[index])
    words = Pieces(starts, ends, keys)
    humps = _ASCII_HUMP.finditer(text) if text.isascii() else _HUMP.finditer(text, concurrent=False)
    humped = {bisect_right(starts, hump.end() - 1) - 1 for hump in humps}
    if not humped:
        return [words]
    # No other word is read differently.
    unspaced = (index for index in others if len(spellings[index]) == 1)
    return [words, cut_again(text, words, sorted(humped.union(unspaced)), _WORD_OF_CODE, word_key)]
