"""Whether a message is about money that came in or went out."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Final, Literal

from coatcheck.masking.lexicon.entries import MONEY_VERBS, Tag
from coatcheck.masking.parties.reading import CLAIMED, Reading

Direction = Literal["in", "out"]

_PLUS_SIGN = re.compile(rf"\+ ?{CLAIMED}")
_SENTENCE_END = re.compile(r"[.!?] $")
_IN_SMALL_PRINT: Final = frozenset({"cashback", "earn", "receive", "refund", "reversal"})
_REFUNDS: Final = ("refund", "revers")
_ALSO_ADJECTIVES: Final = frozenset({"credit", "debit", "cr", "dr"})
_DESCRIBED: Final = frozenset({Tag.CARD, Tag.LIMIT, Tag.BALANCE})
_THE_READER: Final = frozenset({"you", "вам", "vous", "te"})


def direction_of(reading: Reading, names: Sequence[range]) -> Direction | None:
    """By the first word that says, since a second tends to speak of the other side."""
    in_a_name = {index for name in names for index in name}
    verbs = [
        index
        for index, word in enumerate(reading.words)
        if not word.tags.isdisjoint(MONEY_VERBS) and index not in in_a_name
    ]
    opening = _in_first_sentence(reading, verbs)
    if any(reading.key(index).startswith(_REFUNDS) for index in opening):
        return "in"
    # Later sentences advertise cashback and explain refunds.
    verbs = opening + [i for i in verbs[len(opening) :] if reading.key(i) not in _IN_SMALL_PRINT]
    if direction := next(filter(None, (_said_by(reading, index) for index in verbs)), None):
        return direction
    return "in" if any(_PLUS_SIGN.search(gap) for gap in reading.gaps[:3]) else None


def _in_first_sentence(reading: Reading, verbs: list[int]) -> list[int]:
    for count, (verb, following) in enumerate(pairwise(verbs), start=1):
        if any(_SENTENCE_END.search(gap) for gap in reading.gaps[verb + 1 : following + 1]):
            return verbs[:count]
    return verbs


def _said_by(reading: Reading, verb: int) -> Direction | None:
    key, following = reading.key(verb), (reading.key(verb + 1), reading.key(verb + 2))
    if key in _ALSO_ADJECTIVES and _describes_a_card(reading, verb):
        return None
    if reading.has(verb, Tag.IN):
        return "out" if key == "received" and "by" in following else "in"
    if reading.has(verb, Tag.OUT):
        return "out"
    reaches_the_reader = (
        following[0] in _THE_READER
        or following in (("to", "you"), ("to", "your"), ("into", "your"))
        or (key == "paid" and following[0] == "in" and reading.precedes_value(verb + 1))
    )
    return "in" if reaches_the_reader else None


def _describes_a_card(reading: Reading, verb: int) -> bool:
    """As in "credit card", "Cr.limit" and "available credit"."""
    is_next = CLAIMED not in reading.gaps[verb + 1] and reading.has_any(verb + 1, _DESCRIBED)
    return is_next or reading.has(verb - 1, Tag.BALANCE)
