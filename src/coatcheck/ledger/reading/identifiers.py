"""The reference and the accounts that a message names."""

from typing import Final

import regex

from coatcheck.ledger.reading.facts import Direction, Instrument
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.lexicon.cues import Cue

_LAST_DIGITS = regex.compile(r"(?r)\d(?:[ -]?\d){0,3}")
_BRANCH_CODE = regex.compile(r"[A-Z]{4}0\w{6}")
# Without a label, a shorter code is as likely a till's or a terminal's.
_SHORTEST_UNLABELLED: Final = 9
_FAR_SIDES: Final = {"out": Cue.DESTINATION, "own": Cue.DESTINATION, "in": Cue.SOURCE}


def reference_of(message: CuedText) -> str | None:
    """What names this one payment. A mandate's or a meter's number would join several."""
    places = [
        place
        for place in message.places("refid")
        if not message.follows(place, Cue.NOT_REFERENCE, 2)
        and not _BRANCH_CODE.fullmatch(message.value_at(place))
    ]
    labelled = (p for p in places if p == 0 or message.follows(p, Cue.REFERENCE, 3))
    unlabelled = (p for p in places if len(message.value_at(p)) >= _SHORTEST_UNLABELLED)
    return next((message.value_at(place) for place in (*labelled, *unlabelled)), None)


def accounts_of(
    message: CuedText, direction: Direction | None
) -> tuple[str | None, Instrument | None, str | None]:
    """The last digits of the owner's account or card, which it is, and those of the other end."""
    named = {
        place: digits
        for place in message.places("account", "card")
        if (digits := _last_digits(message.value_at(place)))
    }
    far = [place for place in named if _is_far(message, place, direction)]
    near = [place for place in named if place not in far]
    if direction == "own" and not near:
        near, far = far, []
    if not near:
        return None, _instrument(message, None), named[far[0]] if far else None
    # A card and the account behind it are both the owner's; a second account is not.
    kind = message.tokens[near[0]].key
    far += [place for place in near if direction == "own" or message.tokens[place].key == kind]
    own = named[near[0]]
    other = next((named[place] for place in far if direction and named[place] != own), None)
    return own, _instrument(message, kind), other


def _instrument(message: CuedText, slot: str | None) -> Instrument | None:
    if slot == "<account>":
        return "account"
    if message.has(Cue.DEBIT_CARD):
        return "debit card"
    # Without its number, the card may be one that an account pays off.
    if message.has(Cue.CREDIT_CARD) and (slot or not message.has(Cue.CARD_BILL)):
        return "credit card"
    return "card" if slot else None


def _is_far(message: CuedText, place: int, direction: Direction | None) -> bool:
    if direction is None or (direction != "own" and message.follows(place, Cue.OWNERS, 4)):
        return False
    if message.follows(place, Cue.OTHER_ACCOUNT, 4):
        return True
    far_side = _FAR_SIDES[direction]
    near_side = Cue.DESTINATION if far_side is Cue.SOURCE else Cue.SOURCE
    if message.follows(place, near_side, 2) and not message.follows(place, far_side, 2):
        return False  # "to Oak Cafe from a/c 12"
    if (
        direction == "out"
        and message.has(Cue.BILL)
        and message.holds("balance")
        and _is_whole(message, place)
    ):
        return True  # The number by which a biller knows the owner.
    # A purchase is charged "to" the owner's card.
    is_charged = direction != "own" and message.tokens[place].key == "<card>"
    return not is_charged and message.follows(place, far_side, 5)


def _is_whole(message: CuedText, place: int) -> bool:
    number = message.value_at(place)
    return number.isdigit() and len(number) > 4 and not message.follows(place, Cue.FROM_OWNER, 3)


def _last_digits(number: str) -> str | None:
    digits = _LAST_DIGITS.search(normalise(number).text)
    return "".join(filter(str.isdigit, digits[0])) if digits else None
