"""Narrations: the free text of a payment, as in `UPI/1234/NAME/note` or `Desc: NAME`."""

import re
from typing import Final

from coatcheck.masking.lexicon.entries import Tag, Tier
from coatcheck.masking.parties.reading import CLAIMED, Reading

_AFTER_LABEL = re.compile(r"\.? ?[:=-]")
_FIELD_SEPARATORS: Final = ("-", "/", "*", "_", ">")
_END = re.compile(r"\n|[.;!?] |\.$|\||[,)] ")
_OPENERS: Final = frozenset({Tag.RAIL, Tag.NARRATION})
_NEXT_FIELD: Final = frozenset({Tag.BALANCE, Tag.LIMIT, Tag.PHONE})


def find_narrations(reading: Reading) -> set[int]:
    """The words inside narrations. There a hyphen parts fields, so it no longer joins words."""
    narrated: set[int] = set()
    is_inside = False
    for index, word in enumerate(reading.words):
        if is_inside and not _ends_before(reading, index):
            narrated.add(index)
            reading.joined[index] &= reading.gaps[index] not in _FIELD_SEPARATORS
        else:
            may_open = word.key == "for" or not _OPENERS.isdisjoint(word.tags)
            is_inside = may_open and _opens(reading, index)
    return narrated


def _opens(reading: Reading, index: int) -> bool:
    word, gap = reading.words[index], reading.gaps[index + 1]
    if gap == " " or (not word.is_loud and word.key.isascii() and ":" not in gap):
        return False
    if Tag.RAIL in word.tags and gap.startswith(_FIELD_SEPARATORS):
        return True
    is_label = Tag.NARRATION in word.tags or (word.key == "for" and word.is_loud)
    if is_label and _AFTER_LABEL.match(gap):
        # "Ref: 1234" has had its value.
        return not (Tag.REFERENCE in word.tags and CLAIMED in gap)
    return False


def _ends_before(reading: Reading, index: int) -> bool:
    word, gap = reading.words[index], reading.gaps[index]
    if _END.search(gap) and not reading.joined[index]:
        return True
    if Tag.BANK in word.tags and gap.endswith((" -", ".-", " - ")):
        return True
    if word.tier is not Tier.FRAME or not gap.endswith((" ", ".")):
        return False
    # The template resumes with its next label, or with a small word after capitals.
    follows_capitals = CLAIMED in gap or reading.words[index - 1].is_loud
    return not word.tags.isdisjoint(_NEXT_FIELD) or (
        not word.is_loud and follows_capitals and ":" not in gap
    )
