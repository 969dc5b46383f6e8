"""The words of a text, and what the lexicon knows about each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import regex

from coatcheck.masking.lexicon.banks import bank_name_positions
from coatcheck.masking.lexicon.entries import Entry, Tag, Tier
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.lexicon.vocabulary import language, languages_of, look_up

_WORD = regex.compile(
    r"""
      [Aa]/[Cc](?![a-z])
    | \p{Latin} [\p{Latin}\p{M}]*+ (?: ' \p{Latin}++ ){0,2}+
    | [^\P{L}\p{Latin}] (?: [^\P{L}\p{Latin}] | \p{M} )*+
    """,
    regex.VERBOSE,
)
_THAI = regex.compile(r"\p{Thai}")


@dataclass(slots=True)
class Word:
    start: int
    end: int
    text: str
    key: str
    """The spelling under which word lists hold it."""
    tier: Tier
    tags: frozenset[Tag]
    is_loud: bool
    """It has a capital letter."""


class WordReader:
    """Reads one text, and later any part of it, in the languages that the whole text shows."""

    def __init__(self, text: str) -> None:
        self._has_thai = not text.isascii() and _THAI.search(text) is not None
        self._languages = languages_of(set(map(word_key, set(_WORD.findall(text)))))
        self._known: dict[str, tuple[str, Tier, frozenset[Tag], bool]] = {}

    def read(self, text: str, start: int, end: int) -> list[Word]:
        spans = [match.span() for match in _WORD.finditer(text, start, end)]
        if self._has_thai:
            spans = [part for span in spans for part in _thai_words(text, *span)]
        words = [self._word(text, *span) for span in spans]
        for index in bank_name_positions([word.key for word in words]):
            word = words[index]
            word.tier, word.tags = Entry(word.tier, word.tags).merged_with(_BANK)
        return words

    def _word(self, text: str, start: int, end: int) -> Word:
        written = text[start:end]
        if written not in self._known:
            key = word_key(written)
            self._known[written] = key, *look_up(key, self._languages), written != written.lower()
        return Word(start, end, written, *self._known[written])


_BANK = Entry(Tier.CORE, frozenset({Tag.BANK}))


def _thai_words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Thai has no spaces. A run is split only if all of it is known, lest a name be cut."""
    parts = [word.span() for word in _thai_word().finditer(text, start, end)]
    is_known = sum(stop - begin for begin, stop in parts) == end - start
    yield from parts if is_known else [(start, end)]


@cache
def _thai_word() -> regex.Pattern[str]:
    return regex.compile(r"\L<words>", words=list(language("thai").entries))
