"""The words after "to", "at" or "Payee:" are a name, however ordinary each of them is."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.vocabulary import (
    INSTRUMENTS,
    MONEY_VERBS,
    PARTY_LABELS,
    POSTPOSITIONS,
    PREPOSITIONS,
    Tag,
    Tier,
)
from coatcheck.masking.parties.reading import (
    ARTICLES,
    CLAIMED,
    LONGEST_NAME,
    NO_WORDS,
    FreeWords,
    leaves_capitals,
    shape,
)

_TAIL = re.compile(r"[ (]{1,2}(?:[Xx*.•]|\d{3,6}\b)")


def loud_name(reading: FreeWords, first: int, *, is_place: bool, is_cue_loud: bool) -> range:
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


def _end_of_capitals(reading: FreeWords, first: int) -> int:
    stop = first + 1
    while stop - first < LONGEST_NAME and reading.joins_loudly(stop):
        if leaves_capitals(*reading.words[stop - 1 : stop + 1]) or reading.labels_a_date(stop):
            break
        stop += 1
    return stop


def _is_own_account(reading: FreeWords, name: range, is_place: bool) -> bool:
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


def _is_closed(reading: FreeWords, name: range) -> bool:
    """Whether the capitals end where a name would: at a small word or at punctuation."""
    words = reading.words[name.start : name.stop]
    if len({shape(word) for word in words if len(word.key) > 1}) > 1:
        return False
    after = reading.gaps[name.stop]
    if after == " ":
        return reading.has(name.stop, Tag.GRAMMAR) and not reading.has(name.stop, Tag.OWN)
    return not (after.startswith(":") or reading.precedes_value(name[-1]))


def _before_template(reading: FreeWords, name: range) -> range:
    """Where capitals run on, nothing but the template's own words shows where it resumes."""
    for index in name:
        is_frame = reading.words[index].tier is Tier.FRAME
        if is_frame and not (index == name.start and _may_open_a_name(reading, index)):
            return range(name.start, index)
    return name


def _may_open_a_name(reading: FreeWords, index: int) -> bool:
    """As in "THE CORNER" and "MERCHANT SERVICES"."""
    is_label = reading.has_any(index, PARTY_LABELS) and reading.gaps[index + 1] == " "
    return reading.key(index) in ARTICLES or (is_label and reading.words[index].text.isupper())


# A phrase with one of these words speaks of the bank's own business.
OF_A_SERVICE: Final = INSTRUMENTS | MONEY_VERBS | {Tag.BANK, Tag.RAIL, Tag.FEE}


def quiet_name(reading: FreeWords, cue: int, first: int) -> range:
    """It has to follow a payment or a label, and to end before the template resumes."""
    is_paid = reading.is_anchored(cue) and reading.has_any(cue, PREPOSITIONS)
    start = first + (reading.key(first) in ARTICLES and is_paid and reading.is_bank_message)
    stop = _end_of_quiet_words(reading, first, start)
    if stop == start or _describes_an_account(reading, cue, range(start, stop)):
        return NO_WORDS
    if ":" in reading.gaps[first] and reading.key(cue) != "paid":
        return range(first, stop)
    if reading.words[start].tier is Tier.UNKNOWN:
        is_whole = reading.is_bank_message and reading.is_understood
        return range(first, stop if is_whole else start + 1)
    is_placed = is_paid or reading.key(cue) in ("at", "paid")
    is_name = is_placed and _reads_as_name(reading, cue, range(start, stop))
    return range(first, stop) if is_name else NO_WORDS


def name_before(reading: FreeWords, cue: int) -> range:
    """Hindi puts "to" and "from" after the name, which an amount or a word for paying is near."""
    words, start = reading.words, cue
    while cue - start < LONGEST_NAME and reading.joined[start]:
        if words[start - 1].tier is Tier.FRAME:
            break
        start -= 1
    is_near_a_value = CLAIMED in reading.gaps[start] or CLAIMED in reading.gaps[cue + 1]
    is_paid = is_near_a_value or any(reading.has_any(cue + step, MONEY_VERBS) for step in (1, 2))
    is_name = any(word.tier is Tier.EVERYDAY for word in words[start:cue])
    return range(start, cue) if is_paid and is_name else NO_WORDS


def _describes_an_account(reading: FreeWords, cue: int, name: range) -> bool:
    """As in "to joint account". After "at" comes a shop, whatever the sentence goes on to say."""
    is_shop = reading.has(cue, Tag.AT) and reading.words[name.start].tier < Tier.CORE
    is_before_account = reading.joined[name.stop] and reading.has_any(name.stop, INSTRUMENTS)
    return is_before_account and not (is_shop and reading.is_bank_message)


def _end_of_quiet_words(reading: FreeWords, first: int, start: int) -> int:
    words, stop = reading.words, start
    for index in range(start, min(len(words), start + LONGEST_NAME)):
        if words[index].is_loud or (index > first and not reading.joined[index]):
            break
        if words[index].tier < Tier.FRAME:
            stop = index + 1
        elif not (index == stop > start and words[index].key == "and" and reading.is_bank_message):
            break
    return stop


def _reads_as_name(reading: FreeWords, cue: int, name: range) -> bool:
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
    return not any(word.tags & OF_A_SERVICE for word in words) and _fills_slot(reading, cue, name)


def _fills_slot(reading: FreeWords, cue: int, name: range) -> bool:
    """As in "paid to save more on", but not in "call us to apply for"."""
    follows_payment = reading.has_any(cue - 1, MONEY_VERBS)
    is_infinitive = reading.has(cue, Tag.TO) and len(name) == 1 and not follows_payment
    is_closed = reading.joined[name.stop] and reading.has_any(name.stop, PREPOSITIONS | {Tag.NEAR})
    return is_closed and not is_infinitive


# What may stand between a cue and its name: `to:`, `at "`, `at 7-`.
AFTER_CUE: Final = re.compile(r"""[ :-]{1,3}["'«“(]?(?:\d{1,4}[ -]?)?|:\n""")

_CUES: Final = PARTY_LABELS | PREPOSITIONS | {Tag.GREETING, Tag.NEAR}
_POINTS_TO_A_NAME: Final = _CUES | POSTPOSITIONS | {Tag.TITLE}


def cued_words(reading: FreeWords) -> Iterator[int]:
    if reading.is_bank_message and "@" in "".join(reading.gaps):
        for index, gap in enumerate(reading.gaps[:-1]):
            if gap.endswith(("@", "@ ")):
                yield from loud_name(reading, index, is_place=True, is_cue_loud=False)
    for index, word in enumerate(reading.words):
        if _POINTS_TO_A_NAME.isdisjoint(word.tags):
            continue
        if reading.is_bank_message and not word.tags.isdisjoint(POSTPOSITIONS):
            yield from name_before(reading, index)
        if Tag.TITLE in word.tags:
            # DR is a debit more often than a doctor.
            if word.is_loud and Tag.RAIL not in word.tags and reading.joins_loudly(index + 1):
                yield from (index, index + 1)
        elif not word.tags.isdisjoint(_CUES) and (first := _first_word_after(reading, index)):
            yield from _name_after(reading, index, first)


def _first_word_after(reading: FreeWords, cue: int) -> int | None:
    """Where a name would begin, if this word is a cue here."""
    first = cue + 1
    if reading.key(first) == "name" and reading.gaps[first + 1].lstrip().startswith(":"):
        first += 1
    gap = reading.gaps[first]
    if not (gap == " " or AFTER_CUE.fullmatch(gap)) or not reading.key(first):
        return None
    is_cue = reading.key(cue - 1) != "due" and (reading.is_bank_message or reading.is_anchored(cue))
    return first if is_cue else None


def _name_after(reading: FreeWords, index: int, first: int) -> range:
    cue = reading.words[index]
    is_weak = cue.tags & _CUES == {Tag.NEAR}
    if not reading.words[first].is_loud:
        return NO_WORDS if is_weak else quiet_name(reading, index, first)
    name = loud_name(reading, first, is_place=Tag.AT in cue.tags, is_cue_loud=cue.is_loud)
    if is_weak:
        is_name = reading.is_bank_message and _is_shop_name(reading, name)
    elif Tag.GREETING in cue.tags or not reading.is_bank_message:
        is_name = _is_given_name(reading, name)
    else:
        is_name = True
    return name if is_name else NO_WORDS


def _is_given_name(reading: FreeWords, name: range) -> bool:
    """As in "Dear Bill", but not in "Dear Valued Customer" or "at Restaurants"."""
    if len(name) != 1 or reading.joins_loudly(name.stop):
        return False
    return reading.words[name.start].tags.isdisjoint({Tag.BANK, Tag.CATEGORY})


def _is_shop_name(reading: FreeWords, name: range) -> bool:
    """As in "for Best Choice" and "by Bill on", but not in "by Net Banking" or "for Renewal"."""
    words = reading.words[name.start : name.stop]
    if not words or reading.joins_loudly(name.stop):
        return False
    if any(word.tags & OF_A_SERVICE or word.key in ("bank", "banking") for word in words):
        return False
    if words[0].tier is Tier.FRAME and words[-1].tier is Tier.FRAME:
        return False
    return len(words) > 1 or reading.key(name.start - 1) in ("by", "with")
