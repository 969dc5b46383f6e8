"""Reading one message: who wrote it, whether money moved, and if so, how much and where."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from coatcheck.ledger.reading.author import is_personal
from coatcheck.ledger.reading.banks import Bank, bank_of
from coatcheck.ledger.reading.codes import is_code, opens_as_receipt
from coatcheck.ledger.reading.direction import direction_of, is_refund
from coatcheck.ledger.reading.facts import Balance, Payment, Reading, Topic
from coatcheck.ledger.reading.identifiers import accounts_of, reference_of
from coatcheck.ledger.reading.mentions import is_mere_mention
from coatcheck.ledger.reading.outcome import (
    accomplished_verbs,
    is_contradicted,
    nothing_moved,
)
from coatcheck.ledger.reading.parties import party_of
from coatcheck.ledger.reading.sums import (
    Sums,
    candidates_of,
    choose_moved,
    fee_on,
    sort_sums,
    verbs_about,
)
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.cues.layouts import Layouts
from coatcheck.masking.findings import Finding, Money
from coatcheck.masking.lexicon.cues import NOUNS, Cue, Hit
from coatcheck.masking.money.currencies import resolve_currency

# Over ten joined SMS. A bank gives its news well within this; the rest is not read.
MAX_CHARACTERS: Final = 2_000


def read_message(
    text: str,
    findings: Sequence[Finding],
    sender: str | None = None,
    *,
    outgoing: bool = False,
    layouts: Layouts | None = None,
) -> Reading:
    """`findings` come from the strict profile under the default policy."""
    if outgoing:
        return Reading(Topic.CHAT)
    within = [finding for finding in findings if finding.end <= MAX_CHARACTERS]
    message = CuedText(text[:MAX_CHARACTERS], within, layouts or Layouts())
    bank = bank_of(message.text, message.tokens, sender)
    verbs = accomplished_verbs(message)
    sums = sort_sums(message)
    has_code = is_code(message, verbs)
    if is_personal(message, sender, names_bank=bank is not None):
        reading = Reading(Topic.CHAT)
    else:
        reading = _read_movement(message, verbs, sums, bank)
    if has_code:
        if not (reading.payment and opens_as_receipt(message, verbs)):
            return Reading(Topic.OTP, bank=bank.name if bank else None)
        if not message.has(Cue.HANDOVER):
            reading = Reading(Topic.UNREAD)  # The code may be for this very payment.
    if reading.topic is Topic.CHAT:
        return reading

    account, other = accounts_of(message, reading.payment.direction if reading.payment else None)
    return Reading(
        reading.topic,
        replace(reading.payment, other_account=other)
        if reading.payment and other
        else reading.payment,
        _balance(message, sums, bank),
        bank.name if bank else None,
        account,
    )


def _read_movement(
    message: CuedText, verbs: Sequence[Hit], sums: Sums, bank: Bank | None
) -> Reading:
    amounts = candidates_of(message, sums)
    if nothing_moved(message, verbs, amounts):
        return Reading(Topic.UNREAD if is_contradicted(message, verbs) else Topic.NOTICE)
    if not amounts:
        return Reading(Topic.UNREAD if _lacks_its_amount(message, verbs) else Topic.NOTICE)

    moved = choose_moved(message, amounts, verbs)
    verbs = verbs_about(message, moved, amounts, verbs)
    if is_mere_mention(message, verbs, moved):
        return Reading(Topic.UNREAD if _may_be_a_record(message, bank) else Topic.NOTICE)
    direction = direction_of(message, verbs, moved)
    if direction is None:
        return Reading(Topic.UNREAD if _lacks_its_direction(message, verbs, bank) else Topic.NOTICE)
    priced = (s.money for s in (moved, *sums.balances, *sums.fees) if s.money.currency)
    payment = Payment(
        direction,
        moved.money.value,
        _currency(next(priced, moved.money), bank),
        party_of(message, direction, moved.place),
        reference_of(message),
        fee_on(message, moved, sums.fees),
        is_refund=is_refund(message, verbs, moved),
    )
    return Reading(Topic.PAYMENT, payment)


def _may_be_a_record(message: CuedText, bank: Bank | None) -> bool:
    """Whether a payment that is only mentioned is particular enough to have been made."""
    names_movement = message.has(*NOUNS, Cue.FROM_OWNER, Cue.TO_OWNER, Cue.BILL)
    if message.has_masked_account or (
        names_movement and message.holds("account", "card", "refid", "id")
    ):
        return True
    return bank is not None and not message.has(*NOUNS) and message.holds("receiver", "sender")


def _lacks_its_direction(message: CuedText, verbs: Sequence[Hit], bank: Bank | None) -> bool:
    """Whether an amount with no direction stands in what looks like a payment's record."""
    if verbs or message.has(*NOUNS) or message.holds("account", "card", "balance"):
        return True
    if message.holds("refid") and not message.holds("url"):
        return True
    return bank is not None and message.holds("receiver", "sender")


def _lacks_its_amount(message: CuedText, verbs: Sequence[Hit]) -> bool:
    """Whether it reports a payment whose amount is hidden, or written in a way not known."""
    if message.hides_amount:
        return bool(verbs) or message.has(*NOUNS)
    is_record = message.has(*NOUNS) or message.holds("refid")
    is_news = bool(verbs) or (is_record and message.holds("number"))
    if verbs and message.has(Cue.CARD_BILL):
        return True  # What was owed may be what was paid.
    if message.has(Cue.TALLY) or (message.has(Cue.OWED, Cue.OFFER) and not message.holds("number")):
        return False  # The amount was read, and is of another kind.
    is_particular = message.is_priced or (message.holds("refid") and message.holds("number"))
    return is_news and (
        message.holds("account", "card", "balance") or (bool(verbs) and is_particular)
    )


def _balance(message: CuedText, sums: Sums, bank: Bank | None) -> Balance | None:
    """What a credit card has "available" is a limit. Of several balances, the first counts."""
    if not sums.balances or (message.has(Cue.CREDIT_CARD) and not message.holds("account")):
        return None
    held = sums.balances[0]
    value = -held.money.value if held.sign < 0 else held.money.value
    return Balance(value, _currency(held.money, bank))


def _currency(money: Money, bank: Bank | None) -> str | None:
    """A bank's own currency settles a missing or ambiguous sign: "Rs" from a Nepali bank."""
    home = bank.currency if bank else None
    if home and (money.currency is None or resolve_currency(money.sign, (home,)) == home):
        return home
    return money.currency
