"""The words after "to", "at" or "Payee:" are a name, however ordinary each of them is."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag, Tier
from coatcheck.masking.parties.reading import CLAIMED, Reading, shape

LABELS: Final = frozenset({Tag.PAYEE, Tag.PAYER})
PREPOSITIONS: Final = frozenset({Tag.TO, Tag.FROM, Tag.AT})
_CUES: Final = LABELS | PREPOSITIONS | {Tag.GREETING, Tag.TITLE}
_ANY_PREPOSITION: Final = PREPOSITIONS | {Tag.NEAR}
AFTER_CUE: Final = re.compile(r"""[ .:,-]{1,3}["'«“(]?(?:\d{1,4}[ -]?)?|:\n""")
_LONGEST_NAME: Final = 8


def cued_words(reading: Reading) -> Iterator[int]:
    for index, word in enumerate(reading.words):
        if reading.gaps[index].endswith(("@", "@ ")) and reading.is_bank_message:
            yield from _loud_name(reading, index, is_place=True, is_cue_loud=False)
        if not word.tags.isdisjoint(_CUES) and index + 1 < len(reading.words):
            yield from _name_after(reading, index)


def is_anchored(reading: Reading, cue: int) -> bool:
    """Whether the cue follows a value or a word for paying, and so speaks of a payment."""
    return CLAIMED in reading.gaps[cue] or any(
        reading.has(index, MONEY_VERBS) for index in (cue - 1, cue - 2)
    )


def _name_after(reading: Reading, index: int) -> range:
    cue, first = reading.words[index], index + 1
    if Tag.TITLE not in cue.tags and not (reading.is_bank_message or is_anchored(reading, index)):
        return range(0)
    if reading.words[first].key == "name" and reading.gaps[first + 1].lstrip().startswith(":"):
        first += 1
    gap = reading.gaps[first]
    if first == len(reading.words) or not AFTER_CUE.fullmatch(gap) or "," in gap:
        return range(0)
    if "." in gap and Tag.TITLE not in cue.tags:
        return range(0)
    if not reading.words[first].is_loud:
        return _quiet_name(reading, index, first)
    name = _loud_name(reading, first, is_place=Tag.AT in cue.tags, is_cue_loud=cue.is_loud)
    if Tag.GREETING in cue.tags or not reading.is_bank_message:
        # "Dear Bill" is a name, but neither "Dear Valued Customer" nor "from March to May" is.
        is_plain = len(name) == 1 and not reading.has(first, frozenset({Tag.BANK, Tag.CATEGORY}))
        is_period = reading.has(first, Tag.MONTH) and reading.scan.is_question
        return name if is_plain and not is_period and not reading.is_joined(first + 1) else range(0)
    return name


def _loud_name(reading: Reading, first: int, *, is_place: bool, is_cue_loud: bool) -> range:
    words = reading.words
    while reading.has(first, Tag.RAIL) and reading.is_joined(first + 1):
        first += 1
    stop = first + 1
    while stop - first < _LONGEST_NAME and reading.is_joined(stop) and words[stop].is_loud:
        stop += 1
    if not words[first].is_loud or _is_own_account(reading, range(first, stop), is_place):
        return range(0)
    if is_cue_loud or not _is_closed(reading, range(first, stop)):
        # Nothing shows where the template resumes, but for its own words.
        frames = (i for i in range(first, stop) if words[i].tier is Tier.FRAME)
        stop = next((i for i in frames if i > first or words[i].key != "the"), stop)
    name = words[first:stop]
    if all(word.tier is Tier.FRAME for word in name):
        is_shop = is_place and len(name) > 1 and not any(Tag.RAIL in word.tags for word in name)
        return range(first, stop) if is_shop else range(0)
    return range(first, stop)


def _is_own_account(reading: Reading, name: range, is_place: bool) -> bool:
    """As in "from Savings Account" and "to HDFC Bank card"."""
    if (
        is_place
        and reading.words[name.start].key.isascii()
        and not reading.has(name.start, Tag.OWN)
    ):
        return reading.has(name.stop - 1, INSTRUMENTS) and CLAIMED in reading.gaps[name.stop]
    stop = name.stop + reading.is_joined(name.stop)
    if any(reading.has(index, INSTRUMENTS) for index in range(name.start, stop)):
        return True
    is_bank = all(
        reading.has(index, Tag.BANK) or reading.words[index].key == "bank" for index in name
    )
    return is_bank and reading.gaps[name.stop].lstrip(" (").startswith(CLAIMED)


def _is_closed(reading: Reading, name: range) -> bool:
    """Whether the capitals end where a name would: at a small word or at punctuation."""
    shapes = {shape(reading.words[index]) for index in name if len(reading.words[index].key) > 1}
    after = reading.gaps[name.stop]
    if len(shapes) > 1 or after.startswith(":") or after.lstrip(" .#-/").startswith(CLAIMED):
        return False
    return after != " " or (
        reading.has(name.stop, _ANY_PREPOSITION | {Tag.GRAMMAR})
        and not reading.has(name.stop, Tag.OWN)
    )


def _quiet_name(reading: Reading, cue: int, first: int) -> range:
    """Without capitals, a name has to follow a payment and to end before the template resumes."""
    words = reading.words
    is_labelled = ":" in reading.gaps[first]
    is_paid = is_anchored(reading, cue) and reading.has(cue, PREPOSITIONS)
    start = first
    if words[first].key == "the" and is_paid and reading.is_bank_message:
        start += 1
    stop = start
    while stop < min(len(words), start + _LONGEST_NAME) and words[stop].tier < Tier.FRAME:
        if (stop > first and not reading.is_joined(stop)) or words[stop].is_loud:
            break
        stop += 1
    if stop == start or (reading.has(stop, INSTRUMENTS) and reading.is_joined(stop)):
        return range(0)
    if is_labelled:
        return range(first, stop)
    name = words[start:stop]
    if name[0].tier is Tier.UNKNOWN:
        return range(
            first, stop if reading.is_understood and reading.is_bank_message else start + 1
        )
    if not reading.is_bank_message and (
        Tag.AT not in words[cue].tags or Tag.CATEGORY in name[0].tags
    ):
        return range(0)
    is_verb = reading.is_joined(stop) and (
        reading.has(stop, Tag.OWN) or words[stop].key in ("a", "the")
    )
    is_placed = is_paid or (reading.has(cue, Tag.AT) and words[cue].key == "at")
    is_telling = (
        name[0].tier is Tier.EVERYDAY
        or (
            any(word.tier < Tier.CORE or Tag.BANK in word.tags for word in name[:2])
            and not reading.has(cue, Tag.TO)
        )
        or Tag.BANK in name[0].tags
    )
    return range(first, stop) if is_placed and is_telling and not is_verb else range(0)
