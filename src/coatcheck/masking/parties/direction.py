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
    said = {i for i, word in enumerate(reading.words) if not MONEY_VERBS.isdisjoint(word.tags)}
    verbs = sorted(said.difference(*names))
    opening = _in_first_sentence(reading, verbs)
    for index in opening:
        if reading.words[index].key.startswith(_REFUNDS):
            return "in"
    for index in verbs:
        # Later sentences advertise cashback and explain refunds.
        is_small_print = index > opening[-1] and reading.words[index].key in _IN_SMALL_PRINT
        if not is_small_print and (direction := _said_by(reading, index)):
            return direction
    return "in" if any(map(_PLUS_SIGN.search, reading.gaps[:3])) else None


def _in_first_sentence(reading: Reading, verbs: list[int]) -> list[int]:
    for count, (verb, following) in enumerate(pairwise(verbs), start=1):
        if any(map(_SENTENCE_END.search, reading.gaps[verb + 1 : following + 1])):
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
