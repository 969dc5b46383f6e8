"""A text's words, which are split when they are first needed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, compress, count, groupby
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

import regex

from coatcheck.masking.lexicon.forms import (
    HAN,
    bank_name_positions,
    borrowed_han_words,
    entries_of,
    forms_of,
)
from coatcheck.masking.lexicon.questions import UNSPACED, ordinary_in_a_question, unspaced_word
from coatcheck.masking.lexicon.tokens import ASCII_WORD, WORD, word_key
from coatcheck.masking.lexicon.vocabulary import Tag, Tier, WordInfo, language, merged

Owner = TypeVar("Owner")
Value = TypeVar("Value")


class OnFirstUse(Generic[Owner, Value]):
    """Python 3.11's `cached_property` has one lock for all scans: a long text would stall them."""

    def __init__(self, compute: Callable[[Owner], Value]) -> None:
        self._compute = compute

    def __get__(self, owner: Owner, _: type) -> Value:
        value = self._compute(owner)
        setattr(owner, self._compute.__name__, value)
        return value


class Pieces(NamedTuple):
    """The lists run side by side."""

    starts: list[int]
    ends: list[int]
    spellings: list[str]


def cut(text: str, word: regex.Pattern[str], ascii_word: re.Pattern[str]) -> Pieces:
    """The matches of `word`, which is one group, holds no other and stays within a line.

    `ascii_word` does the same for ASCII, at twice the speed.
    """
    pieces, position = Pieces([], [], []), 0
    for stretch in (text,) if text.isascii() else _stretches(text):
        if stretch.isascii():
            parts = ascii_word.split(stretch)
        else:  # `regex` would otherwise let go of the interpreter's lock for each word.
            parts = word.split(stretch, concurrent=False)
        edges = list(accumulate(map(len, parts), initial=position))
        pieces.starts.extend(edges[1:-1:2])
        pieces.ends.extend(edges[2::2])
        pieces.spellings.extend(parts[1::2])
        position = edges[-1]
    return pieces


def _stretches(text: str) -> list[str]:
    """Lines of ASCII, and lines with other characters, by turns."""
    return ["".join(lines) for _, lines in groupby(text.splitlines(keepends=True), str.isascii)]


def cut_again(
    text: str,
    pieces: Pieces,
    indexes: Iterable[int],
    word: regex.Pattern[str],
    spell: Callable[[str], str] = str,
) -> Pieces:
    """The pieces at these rising indexes give way to the matches of `word` within them."""
    result, copied = Pieces([], [], []), 0
    for index in indexes:
        _copy(pieces, slice(copied, index), result)
        for part in word.finditer(text, pieces.starts[index], pieces.ends[index]):
            result.starts.append(part.start())
            result.ends.append(part.end())
            result.spellings.append(spell(part[0]))
        copied = index + 1
    _copy(pieces, slice(copied, None), result)
    return result


def _copy(source: Pieces, stretch: slice, target: Pieces) -> None:
    target.starts.extend(source.starts[stretch])
    target.ends.extend(source.ends[stretch])
    target.spellings.extend(source.spellings[stretch])


_WORD = regex.compile(f"({WORD})", regex.VERBOSE)
_ASCII_WORD = re.compile(f"({ASCII_WORD})", re.VERBOSE)
_THAI = regex.compile(r"\p{Thai}")
_LONGEST_THAI_PHRASE = 120
_OF_A_BANK = WordInfo(Tier.CORE, frozenset({Tag.BANK}))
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


def cut_words(text: str) -> Pieces:
    pieces = cut(text, _WORD, _ASCII_WORD)
    if not text.isascii() and _THAI.search(text):
        phrases = compress(count(), map(_is_thai_phrase, pieces.spellings))
        pieces = cut_again(text, pieces, phrases, _thai_word())
    if not text.isascii() and HAN.search(text):
        pieces = cut_again(
            text, pieces, compress(count(), map(HAN.search, pieces.spellings)), _han_word()
        )
    return pieces


def split_words(text: str) -> list[Word]:
    pieces = cut_words(text)
    forms = forms_of(pieces.spellings)
    entries = entries_of(forms)
    words = [
        Word(start, end, written, form.key, entry.tier, entry.tags, form.is_loud)
        for start, end, written, form, entry in zip(*pieces, forms, entries, strict=True)
    ]
    for index in bank_name_positions(forms):
        words[index].tier, words[index].tags = merged(entries[index], _OF_A_BANK)
    return words


def moved(words: list[Word], offset: int) -> list[Word]:
    """To where their text stands in a longer one."""
    if not offset:
        return words
    return [
        Word(w.start + offset, w.end + offset, w.text, w.key, w.tier, w.tags, w.is_loud)
        for w in words
    ]


def split_question(text: str) -> list[Word]:
    """As `split_words`, with the words that are ordinary in a question alone."""
    words = []
    for word in split_words(text):
        if word.tier is Tier.UNKNOWN and UNSPACED.search(word.text):
            parts = unspaced_word().finditer(text, word.start, word.end)
            words += [
                Word(*p.span(), p[0], word_key(p[0]), word.tier, word.tags, False) for p in parts
            ]
        else:
            words.append(word)
    for index in ordinary_in_a_question([w.key for w in words], [w.is_loud for w in words]):
        words[index].tier, words[index].tags = Tier.FRAME, words[index].tags - {Tag.TITLE}
    return words


def indexes_between(words: Sequence[Word], start: int, end: int) -> range:
    return range(bisect_left(words, start, key=_START), bisect_left(words, end, key=_START))


def tags_among(words: Iterable[Word]) -> set[Tag]:
    return {tag for word in words if word.tags for tag in word.tags}


def _is_thai_phrase(run: str) -> bool:
    """Thai has no spaces. A run is split only if all of it is known, lest a name be cut."""
    if run.isascii() or len(run) > _LONGEST_THAI_PHRASE:
        return False
    return "".join(_thai_word().findall(run)) == run


@cache
def _han_word() -> regex.Pattern[str]:
    """A word that says what happened, or all that stands between two."""
    return regex.compile(r"\L<words>|(?:(?!\L<words>).)+", words=borrowed_han_words())


@cache
def _thai_word() -> regex.Pattern[str]:
    return regex.compile(r"\L<words>", words=list(language("thai").entries))
