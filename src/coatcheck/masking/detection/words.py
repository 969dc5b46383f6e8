"""The words of a text, and what the lexicon knows about each."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, count
from operator import attrgetter

import regex

from coatcheck.masking.detection.pieces import cut, cut_again
from coatcheck.masking.lexicon.entries import Entry, Tag, Tier, merged
from coatcheck.masking.lexicon.forms import bank_name_positions, entries_of, forms_of
from coatcheck.masking.lexicon.spelling import ASCII_WORD, WORD
from coatcheck.masking.lexicon.vocabulary import language

_WORD = regex.compile(f"({WORD})", regex.VERBOSE)
_ASCII_WORD = re.compile(f"({ASCII_WORD})", re.VERBOSE)
_THAI = regex.compile(r"\p{Thai}")
_LONGEST_THAI_PHRASE = 120
_OF_A_BANK = Entry(Tier.CORE, frozenset({Tag.BANK}))
_START = attrgetter("start")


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
    pieces = cut(text, _WORD, _ASCII_WORD)
    if not text.isascii() and _THAI.search(text):
        phrases = compress(count(), map(_is_thai_phrase, pieces.spellings))
        pieces = cut_again(text, pieces, phrases, _thai_word())
    forms = forms_of(pieces.spellings)
    entries = entries_of(forms)
    words = [
        Word(start, end, written, form.key, entry.tier, entry.tags, form.is_loud)
        for start, end, written, form, entry in zip(*pieces, forms, entries, strict=True)
    ]
    for index in bank_name_positions(forms):
        words[index].tier, words[index].tags = merged(entries[index], _OF_A_BANK)
    for word in words if offset else ():
        word.start += offset
        word.end += offset
    return words


def words_between(words: Sequence[Word], start: int, end: int) -> Sequence[Word]:
    return words[bisect_left(words, start, key=_START) : bisect_left(words, end, key=_START)]


def tags_among(words: Iterable[Word]) -> set[Tag]:
    return {tag for word in words if word.tags for tag in word.tags}


def _is_thai_phrase(run: str) -> bool:
    """Thai has no spaces. A run is split only if all of it is known, lest a name be cut."""
    if run.isascii() or len(run) > _LONGEST_THAI_PHRASE:
        return False
    return "".join(_thai_word().findall(run)) == run


@cache
def _thai_word() -> regex.Pattern[str]:
    return regex.compile(r"\L<words>", words=list(language("thai").entries))
