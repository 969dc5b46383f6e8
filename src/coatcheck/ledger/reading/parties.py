"""Who was at the other end of a payment, and the accounts and the reference that it names."""

from collections.abc import Iterator
from typing import Final

import regex

from coatcheck.ledger.reading.facts import Direction, Instrument
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.cues.issuer import is_bank
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.lexicon.cues import Cue

# In tokens from the amount. Further off, a name is a signature and a phone number a helpline.
_NAME_REACH: Final = 16
_NUMBER_REACH: Final = 6
_JOINT = regex.compile(r" |\.(?=\p{Ll})")
_PADDING = regex.compile(r" {3,}")
# After a name in capitals, the template resumes: "JUMA SAID Total fee".
_LABELS_START = regex.compile(r"(?<=\p{Lu}{2}) \p{Lu}\p{Ll}+$")
_LABELS_REST = regex.compile(r" \p{Ll}")
_ACCOUNT_LABEL = regex.compile(
    r"(?i)(?: (?:bank|savings|debit|credit))* (?:a/c|acc?t?|account|card)\b[\w .:]{0,12}"
)
_LONGEST_INITIALS: Final = 5


def party_of(message: CuedText, direction: Direction, amount_place: int) -> str | None:
    """A name if there is one, or else a UPI id or a phone number. An ATM is only a place."""
    if direction == "own" or message.has(Cue.ATM):
        return None
    for place in _candidates(message, direction, amount_place):
        name = _whole_name(message, place)
        if not (_is_addressee(message, place, amount_place) or _is_issuer(message, name)):
            return name
    return None


def _candidates(message: CuedText, direction: Direction, amount_place: int) -> Iterator[int]:
    """The likeliest first."""
    expected, opposite = ("receiver", "sender") if direction == "out" else ("sender", "receiver")
    # Whom to give a code to is not whom the money went to.
    code = min((p for p in message.places("otp") if p > amount_place), default=len(message.tokens))
    yield from (place for place in message.introduced(expected) if place < code)
    yield from (p for p in _near(message.places(expected), amount_place, _NAME_REACH) if p < code)
    # Whom a credit went to is the owner, unless it is a shop that pays back.
    is_owner = direction == "in" and not message.has(Cue.REFUND, Cue.REWARD)
    for place in _near(message.places(opposite), amount_place, _NAME_REACH):
        if not (is_owner and message.follows(place, Cue.DESTINATION, 1)):
            yield place
    yield from _near(message.places("person"), amount_place, _NUMBER_REACH)
    yield from (p for p in message.places("upi") if not message.follows(p, Cue.NOT_REFERENCE, 2))
    yield from _near(message.places("phone"), amount_place, _NUMBER_REACH)
    terms = _near(message.places("term"), amount_place, _NAME_REACH)
    yield from (place for place in terms if message.follows(place, Cue.PARTY, 1))
    yield from (place for place in terms if place == amount_place + 1)


def _whole_name(message: CuedText, place: int) -> str:
    """With the unknown words that carry it on, but without the town that padding sets apart."""
    first = message.tokens[place].finding or message.tokens[place]
    end = first.end
    for token in message.tokens[place + 1 :]:
        if token.start < end:
            continue
        rest = token.finding
        joint = _JOINT.match(message.text, end)
        if not (rest and rest.kind == "term" and joint and joint.end() == rest.start):
            break
        end = rest.end
    name = _PADDING.split(message.text[first.start : end])[0]
    return _LABELS_START.sub("", name) if _LABELS_REST.match(message.text, end) else name


def _is_issuer(message: CuedText, name: str) -> bool:
    """As in "from Lotus Bank A/c XX12", and in the signature that repeats it."""
    if is_bank(name):
        return True
    is_initials = name.isupper() and len(name) <= _LONGEST_INITIALS
    if not (is_initials or name.casefold().endswith("bank")) or not (
        numbers := message.places("account", "card")
    ):
        return False
    owners = [p for p in numbers if not message.follows(p, Cue.DESTINATION, 5)] or numbers
    _, named, after = message.text[: message.tokens[owners[0]].start].rpartition(name)
    return bool(named) and _ACCOUNT_LABEL.fullmatch(after) is not None


def _near(places: list[int], amount_place: int, reach: int) -> list[int]:
    return [place for place in places if abs(place - amount_place) <= reach]


def _is_addressee(message: CuedText, place: int, amount_place: int) -> bool:
    """As in "Dear Asha" or "Asha, you paid"."""
    finding = message.tokens[place].finding
    is_called = finding is not None and message.text.startswith((",", "،", "!"), finding.end)
    is_first = not any(len(t.key) > 1 and t.key[0] != "<" for t in message.tokens[:place])
    is_opening = is_first and place < amount_place and not message.holds("upi", "phone")
    return message.follows(place, Cue.GREETING, 2) or (is_opening and is_called)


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
        if (digits := _last_digits(message.value_at(place))) and not _is_reference(message, place)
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


def _is_reference(message: CuedText, place: int) -> bool:
    """One long reference in ten passes a card's checksum."""
    is_whole = len(message.value_at(place)) > _SHORTEST_UNLABELLED
    return (
        is_whole and message.value_at(place).isdigit() and message.follows(place, Cue.REFERENCE, 2)
    )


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
