"""The words after "to", "at" or "Payee:" are a name, however ordinary each of them is."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag, Tier
from coatcheck.masking.parties.reading import CLAIMED, Reading, shape

LABELS: Final = frozenset({Tag.PAYEE, Tag.PAYER})
PREPOSITIONS: Final = frozenset({Tag.TO, Tag.FROM, Tag.AT})
# What may stand between a cue and its name: `to:`, `at "`, `at 7-`.
AFTER_CUE: Final = re.compile(r"""[ :-]{1,3}["'«“(]?(?:\d{1,4}[ -]?)?|:\n""")

_TAIL = re.compile(r"[ (]{1,2}(?:[Xx*.•]|\d{3,6}\b)")
_CUES: Final = LABELS | PREPOSITIONS | {Tag.GREETING, Tag.TITLE, Tag.NEAR}
_OF_A_SERVICE: Final = INSTRUMENTS | MONEY_VERBS | {Tag.BANK, Tag.RAIL, Tag.FEE}
_ARTICLES: Final = frozenset({"the", "my", "la", "le", "el", "los", "las", "les"})
_LONGEST_NAME: Final = 8
_NOTHING: Final = range(0)


def cued_words(reading: Reading) -> Iterator[int]:
    for index, word in enumerate(reading.words):
        if reading.is_bank_message and reading.gaps[index].endswith(("@", "@ ")):
            yield from _loud_name(reading, index, is_place=True, is_cue_loud=False)
        if not word.tags.isdisjoint(_CUES) and index + 1 < len(reading.words):
            yield from _name_after(reading, index)


def is_anchored(reading: Reading, cue: int) -> bool:
    """Whether the cue follows a value or a word for paying, and so speaks of a payment."""
    gaps = reading.gaps[max(cue - 2, 0) if reading.is_bank_message else cue : cue + 1]
    return (
        any(CLAIMED in gap for gap in gaps)
        or reading.has_any(cue - 1, MONEY_VERBS)
        or reading.has_any(cue - 2, MONEY_VERBS)
    )


def _name_after(reading: Reading, index: int) -> range:
    cue, first = reading.words[index], index + 1
    if Tag.TITLE in cue.tags:
        is_named = reading.joined[first] and cue.is_loud and reading.words[first].is_loud
        return range(index, first + 1) if is_named and Tag.RAIL not in cue.tags else _NOTHING
    if reading.key(first) == "name" and reading.gaps[first + 1].lstrip().startswith(":"):
        first += 1
    if first == len(reading.words) or not AFTER_CUE.fullmatch(reading.gaps[first]):
        return _NOTHING
    if reading.key(index - 1) == "due" or not (
        reading.is_bank_message or is_anchored(reading, index)
    ):
        return _NOTHING
    is_weak = cue.tags & _CUES == {Tag.NEAR}
    if not reading.words[first].is_loud:
        return _NOTHING if is_weak else _quiet_name(reading, index, first)
    name = _loud_name(reading, first, is_place=Tag.AT in cue.tags, is_cue_loud=cue.is_loud)
    if Tag.GREETING in cue.tags or not reading.is_bank_message:
        return name if not is_weak and _is_given_name(reading, name) else _NOTHING
    return name if not is_weak or _is_shop_name(reading, name) else _NOTHING


def _is_given_name(reading: Reading, name: range) -> bool:
    """As in "Dear Bill", but not in "Dear Valued Customer" or a question's "from May"."""
    if len(name) != 1 or (reading.joined[name.stop] and reading.words[name.stop].is_loud):
        return False
    tags = reading.words[name.start].tags
    return tags.isdisjoint({Tag.BANK, Tag.CATEGORY}) and not (
        Tag.MONTH in tags and reading.is_question
    )


def _is_shop_name(reading: Reading, name: range) -> bool:
    """As in "for Best Choice" and "by May on", but not in "by Net Banking" or "for May"."""
    words = reading.words[name.start : name.stop]
    if not words or (reading.joined[name.stop] and reading.words[name.stop].is_loud):
        return False
    if any(word.tags & _OF_A_SERVICE or word.key in ("bank", "banking") for word in words):
        return False
    if all(word.tier is Tier.FRAME for word in words[:: max(len(words) - 1, 1)]):
        return False
    return len(words) > 1 or reading.key(name.start - 1) in ("by", "with")


def _loud_name(reading: Reading, first: int, *, is_place: bool, is_cue_loud: bool) -> range:
    words = reading.words
    while reading.has(first, Tag.RAIL) and reading.joined[first + 1]:
        first += 1
    stop = first + 1
    while stop - first < _LONGEST_NAME and _goes_on_loudly(reading, stop):
        stop += 1
    if not words[first].is_loud or _is_own_account(reading, range(first, stop), is_place):
        return _NOTHING
    if is_cue_loud or not _is_closed(reading, range(first, stop)):
        # Nothing but the template's own words shows where it resumes.
        frames = (i for i in range(first, stop) if words[i].tier is Tier.FRAME)
        stop = next((i for i in frames if i > first or not _may_open_a_name(reading, i)), stop)
    name = words[first:stop]
    if all(word.tier is Tier.FRAME for word in name):
        is_shop = is_place and len(name) > 1 and not any(Tag.RAIL in word.tags for word in name)
        return range(first, stop) if is_shop else _NOTHING
    return range(first, stop)


def _may_open_a_name(reading: Reading, index: int) -> bool:
    is_label = reading.has_any(index, LABELS) and reading.gaps[index + 1] == " "
    return reading.key(index) in _ARTICLES or (is_label and reading.words[index].text.isupper())


def _goes_on_loudly(reading: Reading, index: int) -> bool:
    if not reading.joined[index] or not reading.words[index].is_loud:
        return False
    previous, word = reading.words[index - 1], reading.words[index]
    leaves_capitals = shape(previous) == "upper" and shape(word) == "title"
    return not (
        leaves_capitals
        and word.tier >= Tier.CORE
        and previous.tier < Tier.CORE
        and len(previous.key) > 4
    )


def _is_own_account(reading: Reading, name: range, is_place: bool) -> bool:
    """As in "from Savings Account" and "to HDFC Bank card"."""
    if is_place and len(name) == 2 and reading.has(name.start, Tag.BANK):
        return reading.key(name.start + 1) == "atm"
    if is_place and not reading.has(name.start, Tag.OWN):
        return reading.has_any(name.stop - 1, INSTRUMENTS) and reading.precedes_value(name.stop - 1)
    stop = name.stop + reading.joined[name.stop]
    if any(reading.has_any(index, INSTRUMENTS) for index in range(name.start, stop)):
        return True
    is_bank = all(reading.has(index, Tag.BANK) or reading.key(index) == "bank" for index in name)
    end = reading.words[name.stop - 1].end
    return is_bank and _TAIL.match(reading.text, end) is not None


def _is_closed(reading: Reading, name: range) -> bool:
    """Whether the capitals end where a name would: at a small word or at punctuation."""
    words = reading.words[name.start : name.stop]
    if len({shape(word) for word in words if len(word.key) > 1}) > 1:
        return False
    after = reading.gaps[name.stop]
    if after == " ":
        return reading.has(name.stop, Tag.GRAMMAR) and not reading.has(name.stop, Tag.OWN)
    return not (after.startswith(":") or reading.precedes_value(name.stop - 1))


def _quiet_name(reading: Reading, cue: int, first: int) -> range:
    """Without capitals, a name has to follow a payment and to end before the template resumes."""
    is_paid = is_anchored(reading, cue) and reading.has_any(cue, PREPOSITIONS)
    start = first + (reading.key(first) in _ARTICLES and is_paid and reading.is_bank_message)
    is_paid = is_paid or reading.key(cue) in ("at", "paid")
    stop = _end_of_quiet_words(reading, first, start)
    if stop == start or (reading.joined[stop] and reading.has_any(stop, INSTRUMENTS)):
        return _NOTHING
    if ":" in reading.gaps[first] and reading.key(cue) != "paid":
        return range(first, stop)
    if reading.words[start].tier is Tier.UNKNOWN:
        is_whole = reading.is_bank_message and reading.is_understood
        return range(first, stop if is_whole else start + 1)
    is_name = is_paid and _reads_as_name(reading, cue, range(start, stop))
    return range(first, stop) if is_name else _NOTHING


def _end_of_quiet_words(reading: Reading, first: int, start: int) -> int:
    words, stop = reading.words, start
    for index in range(start, min(len(words), start + _LONGEST_NAME)):
        if words[index].is_loud or (index > first and not reading.joined[index]):
            break
        if words[index].tier < Tier.FRAME:
            stop = index + 1
        elif not (index == stop > start and words[index].key == "and" and reading.is_bank_message):
            break
    return stop


def _reads_as_name(reading: Reading, cue: int, name: range) -> bool:
    """Whether known words are a shop's name, unlike "to avoid a fee" or "at restaurants"."""
    words = reading.words[name.start : name.stop]
    if not reading.is_bank_message:
        is_shop = words[0].tier is Tier.EVERYDAY and Tag.CATEGORY not in words[0].tags
        return is_shop and reading.key(cue) in ("at", "chez")
    has_object = reading.has(name.stop, Tag.OWN) or reading.key(name.stop) in ("a", "an", "the")
    if reading.joined[name.stop] and has_object:
        return False
    if any(word.tier < Tier.CORE or Tag.BANK in word.tags for word in words):
        return True
    # Core words alone have to fill the party's slot exactly: "paid to one stop on".
    is_infinitive = (
        reading.has(cue, Tag.TO) and not reading.has_any(cue - 1, MONEY_VERBS) and len(words) == 1
    )
    is_closed = reading.has_any(name.stop, PREPOSITIONS | {Tag.NEAR}) and reading.joined[name.stop]
    return is_closed and not is_infinitive and not any(word.tags & _OF_A_SERVICE for word in words)
