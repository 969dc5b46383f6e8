"""How far a name in capitals reaches after its cue."""

import re

from coatcheck.masking.lexicon.entries import INSTRUMENTS, PARTY_LABELS, Tag, Tier
from coatcheck.masking.parties.reading import (
    ARTICLES,
    LONGEST_NAME,
    NO_WORDS,
    Reading,
    leaves_capitals,
    shape,
)

_TAIL = re.compile(r"[ (]{1,2}(?:[Xx*.•]|\d{3,6}\b)")


def loud_name(reading: Reading, first: int, *, is_place: bool, is_cue_loud: bool) -> range:
    """`is_place` is for "at", which is seldom followed by one's own account."""
    while reading.has(first, Tag.RAIL) and reading.joined[first + 1]:
        first += 1
    if not reading.words[first].is_loud:
        return NO_WORDS
    name = range(first, _end_of_capitals(reading, first))
    if _is_own_account(reading, name, is_place):
        return NO_WORDS
    if is_cue_loud or not _is_closed(reading, name):
        name = _before_template(reading, name)
    words = reading.words[name.start : name.stop]
    if all(word.tier is Tier.FRAME for word in words):
        is_shop = is_place and len(words) > 1 and not any(Tag.RAIL in word.tags for word in words)
        return name if is_shop else NO_WORDS
    return name


def _end_of_capitals(reading: Reading, first: int) -> int:
    stop = first + 1
    while stop - first < LONGEST_NAME and reading.joins_loudly(stop):
        if leaves_capitals(*reading.words[stop - 1 : stop + 1]) or reading.labels_a_date(stop):
            break
        stop += 1
    return stop


def _is_own_account(reading: Reading, name: range, is_place: bool) -> bool:
    """As in "from Savings Account", "to HDFC Bank card" and "at SBI ATM"."""
    if is_place and len(name) == 2 and reading.has(name.start, Tag.BANK):
        return reading.key(name[-1]) == "atm"
    if is_place and not reading.has(name.start, Tag.OWN):
        return reading.has_any(name[-1], INSTRUMENTS) and reading.precedes_value(name[-1])
    for word in reading.words[name.start : name.stop + reading.joined[name.stop]]:
        if not word.tags.isdisjoint(INSTRUMENTS):
            return True
    has_tail = _TAIL.match(reading.text, reading.words[name[-1]].end) is not None
    return has_tail and all(map(reading.names_a_bank, name))


def _is_closed(reading: Reading, name: range) -> bool:
    """Whether the capitals end where a name would: at a small word or at punctuation."""
    words = reading.words[name.start : name.stop]
    if len({shape(word) for word in words if len(word.key) > 1}) > 1:
        return False
    after = reading.gaps[name.stop]
    if after == " ":
        return reading.has(name.stop, Tag.GRAMMAR) and not reading.has(name.stop, Tag.OWN)
    return not (after.startswith(":") or reading.precedes_value(name[-1]))


def _before_template(reading: Reading, name: range) -> range:
    """Where capitals run on, nothing but the template's own words shows where it resumes."""
    for index in name:
        is_frame = reading.words[index].tier is Tier.FRAME
        if is_frame and not (index == name.start and _may_open_a_name(reading, index)):
            return range(name.start, index)
    return name


def _may_open_a_name(reading: Reading, index: int) -> bool:
    """As in "THE CORNER" and "MERCHANT SERVICES"."""
    is_label = reading.has_any(index, PARTY_LABELS) and reading.gaps[index + 1] == " "
    return reading.key(index) in ARTICLES or (is_label and reading.words[index].text.isupper())
