"""Reading one message: who wrote it, whether money moved, and if so, how much and where."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from coatcheck.ledger.categories import category_by_words
from coatcheck.ledger.reading.author import is_bait, is_personal, odds_of_a_business
from coatcheck.ledger.reading.facts import (
    Balance,
    Doubt,
    Mention,
    NonPayment,
    Payment,
    Reading,
    Topic,
)
from coatcheck.ledger.reading.outcome import (
    is_code,
    is_contradicted,
    is_mere_mention,
    non_payment_of,
    nothing_moved,
    opens_as_receipt,
)
from coatcheck.ledger.reading.parties import accounts_of, party_of, reference_of
from coatcheck.ledger.reading.sums import (
    Sum,
    Sums,
    candidates_of,
    choose_moved,
    fee_on,
    flow_of,
    kind_of,
    pays_card,
    sort_sums,
    verbs_about,
)
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.cues.direction import direction_of, is_refund
from coatcheck.masking.cues.issuer import bank_of
from coatcheck.masking.lexicon.banks import Bank
from coatcheck.masking.lexicon.cues import NOUNS, Cue, Hit
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.values import Finding, Money

# Over ten joined SMS. A bank gives its news well within this; the rest is not read.
MAX_CHARACTERS: Final = 2_000

_Verdict = Payment | Doubt | NonPayment | None
"""None for a message that holds no money."""


def read_message(
    text: str, findings: Sequence[Finding], sender: str | None = None, *, outgoing: bool = False
) -> Reading:
    """`findings` come from the strict profile under the default policy."""
    within = [finding for finding in findings if finding.end <= MAX_CHARACTERS]
    message = CuedText(text[:MAX_CHARACTERS], within)
    chat = Reading(Topic.CHAT, non_payment=NonPayment.CHAT if message.is_priced else None)
    if outgoing:
        return chat
    bank = bank_of(message, sender)
    verbs, sums = message.accomplished_verbs(), sort_sums(message)
    amounts = candidates_of(message, sums)
    moved = choose_moved(message, amounts, verbs) if amounts else None
    verdict = _verdict(message, verbs, sums, amounts, moved, bank)
    is_chat = is_personal(message, sender, names_bank=bank is not None)
    if is_code(message, verbs):
        if is_chat or not (isinstance(verdict, Payment) and opens_as_receipt(message, verbs)):
            code = NonPayment.CODE if message.is_priced else None
            return Reading(Topic.OTP, bank=bank.name if bank else None, non_payment=code)
        if not message.has(Cue.HANDOVER):
            verdict = Doubt.UNCLEAR  # The code may be for this very payment.
    odds = odds_of_a_business(message, sender) if is_chat else "likely"
    if odds == "no" or (is_chat and not isinstance(verdict, Payment | Doubt)):
        return chat
    if isinstance(verdict, Payment) and (odds == "possible" or is_bait(message, sender, verdict)):
        verdict = Doubt.SENDER

    payment = verdict if isinstance(verdict, Payment) else None
    account, instrument, other = accounts_of(message, payment.direction if payment else None)
    balance = _balance(message, sums, bank, verdict)
    if payment:
        category = category_by_words(payment, message.tokens)
        payment = replace(payment, other_account=other, category=category)
        if payment.direction == "own" and instrument == "credit card" and pays_card(message):
            payment = replace(payment, way="in")
    return Reading(
        Topic.CHAT if is_chat else _topic(verdict),
        payment,
        balance,
        bank.name if bank else None,
        account,
        "credit card" if balance and balance.kind != "held" else instrument,
        doubt=verdict if isinstance(verdict, Doubt) else None,
        non_payment=verdict if isinstance(verdict, NonPayment) else None,
        mention=_mention(message, sums, moved, bank) if moved and not payment else None,
    )


def _topic(verdict: _Verdict) -> Topic:
    if isinstance(verdict, Payment):
        return Topic.PAYMENT
    return Topic.UNREAD if isinstance(verdict, Doubt) else Topic.NOTICE


def _verdict(
    message: CuedText,
    verbs: Sequence[Hit],
    sums: Sums,
    amounts: Sequence[Sum],
    moved: Sum | None,
    bank: Bank | None,
) -> _Verdict:
    if message.has(Cue.CLOSED) and not verbs and not message.has(Cue.FUTURE):
        return NonPayment.CLOSURE
    if nothing_moved(message, verbs, amounts):
        is_doubt = is_contradicted(message, verbs, amounts)
        return Doubt.UNCLEAR if is_doubt else non_payment_of(message, sums)
    if moved is None:
        return Doubt.AMOUNT if _lacks_its_amount(message, verbs) else non_payment_of(message, sums)
    verbs = verbs_about(message, moved, amounts, verbs)
    said = direction_of(message, verbs, moved.place)
    if message.has(Cue.PENSION_FUND) and not (
        said and said.way == "out" and message.has(Cue.FROM_OWNER)
    ):
        return NonPayment.PENSION
    direction = flow_of(message, verbs, said, moved)
    if is_mere_mention(message, verbs, moved):
        return _as_unread(message, sums, moved, Doubt.UNCLEAR if direction else Doubt.DIRECTION)
    if direction is None:
        return _as_unread(message, sums, moved, Doubt.DIRECTION)
    refunds = is_refund(message, verbs, moved.place)
    return Payment(
        direction,
        moved.money.value,
        _currency_of(moved, sums, bank),
        party_of(message, direction, moved.place),
        reference_of(message),
        fee_on(message, moved, sums.fees),
        is_refund=refunds,
        way=said.way if said and direction == "own" else None,
        kind=kind_of(message, direction, is_refund=refunds, is_from_bank=bank is not None),
        is_clear=said is not None and said.is_clear and said.way == direction,
    )


def _as_unread(message: CuedText, sums: Sums, moved: Sum, doubt: Doubt) -> _Verdict:
    """A bare number beside a word such as "order" is money only in a bank's record."""
    is_record = message.has_masked_account or bool(sums.balances)
    if not is_record and message.has(Cue.OFFER, Cue.DUE):
        return non_payment_of(message, sums)
    return doubt if is_record or moved.sign or message.is_priced or message.has(*NOUNS) else None


def _lacks_its_amount(message: CuedText, verbs: Sequence[Hit]) -> bool:
    """Whether it reports a payment whose amount is hidden, or written in a way not known."""
    if message.hides_amount:
        return bool(verbs) or message.has(*NOUNS)
    is_record = message.has(*NOUNS) or message.holds("refid")
    is_news = bool(verbs) or (is_record and message.holds("number"))
    if message.has_masked_account and message.has(*NOUNS):
        is_news |= message.has(Cue.DONE) or message.holds("refid")
    if verbs and message.has(Cue.CARD_BILL):
        return True  # What was owed may be what was paid.
    if message.has(Cue.TALLY) or (message.has(Cue.OWED, Cue.OFFER) and not message.holds("number")):
        return False  # The amount was read, and is of another kind.
    is_particular = message.is_priced or (message.holds("refid") and message.holds("number"))
    return is_news and (
        message.holds("account", "card", "balance") or (bool(verbs) and is_particular)
    )


def _mention(message: CuedText, sums: Sums, moved: Sum, bank: Bank | None) -> Mention:
    return Mention(
        moved.money.value,
        _currency_of(moved, sums, bank),
        party_of(message, "out", moved.place),
        reference_of(message),
        fee_on(message, moved, sums.fees),
    )


def _balance(message: CuedText, sums: Sums, bank: Bank | None, verdict: _Verdict) -> Balance | None:
    """What a credit card has "available" is a limit. Of several balances, the first counts."""
    if verdict in (NonPayment.PENSION, Doubt.SENDER):
        return None
    if message.has(Cue.SERVICE) and message.has(Cue.EXPIRY) and not message.has_masked_account:
        return None  # It is the airtime's: money in a bank does not expire.
    if sums.balances:
        held = sums.balances[0]
        is_limit = message.has(Cue.CREDIT_CARD) and not message.holds("account")
        value = -held.money.value if held.sign < 0 else held.money.value
        return Balance(value, _currency(held.money, bank), "available" if is_limit else "held")
    if isinstance(verdict, NonPayment) or not (message.holds("card") or message.has(Cue.CARD)):
        return None
    for left in sums.limits_left:
        return Balance(left.money.value, _currency(left.money, bank), "available")
    for debt in sums.debts:
        return Balance(-debt.money.value, _currency(debt.money, bank), "owed")
    return None


def _currency_of(moved: Sum, sums: Sums, bank: Bank | None) -> str | None:
    others = (*sums.balances, *sums.fees, *sums.limits_left)
    return _currency(
        next((s.money for s in (moved, *others) if s.money.currency), moved.money), bank
    )


def _currency(money: Money, bank: Bank | None) -> str | None:
    """A bank's own currency settles a missing or ambiguous sign: "Rs" from a Nepali bank."""
    home = bank.currency if bank else None
    if home and (money.currency is None or resolve_currency(money.sign, (home,)) == home):
        return home
    return money.currency
