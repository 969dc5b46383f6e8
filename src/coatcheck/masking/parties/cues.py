"""The words after "to", "at" or "Payee:" are a name, however ordinary each of them is."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.entries import PARTY_LABELS, POSTPOSITIONS, PREPOSITIONS, Tag, Tier
from coatcheck.masking.parties.loud_names import loud_name
from coatcheck.masking.parties.quiet_names import OF_A_SERVICE, name_before, quiet_name
from coatcheck.masking.parties.reading import NO_WORDS, Reading

# What may stand between a cue and its name: `to:`, `at "`, `at 7-`.
AFTER_CUE: Final = re.compile(r"""[ :-]{1,3}["'«“(]?(?:\d{1,4}[ -]?)?|:\n""")

_CUES: Final = PARTY_LABELS | PREPOSITIONS | {Tag.GREETING, Tag.NEAR}
_POINTS_TO_A_NAME: Final = _CUES | POSTPOSITIONS | {Tag.TITLE}


def cued_words(reading: Reading) -> Iterator[int]:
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


def _first_word_after(reading: Reading, cue: int) -> int | None:
    """Where a name would begin, if this word is a cue here."""
    first = cue + 1
    if reading.key(first) == "name" and reading.gaps[first + 1].lstrip().startswith(":"):
        first += 1
    gap = reading.gaps[first]
    if not (gap == " " or AFTER_CUE.fullmatch(gap)) or not reading.key(first):
        return None
    is_cue = reading.key(cue - 1) != "due" and (reading.is_bank_message or reading.is_anchored(cue))
    return first if is_cue else None


def _name_after(reading: Reading, index: int, first: int) -> range:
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


def _is_given_name(reading: Reading, name: range) -> bool:
    """As in "Dear Bill", but not in "Dear Valued Customer" or "at Restaurants"."""
    if len(name) != 1 or reading.joins_loudly(name.stop):
        return False
    return reading.words[name.start].tags.isdisjoint({Tag.BANK, Tag.CATEGORY})


def _is_shop_name(reading: Reading, name: range) -> bool:
    """As in "for Best Choice" and "by Bill on", but not in "by Net Banking" or "for Renewal"."""
    words = reading.words[name.start : name.stop]
    if not words or reading.joins_loudly(name.stop):
        return False
    if any(word.tags & OF_A_SERVICE or word.key in ("bank", "banking") for word in words):
        return False
    if words[0].tier is Tier.FRAME and words[-1].tier is Tier.FRAME:
        return False
    return len(words) > 1 or reading.key(name.start - 1) in ("by", "with")
