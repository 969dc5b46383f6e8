"""Names that only their place gives away: a line of their own, or the subject of "paid"."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.entries import MONEY_VERBS, POSTPOSITIONS, Tier
from coatcheck.masking.parties.reading import CLAIMED, LONGEST_NAME, NO_WORDS, Reading

_FIELD_BREAK = re.compile(r"""[\n|•·>*/;"«»“”()\[\]]|, | [-–—] """)
_AFTER_A_SUBJECT: Final = MONEY_VERBS | POSTPOSITIONS


def name_fields(reading: Reading) -> Iterator[range]:
    """A field is a stretch of words between punctuation and values."""
    start, is_all_frame = 0, True
    for stop, word in enumerate(reading.words, start=1):
        is_all_frame = is_all_frame and word.tier is Tier.FRAME
        if not reading.joined[stop]:
            if not is_all_frame:
                field = range(start, stop)
                yield field if _is_name_alone(reading, field) else _subject_of(reading, field)
            start, is_all_frame = stop, True


def _is_name_alone(reading: Reading, field: range) -> bool:
    """A field that says nothing about the payment names its party."""
    if len(field) > LONGEST_NAME or not _says_nothing(reading, field):
        return False
    words = reading.words[field.start : field.stop]
    before, after = reading.gaps[field.start], reading.gaps[field.stop]
    opens = bool(_FIELD_BREAK.search(before.rpartition(CLAIMED)[2]))
    closes = bool(_FIELD_BREAK.search(after.partition(CLAIMED)[0]))
    if any(word.tier is Tier.EVERYDAY for word in words):
        is_first = field.start == 0 and closes
        return (opens or closes or len(words) > 1) and (opens or CLAIMED in before or is_first)
    is_inner = field.start > 0 and field.stop < len(reading.words)
    is_label = after.startswith(":") or any(word.key == "bank" for word in words)
    return opens and closes and is_inner and words[0].is_loud and not is_label


def _says_nothing(reading: Reading, field: range) -> bool:
    words = []
    for word in reading.words[field.start : field.stop]:
        if len(word.key) > 1:
            if word.tier is Tier.FRAME and word.key not in ("the", "and", "of"):
                return False
            words.append(word)
    return bool(words) and words[-1].tier is not Tier.FRAME and words[0].key not in ("and", "of")


def _subject_of(reading: Reading, field: range) -> range:
    """As in "; green table credited". With capitals, other rules have found it already."""
    words = reading.words
    stop = field.start
    while stop < field.stop and not words[stop].is_loud and words[stop].tier < Tier.FRAME:
        stop += 1
    if stop == field.start:
        return NO_WORDS
    verb = stop + (reading.key(stop) in ("has", "te", "vous"))
    is_subject = (
        verb < field.stop
        and CLAIMED not in reading.gaps[field.start][-2:]
        and reading.has_any(verb, _AFTER_A_SUBJECT)
        and any(word.tier is Tier.EVERYDAY for word in words[field.start : stop])
    )
    return range(field.start, stop) if is_subject else NO_WORDS
