"""Which way the money went."""

from collections.abc import Sequence
from typing import Final

from coatcheck.retrieval.ledger.reading.cues import Cue
from coatcheck.retrieval.ledger.reading.facts import Direction
from coatcheck.retrieval.ledger.reading.message import Hit, Message
from coatcheck.retrieval.ledger.reading.sums import Sum

_WAYS: Final[dict[Cue, Direction]] = {
    Cue.WENT_OUT: "out",
    Cue.OUTGOING: "out",
    Cue.FROM_OWNER: "out",
    Cue.CAME_IN: "in",
    Cue.INCOMING: "in",
    Cue.TO_OWNER: "in",
}


def direction_of(message: Message, verbs: Sequence[Hit], moved: Sum) -> Direction | None:
    """None if the message does not tell."""
    way = _way(message, verbs, moved)
    if is_refund(message, verbs) and not _is_taken_back(message, verbs, moved):
        return "in"
    if message.has(Cue.OWN) and not message.has(Cue.REWARD):
        return "own"
    return "own" if _is_card_bill(message, way) else way


def is_refund(message: Message, verbs: Sequence[Hit]) -> bool:
    """A mention of refunds in a later sentence of a receipt does not make it one."""
    refunds = message.hits(Cue.REFUND)
    if not refunds or any(verb.label is Cue.CAME_IN for verb in verbs):
        return bool(refunds)
    lead = (verbs or message.hits(Cue.OUTGOING, Cue.TRANSFER) or refunds)[0]
    is_promised = message.has(Cue.FUTURE, Cue.OFFER)
    return not is_promised or message.sentence_of(refunds[0].first) <= message.sentence_of(
        lead.first
    )


def _is_taken_back(message: Message, verbs: Sequence[Hit], moved: Sum) -> bool:
    """A debit that undoes a credit, or pays someone else back: "debited for a reversal"."""
    if moved.sign:
        return moved.sign < 0
    return (
        bool(verbs)
        and all(verb.label is Cue.WENT_OUT for verb in verbs)
        and verbs[0].first < message.hits(Cue.REFUND)[0].first
    )


def _way(message: Message, verbs: Sequence[Hit], moved: Sum) -> Direction | None:
    """From the surest sign to the faintest."""
    if moved.sign:
        return "in" if moved.sign > 0 else "out"
    sentence = message.sentence_of(moved.place)
    directed = [verb for verb in verbs if verb.label in _WAYS]
    if along := [verb for verb in directed if message.sentence_of(verb.first) == sentence]:
        return _WAYS[along[0].label]
    nouns = message.hits(Cue.OUTGOING, Cue.INCOMING)
    sides = message.hits(Cue.FROM_OWNER, Cue.TO_OWNER)
    if verbs and verbs[0].label is Cue.MOVED:
        nouns = [noun for noun in nouns if noun.first < verbs[0].first or not sides]
    if signs := directed or nouns or sides:
        return _WAYS[signs[0].label]
    return _way_by_parties(message, is_transfer=bool(verbs) or message.has(Cue.TRANSFER))


def _way_by_parties(message: Message, *, is_transfer: bool) -> Direction | None:
    is_by_card = message.holds("card") or message.has(Cue.CARD)
    senders, receivers = message.places("sender"), message.places("receiver", "upi")
    if is_by_card and not senders and (is_transfer or receivers or message.holds("term")):
        return "out"
    if is_transfer or message.has(Cue.DONE):
        if message.has(Cue.AT_SHOP) or (receivers and not senders):
            return "out"
        if senders and not message.places("receiver"):
            return "in"
    return None


def _is_card_bill(message: Message, way: Direction | None) -> bool:
    if message.has(Cue.REWARD) or (way != "in" and message.has(Cue.AT_SHOP)):
        return False
    if message.has(Cue.CARD_BILL):
        return True
    return way == "in" and message.has(Cue.CREDIT_CARD) and message.has(Cue.PAYMENT)
