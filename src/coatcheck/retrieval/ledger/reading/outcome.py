"""Whether money moved. A message leads with its news, so earlier words outweigh later ones."""

from collections.abc import Sequence
from typing import Final

from coatcheck.retrieval.ledger.reading.cues import NOUNS, VERBS, Cue
from coatcheck.retrieval.ledger.reading.message import Hit, Message
from coatcheck.retrieval.ledger.reading.sums import Sum

_NOT_YET: Final = (Cue.FUTURE, Cue.REQUEST, Cue.OFFER)
# How many words after "will" or "get" a verb is still under its sway.
_REACH: Final = 5


def accomplished_verbs(message: Message) -> list[Hit]:
    """The verbs of movement, but for those of "will be debited" or "get Rs 50 credited"."""
    hedges = message.hits(*_NOT_YET)
    return [
        verb
        for verb in message.hits(*VERBS)
        if not any(_governs(message, hedge, verb) for hedge in hedges)
    ]


def is_code(message: Message, verbs: Sequence[Hit]) -> bool:
    """Whether it hands over a one-time code, as against a receipt that mentions one."""
    cues = message.hits(Cue.CODE)
    has_digits = message.holds("otp", "number", "secret", "refid", "id")
    marks = [cue.first for cue in cues if has_digits] + message.places("otp")
    if not marks:
        return message.holds("otp") and not verbs
    if not cues:
        return not verbs and not message.has(Cue.DONE) and not message.holds("balance")
    if not verbs:
        return True
    if message.sentence_of(verbs[0].first) < message.sentence_of(min(marks)):
        return message.holds("otp") and not message.holds("balance", "refid")
    return message.holds("otp") or min(marks) < verbs[0].first


def is_anchored(message: Message) -> bool:
    """Whether it names an account, a reference or a balance, as a bank's own record does."""
    return message.holds("account", "card", "refid", "balance")


def nothing_moved(message: Message, verbs: Sequence[Hit], amounts: Sequence[Sum]) -> bool:
    """Whether it tells of a payment that failed, is still to come, or is only on offer."""
    if message.has(Cue.FAILED):
        return not _moved_despite_failure(message, verbs)
    if _is_bait(message, verbs):
        return True
    priced = {message.sentence_of(amount.place) for amount in amounts}
    if any(message.sentence_of(verb.first) in priced for verb in verbs):
        return False
    doubts = message.hits(*_NOT_YET, Cue.DUE)
    if not doubts:
        return False
    if done := message.hits(Cue.DONE):
        return not _is_confirmed(message, done[0], doubts)
    if not verbs and not message.has(*NOUNS):
        return True
    # With nothing to confirm it, only a record that a mere footer follows still counts.
    headline = min(priced, default=0)
    return (
        not is_anchored(message)
        or any(
            doubt.label in (Cue.DUE, Cue.REQUEST) or message.sentence_of(doubt.first) <= headline
            for doubt in doubts
        )
        or len(verbs) < len(message.hits(*VERBS))
        and not message.holds("balance")
    )


def _governs(message: Message, hedge: Hit, verb: Hit) -> bool:
    if message.sentence_of(hedge.first) != message.sentence_of(verb.first):
        return False
    return hedge.first <= verb.last and verb.first - hedge.last <= _REACH


def _is_confirmed(message: Message, done: Hit, doubts: Sequence[Hit]) -> bool:
    """Whether "successful" is said of a payment, and not of a plan for one."""
    sentence = message.sentence_of(done.first)
    return not any(
        doubt.first < done.first
        or (
            doubt.label is not Cue.OFFER
            and message.sentence_of(doubt.first) == sentence
            and not _is_sequel(message, doubt)
        )
        for doubt in doubts
    ) and any(message.sentence_of(hit.first) <= sentence for hit in message.hits(*NOUNS, *VERBS))


def _is_sequel(message: Message, doubt: Hit) -> bool:
    """As in "the refund is processed and will show in two days"."""
    return doubt.label is Cue.FUTURE and message.tokens[doubt.first - 1].key in ("and", "it")


def _moved_despite_failure(message: Message, verbs: Sequence[Hit]) -> bool:
    """The money of a failed payment came back, or the bank charged for the failure."""
    failures = message.hits(Cue.FAILED)
    denied = {place for failure in failures for place in failure.places}
    standing = [verb for verb in verbs if denied.isdisjoint(verb.places)]
    if message.has(Cue.REFUND) and any(verb.label is Cue.CAME_IN for verb in standing):
        return True
    # "debited towards charges for a declined payment", but not "debited, but it failed".
    first = failures[0].first
    reasons = {token.key for token in message.tokens[max(first - 4, 0) : first]}
    return (
        bool(standing) and standing[0].first < first and not reasons.isdisjoint(("for", "towards"))
    )


def _is_bait(message: Message, verbs: Sequence[Hit]) -> bool:
    """An advertisement that poses as a credit, but can name no account."""
    is_credit = not verbs or verbs[0].label is not Cue.WENT_OUT
    return (
        message.has(Cue.OFFER)
        and is_credit
        and not is_anchored(message)
        and not message.has(Cue.DONE, Cue.REFUND)
        and not message.places("sender")
    )
