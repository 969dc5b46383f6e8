"""Which way the money went."""

from collections.abc import Sequence
from typing import Final

from coatcheck.ledger.reading.facts import Direction
from coatcheck.ledger.reading.own import is_own
from coatcheck.ledger.reading.sums import Sum
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.cues import Cue, Hit
from coatcheck.masking.lexicon.tokens import AMOUNT

_WAYS: Final[dict[Cue, Direction]] = {
    Cue.WENT_OUT: "out",
    Cue.OUTGOING: "out",
    Cue.FROM_OWNER: "out",
    Cue.CAME_IN: "in",
    Cue.INCOMING: "in",
    Cue.TO_OWNER: "in",
}


def direction_of(message: CuedText, verbs: Sequence[Hit], moved: Sum) -> Direction | None:
    """None if the message does not tell."""
    if is_refund(message, verbs, moved):
        return "in"
    way = _way(message, verbs, moved)
    if is_own(message, way, moved):
        return "own"
    return "out" if way == "in" and _is_billers_receipt(message, moved) else way


def is_refund(message: CuedText, verbs: Sequence[Hit], moved: Sum) -> bool:
    """Not so for a debit that undoes a credit, or a receipt that only mentions refunds."""
    refunds = message.hits(Cue.REFUND)
    if not refunds or message.has(Cue.NOT_REFUND):
        return False
    if any(verb.label is Cue.CAME_IN for verb in verbs):
        return True
    if verbs and verbs[0].first < refunds[0].first:
        return verbs[0].label is Cue.MOVED and moved.sign >= 0
    # After the amount, it is the payer's remark on a debit, or a promise.
    is_later = message.sentence_of(refunds[0].first) > message.sentence_of(moved.place)
    return moved.sign >= 0 and not (is_later and message.has(Cue.OUTGOING, Cue.FUTURE))


def _way(message: CuedText, verbs: Sequence[Hit], moved: Sum) -> Direction | None:
    """From the surest sign to the faintest."""
    sentence = message.sentence_of(moved.place)
    if verbs and moved.sign >= 0 and _is_paid_by_other(message, verbs[0]):
        return "in"
    directed = [verb for verb in verbs if verb.label in _WAYS]
    if along := [verb for verb in directed if message.sentence_of(verb.first) == sentence]:
        return _WAYS[along[0].label]
    if moved.sign:
        return "in" if moved.sign > 0 else "out"
    nouns = message.hits(Cue.OUTGOING, Cue.INCOMING)
    sides = message.hits(Cue.FROM_OWNER, Cue.TO_OWNER)
    if verbs and sides:
        # A noun after "transferred from your account" is only the payer's remark.
        nouns = [noun for noun in nouns if noun.first < verbs[0].first]
    # In a later sentence, "Rs 90 in your account" says what is left.
    sides = [
        side
        for side in sides
        if message.sentence_of(side.first) <= sentence
        or message.tokens[side.first - 1].key != AMOUNT
    ]
    # In "from a/c 12 to your a/c 34", only one of the two is the owner's.
    yours = {hit.first for hit in message.hits(Cue.YOU)}
    sides.sort(key=lambda side: side.first + 1 not in yours)
    if signs := directed or nouns or sides:
        return _WAYS[signs[0].label]
    return _way_by_parties(message, moved, is_transfer=bool(verbs) or message.has(Cue.TRANSFER))


def _is_paid_by_other(message: CuedText, verb: Hit) -> bool:
    """What is "sent" comes in if it went to the reader, has another sender, or is income."""
    if not any(hit.places == verb.places for hit in message.hits(Cue.HANDED)):
        return False
    if message.has(Cue.FROM_OWNER, Cue.BY_CARD):
        return False
    sentence = message.sentence_of(verb.first)
    sides = (
        hit for hit in message.hits(Cue.TO_OWNER) if message.sentence_of(hit.first) == sentence
    )
    if any(_is_yours(message, side) for side in sides):
        return True
    if message.introduced("receiver"):
        return False
    if message.follows_name(verb.first):
        return verb.last + 1 in message.places("amount")
    subjects = (hit for hit in message.hits(Cue.EARNINGS) if hit.first < verb.first)
    return (
        message.has(Cue.INCOMING)
        and not message.has(Cue.BILL)  # Interest on a loan is no income.
        and any(message.sentence_of(subject.first) == sentence for subject in subjects)
    )


def _is_yours(message: CuedText, side: Hit) -> bool:
    """Whether "to the account" is said with "your"."""
    return any(side.first - 1 <= you.first <= side.last for you in message.hits(Cue.YOU))


def _way_by_parties(message: CuedText, moved: Sum, *, is_transfer: bool) -> Direction | None:
    if moved.money.role == "fee":
        return "out"
    if not is_transfer and any(place < moved.place for place in message.places("balance")):
        return None
    is_by_card = message.holds("card") or message.has(Cue.CARD)
    is_record = is_transfer or message.has(Cue.DONE)
    if message.has(Cue.AT_SHOP) and (is_by_card or is_record or message.holds("balance")):
        return "out"
    # "Alert from Acme Bank." names no payer.
    first = message.sentence_of(moved.place)
    is_from = any(message.sentence_of(place) >= first for place in message.introduced("sender"))
    is_to = bool(message.introduced("receiver")) or message.has(Cue.TO_OTHER)
    if is_by_card and not is_from and (is_transfer or message.holds("receiver", "upi", "term")):
        return "out"
    if is_from != is_to and (is_record or message.holds("balance", "refid")):
        return "in" if is_from else "out"
    return None


def _is_billers_receipt(message: CuedText, moved: Sum) -> bool:
    """In "payment received for your bill" it is the writer who received, and the reader paid."""
    if moved.sign or message.has(Cue.INCOMING, Cue.EARNINGS, Cue.REWARD):
        return False
    is_banked = message.has_masked_account and (
        message.has(Cue.TO_OWNER) or message.holds("balance")
    )
    if is_banked or message.introduced("sender") or message.has(Cue.YOU_RECEIVED):
        return False
    if message.has(Cue.ACKNOWLEDGED):
        return True
    # A biller gives the whole number of "your account".
    is_billed = message.has(Cue.BILL) and (
        message.holds("account") or not message.has(Cue.TO_OWNER)
    )
    return is_billed and message.has(Cue.PAYMENT, Cue.RECURRING)
