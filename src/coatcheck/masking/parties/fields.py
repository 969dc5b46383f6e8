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
    start = 0
    for stop in range(1, len(reading.words) + 1):
        if not reading.joined[stop]:
            field = range(start, stop)
            yield field if _is_name_alone(reading, field) else _subject_of(reading, field)
            start = stop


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
    words = [word for word in reading.words[field.start : field.stop] if len(word.key) > 1]
    frames = [word for word in words if word.tier is Tier.FRAME]
    if len(frames) == len(words) or words[-1] in frames or words[0].key in ("and", "of"):
        return False
    return all(word.key in ("the", "and", "of") for word in frames)


def _subject_of(reading: Reading, field: range) -> range:
    """As in "; green table credited". With capitals, other rules have found it already."""
    words = reading.words
    stop = field.start
    while stop < field.stop and not words[stop].is_loud and words[stop].tier < Tier.FRAME:
        stop += 1
    verb = stop + (reading.key(stop) in ("has", "te", "vous"))
    is_subject = (
        field.start < stop <= verb < field.stop
        and CLAIMED not in reading.gaps[field.start][-2:]
        and reading.has_any(verb, _AFTER_A_SUBJECT)
        and any(word.tier is Tier.EVERYDAY for word in words[field.start : stop])
    )
    return range(field.start, stop) if is_subject else NO_WORDS
