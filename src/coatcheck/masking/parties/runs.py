"""Growing suspect words into whole names, so that one party is one span."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.entries import Tag, Tier
from coatcheck.masking.parties.cues import LABELS, PREPOSITIONS, cued_words
from coatcheck.masking.parties.narrations import mark_narrations
from coatcheck.masking.parties.reading import Reading, is_initial, shape
from coatcheck.masking.parties.suspects import find_suspects

_NEVER_INSIDE: Final = PREPOSITIONS | {Tag.RAIL, Tag.REFERENCE, Tag.ACCOUNT, Tag.NEAR}
_CONJUNCTIONS: Final = frozenset({"and", "y", "e"})
_DIGITS_BEFORE = re.compile(r"\d{1,5}-?\Z")
_DIGITS_AFTER = re.compile(r"\d{0,5}")


def find_runs(reading: Reading) -> Iterator[range]:
    """The words of each possible name, in order and without overlap."""
    if reading.is_bank_message:
        mark_narrations(reading)
    cued = set(cued_words(reading))
    suspects = find_suspects(reading) | cued
    floor = 0
    for index in sorted(suspects):
        if index >= floor:
            start = _grow_left(reading, index, floor)
            floor = _grow_right(reading, index, suspects)
            yield range(start, floor)


def span_of(reading: Reading, run: range) -> tuple[int, int]:
    """With the digits that are glued on, as in 7-ELEVEN and STORE24."""
    before = _DIGITS_BEFORE.search(reading.gaps[run.start][-6:])
    after = _DIGITS_AFTER.match(reading.gaps[run.stop])
    return (
        reading.words[run.start].start - (len(before[0]) if before else 0),
        reading.words[run.stop - 1].end + (after.end() if after else 0),
    )


def _grow_left(reading: Reading, start: int, floor: int) -> int:
    while start > floor and reading.is_joined(start) and _belongs(reading, start - 1, start):
        word = reading.words[start - 1]
        is_opening = reading.starts_sentence(start - 1) and shape(word) == "title"
        if word.tags & LABELS or Tag.GREETING in word.tags:
            break
        # The capital of "Ask Ravi" is the sentence's.
        if is_opening and word.tier is Tier.CORE and not reading.is_bank_message:
            break
        start -= 1
    return start


def _grow_right(reading: Reading, last: int, suspects: set[int]) -> int:
    words = reading.words
    while reading.is_joined(last + 1):
        if last + 1 in suspects:
            if words[last].is_loud != words[last + 1].is_loud and not _mixes_case(
                reading, last + 1
            ):
                break
            last += 1
        elif _belongs(reading, last + 1, last):
            last += 1
        elif beyond := _beyond_bridge(reading, last, suspects):
            last = beyond
        else:
            break
    return last + 1


def _mixes_case(reading: Reading, index: int) -> bool:
    """In a language that is not known, a small word beside a name is no part of it."""
    return reading.is_understood or reading.gaps[index] != " " or reading.has(index, Tag.JOINER)


def _belongs(reading: Reading, index: int, neighbour: int) -> bool:
    """Whether a word that is harmless alone is part of the name beside it."""
    word, name = reading.words[index], reading.words[neighbour]
    if is_initial(word):
        is_word = Tag.GRAMMAR in word.tags and reading.starts_sentence(index)
        return (
            name.is_loud
            and word.key != "i"
            and not (is_word and reading.gaps[index + 1] == " " and not reading.is_bank_message)
        )
    if word.tier is Tier.FRAME:
        return (
            word.key == "the"
            and index < neighbour
            and word.is_loud
            and name.is_loud
            and not reading.starts_sentence(index)
        )
    if word.is_loud:
        is_label = reading.gaps[index + 1].startswith(":") and index > neighbour
        is_template = shape(word) == "title" and shape(name) == "upper" and len(name.key) > 4
        return name.is_loud and not is_label and not (is_template and word.tier is Tier.CORE)
    is_small_name = not name.is_loud and name.tier is Tier.UNKNOWN and name.text.islower()
    if len(word.key) == 1:
        return is_small_name and index > neighbour
    return is_small_name and word.tier is Tier.EVERYDAY and reading.is_bank_message


def _beyond_bridge(reading: Reading, last: int, suspects: set[int]) -> int | None:
    """The word after "of the" or "van der", if the name goes on there."""
    words = reading.words
    for index in range(last + 1, last + 3):
        if not (reading.is_joined(index + 1) and _can_bridge(reading, index, last)):
            return None
        beyond = words[index + 1]
        if beyond.is_loud == words[last].is_loud and (
            index + 1 in suspects or (beyond.is_loud and beyond.tier is Tier.CORE)
        ):
            return index + 1
    return None


def _can_bridge(reading: Reading, index: int, last: int) -> bool:
    word = reading.words[index]
    if word.key in _CONJUNCTIONS and not reading.is_bank_message:
        return False
    if Tag.JOINER in word.tags:
        return reading.words[last].is_loud
    is_alike = word.is_loud and shape(word) == shape(reading.words[last])
    return is_alike and Tag.GRAMMAR in word.tags and word.tags.isdisjoint(_NEVER_INSIDE)
