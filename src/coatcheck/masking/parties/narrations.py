"""Narrations: the free text of a payment, as in `UPI/1234/NAME/note` or `Desc: NAME`."""

import re

from coatcheck.masking.lexicon.entries import Tag, Tier
from coatcheck.masking.parties.reading import CLAIMED, Reading

_AFTER_LABEL = re.compile(r"\.? ?[:=-]")
_AFTER_RAIL = re.compile(r"[-/*_>]")
_END = re.compile(r"\n|[.;!?] |\.$|\||[,)] ")
_NEXT_FIELD = frozenset({Tag.BALANCE, Tag.LIMIT, Tag.PHONE})


def mark_narrations(reading: Reading) -> None:
    is_inside = False
    for index, word in enumerate(reading.words):
        is_inside = is_inside and not _ends_before(reading, index)
        if is_inside:
            reading.narrated.add(index)
        gap = reading.gaps[index + 1]
        if Tag.RAIL in word.tags and word.is_loud and _AFTER_RAIL.match(gap):
            is_inside = True
        elif Tag.NARRATION in word.tags and _AFTER_LABEL.match(gap):
            # "Ref: 1234" has had its value.
            is_inside = is_inside or not (Tag.REFERENCE in word.tags and CLAIMED in gap)


def _ends_before(reading: Reading, index: int) -> bool:
    word, gap = reading.words[index], reading.gaps[index]
    if _END.search(gap) and not reading.is_joined(index):
        return True
    if gap.endswith((" ", ".")) and (word.tags & _NEXT_FIELD or gap.endswith(" -")):
        return word.tier is Tier.FRAME
    # The template's own small words resume after a narration in capitals.
    resumes = gap.endswith(" ") and not word.is_loud and word.tier is Tier.FRAME
    return resumes and (CLAIMED in gap or reading.words[index - 1].is_loud) and ":" not in gap
