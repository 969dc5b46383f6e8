"""Telling bank messages from questions, prose and code.

Guesses by position are right in a bank's template and wrong anywhere else.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import regex

from coatcheck.masking.detection.words import Word, tags_among, words_between
from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.currencies import is_currency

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
_LABELS: Final = INSTRUMENTS | {Tag.BALANCE, Tag.REFERENCE, Tag.OTP}


class Passage(NamedTuple):
    start: int
    end: int
    is_bank_message: bool


def split_passages(text: str, words: Sequence[Word], *, leniently: bool) -> list[Passage]:
    """Cover the text with its bank messages and the stretches between them."""
    judge = _may_be_a_message if leniently else _is_surely_a_message
    passages, position = [], 0
    for start, end in _candidates(text):
        inside = words_between(words, start, end)
        if _DIGIT.search(text, start, end) and judge(text, start, end, inside):
            passages += [Passage(position, start, False), Passage(start, end, True)]
            position = end
    passages.append(Passage(position, len(text), False))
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
    signs += not tags.isdisjoint(MONEY_VERBS)
    signs += Tag.BANK in tags or (Tag.RAIL in tags and any(map(_is_loud_rail, words)))
    # The dearer signs are looked for only while they are needed.
    if signs < needed:
        signs += bool(_DATE_OR_TIME.search(text, start, end))
    if signs == needed - 1:
        signs += any(_labels_a_value(text, word) for word in words if word.tags)
    return signs >= needed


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
