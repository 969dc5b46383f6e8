"""Which parts of a text are a bank's messages, and whether it is a question instead.

Guesses by position are right in a bank's template and wrong anywhere else.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Final

import regex

from coatcheck.masking.detection.words import (
    OnFirstUse,
    Word,
    cut_words,
    split_question,
    split_words,
    tags_among,
)
from coatcheck.masking.lexicon.tokens import word_key, word_set
from coatcheck.masking.lexicon.vocabulary import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.currencies import is_currency

LONGEST_MESSAGE: Final = 700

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


def candidates_in(text: str) -> Iterator[tuple[int, int]]:
    """The whole text, or else its paragraphs, or else their lines."""
    if len(text) <= LONGEST_MESSAGE:
        yield 0, len(text)
        return
    for paragraph in _PARAGRAPH.finditer(text):
        if paragraph.end() - paragraph.start() <= LONGEST_MESSAGE:
            yield paragraph.span()
        else:
            yield from (line.span() for line in _LINE.finditer(text, *paragraph.span()))


class Candidate:
    """A text that may be one message. It is judged alone, and has a zero for each digit."""

    def __init__(self, text: str, *, is_asked: bool, leniently: bool) -> None:
        self.text = text
        self._is_asked = is_asked
        self._leniently = leniently

    @OnFirstUse
    def words(self) -> list[Word]:
        return split_question(self.text) if self._is_asked else split_words(self.text)

    @OnFirstUse
    def is_message(self) -> bool:
        judge = self._may_be_one if self._leniently else self._is_surely_one
        return "0" in self.text and judge()

    @OnFirstUse
    def is_question(self) -> bool:
        """Whether the owner seems to be speaking. Banks ask things too, but they quote money."""
        if not (words := self.words):
            return False
        starts_asking = not words[0].tags.isdisjoint({Tag.QUESTION, Tag.RANK})
        ends_asking = self.text.rstrip().endswith(("?", "؟"))
        speaks = Tag.SPEAKER in tags_among(words)
        if not (starts_asking or ends_asking or speaks):
            return False
        if not (self._has_tail() or self._has_money()):
            return True
        is_addressed = any(word.key in ("you", "your") for word in words)
        if speaks:
            # A bank's message may name "MY SHOP" and end in "Not you?".
            return starts_asking or (ends_asking and not is_addressed)
        return starts_asking and ends_asking and not is_addressed

    def _may_be_one(self) -> bool:
        if self._has_tail() or self._has_money():
            return True
        has_number = _NUMBER.search(self.text, concurrent=False) is not None
        return has_number and not tags_among(self.words).isdisjoint(MONEY_VERBS | _LABELS)

    def _is_surely_one(self) -> bool:
        text = self.text
        if len(text) > LONGEST_MESSAGE or (
            _PUNCTUATION_OF_CODE.search(text) and _CODE.search(text)
        ):
            return False
        has_tail = self._has_tail()
        if not (signs := has_tail + self._has_money()):
            return False
        words = self.words
        tags = tags_among(words)
        needed = 4 if Tag.SPEAKER in tags else 3
        if not has_tail:
            if tags.isdisjoint(MONEY_VERBS | _LABELS) or _is_prose(text, words):
                return False
            needed = max(needed, 3 + (len(words) > _MOST_WORDS_IN_A_TEMPLATE // 2))
        signs += not tags.isdisjoint(MONEY_VERBS)
        signs += Tag.BANK in tags or (Tag.RAIL in tags and any(map(_is_loud_rail, words)))
        # The dearer signs are looked for only while they are needed.
        if signs < needed:
            signs += bool(_DATE_OR_TIME.search(text))
        if signs == needed - 1:
            signs += any(_labels_a_value(text, word) for word in words if word.tags)
        return signs >= needed

    def _has_tail(self) -> bool:
        return _TAIL.search(self.text, concurrent=False) is not None

    def _has_money(self) -> bool:
        text = self.text
        if "0" not in text:
            return False
        return _MONEY.search(text, concurrent=False) is not None or any(
            "0" in text[max(start - 2, 0) : end + 3]
            and is_currency(word)
            and len(word_key(word)) > 1
            for start, end, word in zip(*cut_words(text), strict=True)
        )


def _is_prose(text: str, words: Sequence[Word]) -> bool:
    """A ticket or a letter may mention a payment too, but a bank's template does not argue."""
    keys = {word.key for word in words}
    is_long = len(words) > _MOST_WORDS_IN_A_TEMPLATE
    return is_long or not _OF_PROSE.isdisjoint(keys) or text.count("\t") > 1


def _is_loud_rail(word: Word) -> bool:
    return word.is_loud and Tag.RAIL in word.tags


def _labels_a_value(text: str, word: Word) -> bool:
    is_label = not word.tags.isdisjoint(_LABELS) and Tag.VAGUE not in word.tags
    return is_label and _VALUE_FOLLOWS.match(text, word.end) is not None
