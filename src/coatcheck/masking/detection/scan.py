"""One text on its way through the recognisers.

Guesses by position are right in a bank's template and wrong anywhere else.
"""

import math
import re
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from re import Match
from typing import Final, NamedTuple

import regex

from coatcheck.masking.detection.index import CUES, Index, IndexedPattern, matches_at
from coatcheck.masking.detection.known_names import KnownNames
from coatcheck.masking.detection.words import (
    OnFirstUse,
    Word,
    split_question,
    split_words,
    tags_among,
    words_between,
)
from coatcheck.masking.lexicon.tokens import word_set
from coatcheck.masking.lexicon.vocabulary import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.currencies import is_currency
from coatcheck.masking.values import Finding

LONGEST_MESSAGE: Final = 700

_DIGIT = regex.compile(r"\d")
_NUMBER = regex.compile(r"\d{3}|[A-Z]\d{1,2}[A-Z]")
_MONEY = regex.compile(r"\d[.,]\d\d(?![.,]?\d)|\d,\d{3}|\p{Sc} ?\d|\d ?\p{Sc}")
_TAIL = regex.compile(r"(?:[Xx]{2}|\b[Xx]|[*•])\d{3}")
_VALUE_FOLLOWS = regex.compile(r"[\p{L}\p{Sc} .:#-]{0,14}\d[\d,.]{2}")
_DATE_OR_TIME = regex.compile(r"\d[-/.]\w{1,3}[-/.]\d\d|\d:\d\d")
_CODE = regex.compile(r"[{}`]| = |\);|</|->\w|\w\(\)")
_PUNCTUATION_OF_CODE = re.compile(r"[{}`=;<>]|\(\)")  # Rules out `_CODE` at a tenth of its cost.
_PARAGRAPH = re.compile(r"(?:[^\n]++\n?)++")
_LINE = re.compile(r"[^\n]++")
_MOST_WORDS_IN_A_TEMPLATE = 45
_OF_PROSE = word_set(
    """
    but because although though however why how what which whether twice she he her his they their
    we're can't doesn't didn't won't isn't error ticket subject summarise summarize explain draft
    """
)
_LABELS: Final = INSTRUMENTS | {Tag.BALANCE, Tag.REFERENCE, Tag.OTP}


class Stretch(NamedTuple):
    start: int
    end: int
    is_bank_message: bool


def split_passages(text: str, words: Sequence[Word], *, leniently: bool) -> list[Stretch]:
    """Cover the text with its bank messages and the stretches between them."""
    judge = _may_be_a_message if leniently else _is_surely_a_message
    passages, position = [], 0
    for start, end in _candidates(text):
        inside = words_between(words, start, end)
        if _DIGIT.search(text, start, end) and judge(text, start, end, inside):
            passages += [Stretch(position, start, False), Stretch(start, end, True)]
            position = end
    passages.append(Stretch(position, len(text), False))
    return [passage for passage in passages if passage.start < passage.end]


def reads_as_question(text: str, words: Sequence[Word]) -> bool:
    """Whether the owner seems to be speaking. Banks ask things too, but they quote money."""
    if not words or len(text) > LONGEST_MESSAGE:
        return False
    starts_asking = not words[0].tags.isdisjoint({Tag.QUESTION, Tag.RANK})
    ends_asking = text.rstrip().endswith(("?", "؟"))
    speaks = Tag.SPEAKER in tags_among(words)
    if not (starts_asking or ends_asking or speaks):
        return False
    if not (_TAIL.search(text) or _has_money(text, 0, len(text), words)):
        return True
    is_addressed = any(word.key in ("you", "your") for word in words)
    if speaks:
        # A bank's message may name "MY SHOP" and end in "Not you?".
        return starts_asking or (ends_asking and not is_addressed)
    return starts_asking and ends_asking and not is_addressed


def _candidates(text: str) -> Iterator[tuple[int, int]]:
    if len(text) <= LONGEST_MESSAGE:
        yield 0, len(text)
        return
    for paragraph in _PARAGRAPH.finditer(text):
        if paragraph.end() - paragraph.start() <= LONGEST_MESSAGE:
            yield paragraph.span()
        else:
            yield from (line.span() for line in _LINE.finditer(text, *paragraph.span()))


def _may_be_a_message(text: str, start: int, end: int, words: Sequence[Word]) -> bool:
    if _TAIL.search(text, start, end) or _has_money(text, start, end, words):
        return True
    has_cue = not tags_among(words).isdisjoint(MONEY_VERBS | _LABELS)
    return has_cue and _NUMBER.search(text, start, end) is not None


def _is_surely_a_message(text: str, start: int, end: int, words: Sequence[Word]) -> bool:
    if end - start > LONGEST_MESSAGE or (
        _PUNCTUATION_OF_CODE.search(text, start, end) and _CODE.search(text, start, end)
    ):
        return False
    signs = bool(_TAIL.search(text, start, end)) + _has_money(text, start, end, words)
    if not signs:
        return False
    tags = tags_among(words)
    needed = 4 if Tag.SPEAKER in tags else 3
    if not _TAIL.search(text, start, end):
        if tags.isdisjoint(MONEY_VERBS | _LABELS) or _is_prose(text, start, end, words):
            return False
        needed = max(needed, 3 + (len(words) > _MOST_WORDS_IN_A_TEMPLATE // 2))
    signs += not tags.isdisjoint(MONEY_VERBS)
    signs += Tag.BANK in tags or (Tag.RAIL in tags and any(map(_is_loud_rail, words)))
    # The dearer signs are looked for only while they are needed.
    if signs < needed:
        signs += bool(_DATE_OR_TIME.search(text, start, end))
    if signs == needed - 1:
        signs += any(_labels_a_value(text, word) for word in words if word.tags)
    return signs >= needed


def _is_prose(text: str, start: int, end: int, words: Sequence[Word]) -> bool:
    """A ticket or a letter may mention a payment too, but a bank's template does not argue."""
    keys = {word.key for word in words}
    is_long = len(words) > _MOST_WORDS_IN_A_TEMPLATE
    return is_long or not _OF_PROSE.isdisjoint(keys) or text.count("\t", start, end) > 1


def _is_loud_rail(word: Word) -> bool:
    return word.is_loud and Tag.RAIL in word.tags


def _labels_a_value(text: str, word: Word) -> bool:
    is_label = not word.tags.isdisjoint(_LABELS) and Tag.VAGUE not in word.tags
    return is_label and _VALUE_FOLLOWS.match(text, word.end) is not None


def _has_money(text: str, start: int, end: int, words: Sequence[Word]) -> bool:
    return _MONEY.search(text, start, end) is not None or any(
        len(word.key) > 1
        and is_currency(word.text)
        and _DIGIT.search(text, max(word.start - 2, 0), word.end + 3)
        for word in words
    )


class Profile(StrEnum):
    STRICT = "strict"
    """Denies by default: every number and every word not known to be ordinary is masked."""
    BALANCED = "balanced"
    """Masks what is recognised, and leaves prose and code useful."""


@dataclass(frozen=True, slots=True)
class Context:
    profile: Profile = Profile.STRICT
    is_question: bool | None = None
    """A question keeps its years, durations and small counts. None: judge by the text."""
    currencies: tuple[str, ...] = ()
    """The owner's ISO codes, which settle an ambiguous sign such as `Rs`, `$` or `kr`."""
    names: KnownNames | None = None


_QUESTION_MARKS: Final = ("?", "？", "؟")
_LONGEST_QUESTION: Final = 300
_FIXED_WIDTH: Final = ("utf-32-le", "surrogatepass")
_WIDTH: Final = 4


class Scan:
    """The normalised text, and what the recognisers that ran earlier have found in it."""

    def __init__(self, text: str, context: Context, deadline: float = math.inf) -> None:
        """`deadline` is on the clock of `time.monotonic`."""
        self.text = text
        self.context = context
        self.is_strict = context.profile is Profile.STRICT
        self.findings: list[Finding] = []
        self.deadline = deadline
        self._claimed = bytearray(len(text))
        self._free_characters = bytearray(text, *_FIXED_WIDTH)
        self._free_text: str | None = text
        self._starts: dict[Index, Sequence[Sequence[int]]] = {}

    def add(self, finding: Finding) -> None:
        start, end = finding.start, finding.end
        if not 0 <= start < end <= len(self.text):
            raise ValueError("A finding must cover some of the text.")
        self.findings.append(finding)
        self.keep(start, end)

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise TimeoutError

    def keep(self, start: int, end: int) -> None:
        """Mark text as understood, so that denying by default leaves it readable."""
        self._claimed[start:end] = b"\x01" * (end - start)
        self._free_characters[_WIDTH * start : _WIDTH * end] = b"\0" * (_WIDTH * (end - start))
        self._free_text = None

    def is_free(self, start: int, end: int) -> bool:
        return self._claimed.find(1, start, end) < 0

    def free_text(self) -> str:
        """The text with a NUL in place of each claimed character, so that patterns stop there."""
        if self._free_text is None:
            self._free_text = self._free_characters.decode(*_FIXED_WIDTH)
        return self._free_text

    def starts_of(self, pattern: IndexedPattern) -> Sequence[int]:
        """Where the pattern could match, in order. It matches nowhere else."""
        _, index, number = pattern
        if index not in self._starts:
            folded = self.lowered if index is CUES else index.fold(self.text)
            self._starts[index] = index.starts_in(folded)
        return self._starts[index][number]

    def matches(self, pattern: IndexedPattern) -> Iterable[Match[str]]:
        """What `finditer` gives."""
        starts = self.starts_of(pattern)
        return matches_at(starts, pattern.regex, self.text) if starts else ()

    @OnFirstUse
    def lowered(self) -> str:
        return CUES.fold(self.text)

    @OnFirstUse
    def is_question(self) -> bool:
        if self.context.is_question is None:
            return reads_as_question(self.text, self.words)
        return self.context.is_question

    @OnFirstUse
    def passages(self) -> list[Stretch]:
        if self.is_strict and self.is_question:
            return [Stretch(0, len(self.text), is_bank_message=False)]
        return split_passages(self.text, self.words, leniently=self.is_strict)

    @OnFirstUse
    def _passage_starts(self) -> list[int]:
        return [passage.start for passage in self.passages]

    def in_bank_message(self, position: int) -> bool:
        return self.passages[bisect_right(self._passage_starts, position) - 1].is_bank_message

    @OnFirstUse
    def words(self) -> list[Word]:
        is_asked = self.context.is_question
        if is_asked is None and self.is_strict:
            is_asked = len(self.text) < _LONGEST_QUESTION and self.text.rstrip().endswith(
                _QUESTION_MARKS
            )
        return split_question(self.text) if is_asked else split_words(self.text)

    @OnFirstUse
    def _word_starts(self) -> list[int]:
        return [word.start for word in self.words]

    def words_before(self, position: int, count: int) -> list[Word]:
        """The nearest first."""
        index = bisect_left(self._word_starts, position)
        return self.words[index - count if index > count else 0 : index][::-1]

    def words_after(self, position: int, count: int) -> list[Word]:
        index = bisect_left(self._word_starts, position)
        return self.words[index : index + count]
