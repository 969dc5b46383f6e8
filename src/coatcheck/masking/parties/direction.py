"""Whether a message is about money that came in or went out."""

import re
from collections.abc import Sequence
from typing import Literal

from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.entries import Tag
from coatcheck.masking.parties.reading import CLAIMED, Reading

Direction = Literal["in", "out"]

_PLUS_SIGN = re.compile(rf"\+ ?{CLAIMED}")
_REFUNDS = ("refund", "revers")


def direction_of(reading: Reading) -> Direction | None:
    """By the first word that says, since a second tends to speak of the other side."""
    words = reading.words
    if any(word.key.startswith(_REFUNDS) for word in words[:24]):
        return "in"
    for index, word in enumerate(words):
        following = words[index + 1 : index + 4]
        if (
            _names_a_card(following)
            and word.key.startswith(("cred", "debit"))
            and len(word.key) < 8
            and not word.key.endswith("ed")
        ):
            continue
        if Tag.IN in word.tags:
            return (
                "out"
                if [w.key for w in following[:1]] == ["by"] and word.key == "received"
                else "in"
            )
        if Tag.OUT in word.tags:
            return "out"
        if Tag.MOVE in word.tags and _reaches_the_reader(following):
            return "in"
    return "in" if any(_PLUS_SIGN.search(gap) for gap in reading.gaps[:3]) else None


def _names_a_card(following: Sequence[Word]) -> bool:
    return any(Tag.CARD in word.tags or Tag.LIMIT in word.tags for word in following[:1])


def _reaches_the_reader(following: Sequence[Word]) -> bool:
    keys = [word.key for word in following]
    return keys[:1] == ["you"] or keys[:2] in (["to", "you"], ["to", "your"], ["into", "your"])
