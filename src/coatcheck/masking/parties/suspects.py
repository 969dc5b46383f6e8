"""Which words may be part of a name, by their tier, their case and where they stand."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.entries import MONEY_VERBS, Tag, Tier
from coatcheck.masking.parties.reading import CLAIMED, Reading

_FIELD_BREAK = re.compile(r"""[\n|•·>*/;"«»“”()\[\]]|, | [-–—] """)
_AFTER_AN_IMPERATIVE: Final = frozenset({"a", "an", "the", "up", "now", "more", "to", "for"})
_INSIDE_A_NAME: Final = frozenset({"the", "and", "of"})
_LONGEST_FIELD: Final = 6


def find_suspects(reading: Reading, narrated: set[int]) -> set[int]:
    suspects = set()
    for index, word in enumerate(reading.words):
        if reading.gaps[index] == "." and reading.is_domain_ending(index):
            suspects |= {index - 1, index}
        elif reading.gaps[index + 1].startswith("**") and _is_partly_hidden(reading, index):
            suspects.add(index)
        elif word.tier is Tier.FRAME or (len(word.key) == 1 and word.key.isascii()):
            continue
        elif (
            word.tier is Tier.UNKNOWN
            or (index in narrated and Tag.MONTH not in word.tags)
            or (word.is_loud and _stands_out(reading, index))
        ):
            suspects.add(index)
    if reading.is_bank_message:
        for field in _fields(reading):
            if _is_name_alone(reading, field):
                suspects.update(field)
    return suspects


def _is_partly_hidden(reading: Reading, index: int) -> bool:
    """As in "Be***", but not in Markdown's "**Total**"."""
    is_emphasis = not reading.gaps[index + 1].startswith("***") and any(
        gap.endswith(("**", "**\0")) and gap[:1] != "*"
        for gap in reading.gaps[max(index - 6, 0) : index + 1]
    )
    return reading.is_bank_message and not is_emphasis and len(reading.words[index].key) <= 4


def _stands_out(reading: Reading, index: int) -> bool:
    """Whether a known word's capital says that it is a name."""
    word = reading.words[index]
    if _pays_the_reader(reading, index):
        return Tag.BANK not in word.tags
    if word.tier is Tier.CORE or (Tag.CATEGORY in word.tags and reading.is_question):
        return False
    if word.text.isupper():
        return reading.is_bank_message or not reading.is_shouted
    if not reading.starts_sentence(index):
        return True
    if not reading.joined[index + 1] or reading.words[index + 1].is_loud:
        return reading.is_bank_message
    following = reading.words[index + 1]
    if reading.is_bank_message:
        is_verb = word.key.endswith(("ed", "ly")) and len(word.key) > 5
        return not (is_verb or Tag.OWN in following.tags or following.key in _AFTER_AN_IMPERATIVE)
    return bool(following.tags & MONEY_VERBS) and following.key.endswith(("ed", "sent", "paid"))


def _pays_the_reader(reading: Reading, index: int) -> bool:
    """As in "Will sent you" and "May has paid you"."""
    verb = index + 1 + (reading.key(index + 1) == "has")
    return (
        reading.key(verb) in ("sent", "paid")
        and reading.key(verb + 1) == "you"
        and reading.joined[index + 1]
    )


def _fields(reading: Reading) -> Iterator[range]:
    """The stretches of words between punctuation and values."""
    start = 0
    for index in range(1, len(reading.words) + 1):
        if not reading.joined[index]:
            yield range(start, index)
            start = index


def _is_name_alone(reading: Reading, field: range) -> bool:
    """A line or a field of its own that says nothing about the payment names its party."""
    words = reading.words[field.start : field.stop]
    for word in words:
        if word.tier is Tier.FRAME and word.key not in _INSIDE_A_NAME:
            return False
    if len(words) > _LONGEST_FIELD or all(w.tier is Tier.FRAME or len(w.key) == 1 for w in words):
        return False
    before, after = reading.gaps[field.start], reading.gaps[field.stop]
    opens = bool(_FIELD_BREAK.search(before.rpartition(CLAIMED)[2]))
    closes = bool(_FIELD_BREAK.search(after.partition(CLAIMED)[0]))
    if any(word.tier is Tier.EVERYDAY for word in words):
        is_first = field.start == 0 and closes
        return (opens or closes or len(words) > 1) and (opens or CLAIMED in before or is_first)
    is_inner = field.start > 0 and field.stop < len(reading.words)
    is_label = after.startswith(":") or any(word.key == "bank" for word in words)
    return opens and closes and is_inner and words[0].is_loud and not is_label
