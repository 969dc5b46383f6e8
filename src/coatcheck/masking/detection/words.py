"""The words of a text, and what the lexicon knows about each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import regex

from coatcheck.masking.lexicon.banks import bank_name_positions
from coatcheck.masking.lexicon.entries import Tag, Tier
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.lexicon.vocabulary import language, languages_of, look_up

# A word ends where Latin letters meet another script's.
_WORD = regex.compile(
    r"""
      [Aa]/[Cc](?![a-z])
    | \p{Latin} [\p{Latin}\p{M}]*+ (?: ' \p{Latin}++ ){0,2}+
    | [^\P{L}\p{Latin}] (?: [^\P{L}\p{Latin}] | \p{M} )*+
    """,
    regex.VERBOSE,
)
# The same for ASCII, at twice the speed.
_ASCII_WORD = re.compile(r"[Aa]/[Cc](?![a-z])|[A-Za-z]++(?:'[A-Za-z]++){0,2}+")
_THAI = regex.compile(r"\p{Thai}")
_LONGEST_THAI_PHRASE = 120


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


def split_words(text: str, offset: int = 0) -> list[Word]:
    """`offset` is where `text` stands in a longer one."""
    spans = list(_spans(text))
    spellings = [text[start:end] for start, end in spans]
    keys = list(map(word_key, spellings))
    distinct = set(keys)
    languages = languages_of(distinct)
    entries = {key: look_up(key, languages) for key in distinct}
    words = [
        Word(start + offset, end + offset, written, key, *entries[key], written != written.lower())
        for (start, end), written, key in zip(spans, spellings, keys, strict=True)
    ]
    for index in bank_name_positions(keys):
        words[index].tier = max(words[index].tier, Tier.CORE)
        words[index].tags |= {Tag.BANK}
    return words


def _spans(text: str) -> Iterator[tuple[int, int]]:
    if text.isascii():
        return (word.span() for word in _ASCII_WORD.finditer(text))
    spans = (word.span() for word in _WORD.finditer(text))
    if _THAI.search(text):
        return (part for span in spans for part in _thai_words(text, *span))
    return spans


def _thai_words(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Thai has no spaces. A run is split only if all of it is known, lest a name be cut."""
    if end - start > _LONGEST_THAI_PHRASE:
        return [(start, end)]
    parts = [word.span() for word in _thai_word().finditer(text, start, end)]
    is_known = sum(stop - begin for begin, stop in parts) == end - start
    return parts if is_known else [(start, end)]


@cache
def _thai_word() -> regex.Pattern[str]:
    return regex.compile(r"\L<words>", words=list(language("thai").entries))
