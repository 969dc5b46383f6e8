"""Who was at the other end, and the accounts and the reference that the message names."""

from typing import Final

import regex

from coatcheck.masking.detection.normalise import normalise
from coatcheck.retrieval.ledger.reading.banks import is_bank
from coatcheck.retrieval.ledger.reading.cues import Cue
from coatcheck.retrieval.ledger.reading.facts import Direction
from coatcheck.retrieval.ledger.reading.message import Message

_LAST_DIGITS = regex.compile(r"(?r)\d(?:[ -]?\d){0,3}")
# A phone number further than this from the amount is a helpline.
_PHONE_REACH: Final = 6


def party_of(message: Message, direction: Direction, amount_place: int) -> str | None:
    """A name if there is one, or else a UPI id or a phone number."""
    if direction == "own":
        return None
    expected, opposite = ("receiver", "sender") if direction == "out" else ("sender", "receiver")
    phones = [p for p in message.places("phone") if abs(p - amount_place) <= _PHONE_REACH]
    # The other end of a credit is never its receiver, unless a shop is paying back.
    others = message.places(opposite) if direction == "out" or message.has(Cue.REFUND) else []
    for place in (
        *message.places(expected),
        *others,
        *message.places("person"),
        *message.places("upi"),
        *phones,
    ):
        name = message.value_at(place)
        if not message.follows(place, Cue.GREETING, 2) and not is_bank(name):
            return name
    return None


def reference_of(message: Message) -> str | None:
    places = message.places("refid")
    labelled = [place for place in places if message.follows(place, Cue.REFERENCE, 3)]
    return message.value_at((labelled or places)[0]) if places else None


def accounts_of(message: Message, direction: Direction | None) -> tuple[str | None, str | None]:
    """The last digits of the owner's account or card, and of the one at the other end."""
    far_side = {"out": Cue.DESTINATION, "own": Cue.DESTINATION, "in": Cue.SOURCE}.get(
        direction or ""
    )
    near: list[str] = []
    far: list[str] = []
    kinds = set()
    for place in message.places("account", "card"):
        if digits := _last_digits(message.value_at(place)):
            is_far = message.follows(place, Cue.OTHER_ACCOUNT, 4) or (
                far_side is not None
                and message.tokens[place].key == "<account>"
                and message.follows(place, far_side, 4)
            )
            (far if is_far else near).append(digits)
            kinds.add(message.tokens[place].key)
    if direction == "own" and not near:
        near, far = far, []
    # A card and the account behind it are both the owner's.
    if direction == "own" or len(kinds) == 1:
        far += near[1:]
    own = near[0] if near else None
    return own, next((digits for digits in far if digits != own), None)


def _last_digits(number: str) -> str | None:
    digits = _LAST_DIGITS.search(normalise(number).text)
    return "".join(filter(str.isdigit, digits[0])) if digits else None
