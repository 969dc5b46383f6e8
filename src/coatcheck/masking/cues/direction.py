"""Which way a message says that money went, as the owner's account saw it."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Final, Literal, NamedTuple

from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.detection.normalise import zeroed
from coatcheck.masking.lexicon.cues import VERBS, Cue, Hit
from coatcheck.masking.lexicon.tokens import AMOUNT, WORDY_KINDS
from coatcheck.masking.values import Finding, Money

Way = Literal["out", "in"]


class Said(NamedTuple):
    way: Way
    is_clear: bool
    """A sign says so, or words that all agree. The balances may overrule any other."""


_LONGEST_HEADING: Final = 30
_WAYS: Final[dict[Cue, Way]] = {
    Cue.WENT_OUT: "out",
    Cue.OUTGOING: "out",
    Cue.FROM_OWNER: "out",
    Cue.CAME_IN: "in",
    Cue.INCOMING: "in",
    Cue.TO_OWNER: "in",
}


def direction_of(message: CuedText, verbs: Sequence[Hit], place: int) -> Said | None:
    """Of the amount at this place, by the surest evidence that there is. There is no default."""
    sign, sentence = message.sign_at(place), message.sentence_of(place)
    if is_refund(message, verbs, place):
        return Said("in", is_clear=False)
    if verbs and sign >= 0 and _is_paid_by_other(message, verbs[0]):
        return Said("in", is_clear=False)
    directed = [verb for verb in verbs if verb.label in _WAYS]
    along = [verb for verb in directed if message.sentence_of(verb.first) == sentence]
    if sign and not along:
        return Said("in" if sign > 0 else "out", is_clear=True)
    nouns = message.hits(Cue.OUTGOING, Cue.INCOMING)
    # In "Kredit Ural Bank: purchase", the first is a part of the writer's name.
    nouns = [noun for noun in nouns if not _is_in_a_name(message, noun)] or nouns
    sides = _sides(message, sentence)
    if verbs and sides:
        # A noun after "transferred from your account" is only the payer's remark.
        nouns = [noun for noun in nouns if noun.first < verbs[0].first]
    if words := along or directed or nouns or sides:
        ways = {_WAYS[word.label] for word in (*directed, *nouns)}
        return Said(_WAYS[words[0].label], is_clear=len(ways) == 1)
    way = _way_by_parties(message, place, is_transfer=bool(verbs) or message.has(Cue.TRANSFER))
    return Said(way, is_clear=False) if way else None


def way_in(text: str, start: int, end: int, findings: Iterable[Finding]) -> Way | None:
    """`direction_of` the first amount in this stretch, for the masker to name the parties by."""
    skeleton, position = [], start
    for found in sorted(findings, key=lambda finding: finding.start):
        if position <= found.start and found.end <= end:
            said = found.money
            money = Money(Decimal(0), sign=said.sign, role=said.role) if said else None
            skeleton.append((zeroed(text[position : found.start]), found.kind, money))
            position = found.end
    return way_of_skeleton(tuple(skeleton), zeroed(text[position:end]))


@lru_cache(maxsize=4096)
def way_of_skeleton(skeleton: tuple[tuple[str, str, Money | None], ...], rest: str) -> Way | None:
    """A template's messages share one, which holds no digit and no name. Erasure empties it."""
    text, findings = "", []
    for between, kind, money in skeleton:
        text += between + ("X" if kind in WORDY_KINDS else "0")
        findings.append(Finding(len(text) - 1, len(text), kind, "party.cue", money))
    message = CuedText(text + rest, findings)
    place = next(iter(message.places("amount")), 0)
    said = direction_of(message, message.hits(*VERBS), place) if message.tokens else None
    return said.way if said else None


def is_refund(message: CuedText, verbs: Sequence[Hit], place: int) -> bool:
    """Not so for a debit that undoes a credit, or a receipt that only mentions refunds."""
    refunds = message.hits(Cue.REFUND)
    if not refunds or message.has(Cue.NOT_REFUND):
        return False
    if any(verb.label is Cue.CAME_IN for verb in verbs):
        return True
    sign = message.sign_at(place)
    if verbs and verbs[0].first < refunds[0].first:
        return verbs[0].label is Cue.MOVED and sign >= 0
    # After the amount, it is the payer's remark on a debit, or a promise.
    is_later = message.sentence_of(refunds[0].first) > message.sentence_of(place)
    return sign > 0 or not (sign or (is_later and message.has(Cue.OUTGOING, Cue.FUTURE)))


def _is_in_a_name(message: CuedText, noun: Hit) -> bool:
    start, end = message.tokens[noun.first].start, message.tokens[noun.last].end
    heading, colon, _ = message.text[:_LONGEST_HEADING].partition(":")
    is_joined = heading[start - 1 : start] == "-" or "bank" in heading[end:].casefold()
    return bool(colon) and end <= len(heading) and is_joined


def _sides(message: CuedText, sentence: int) -> list[Hit]:
    """Each "from your account" and "to your account", the likeliest first."""
    # In a later sentence, "Rs 90 in your account" says what is left.
    sides = [
        side
        for side in message.hits(Cue.FROM_OWNER, Cue.TO_OWNER)
        if message.sentence_of(side.first) <= sentence
        or message.tokens[side.first - 1].key != AMOUNT
    ]
    # In "from a/c 12 to your a/c 34", only one of the two is the owner's.
    yours = {hit.first for hit in message.hits(Cue.YOU)}
    return sorted(sides, key=lambda side: side.first + 1 not in yours)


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


def _way_by_parties(message: CuedText, place: int, *, is_transfer: bool) -> Way | None:
    """A card at a shop pays, unless a word that is not understood says otherwise."""
    if (money := message.money_at(place)) and money.role == "fee":
        return "out"
    if message.has_strange_word(place):
        return None
    if not is_transfer and any(balance < place for balance in message.places("balance")):
        return None
    is_by_card = message.holds("card") or message.has(Cue.CARD)
    is_record = is_transfer or message.has(Cue.DONE)
    if message.has(Cue.AT_SHOP) and (is_by_card or is_record or message.holds("balance")):
        return "out"
    # "Alert from Acme Bank." names no payer.
    first = message.sentence_of(place)
    is_from = any(message.sentence_of(payer) >= first for payer in message.introduced("sender"))
    is_to = bool(message.introduced("receiver")) or (message.has(Cue.TO_OTHER) and not is_from)
    if (
        is_by_card
        and not is_from
        and (is_transfer or message.holds("receiver", "sender", "upi", "term"))
    ):
        return "out"
    if is_from != is_to and (is_record or message.holds("balance", "refid")):
        return "in" if is_from else "out"
    return None
