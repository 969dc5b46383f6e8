"""The amounts of a message: which one moved, which way, what it cost, and what is left."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from typing import Literal

import regex

from coatcheck.ledger.reading.facts import Direction
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.cues.direction import Said, Way, is_refund
from coatcheck.masking.lexicon.cues import DIRECTED, NOUNS, VERBS, Cue, Hit
from coatcheck.masking.values import Money


@dataclass(frozen=True, slots=True)
class Sum:
    place: int
    money: Money
    sign: int
    """-1 or 1 if it is written with a minus or a plus, or with Dr or Cr; otherwise 0."""
    is_bracketed: bool


@dataclass(frozen=True, slots=True)
class Sums:
    moved: list[Sum]
    fees: list[Sum]
    balances: list[Sum]
    limits_left: list[Sum]
    debts: list[Sum]


def sort_sums(message: CuedText) -> Sums:
    """Whole limits, dues, points, and amounts that a footer quotes are left out."""
    sums = Sums([], [], [], [], [])
    unmoved = message.aside.union(*(hit.places for hit in message.hits(Cue.TALLY)))
    counted = {place for hit in message.hits(Cue.POINTS) for place in hit.places}
    for place in message.places("amount", "balance", in_asides=True):
        if (money := message.money_at(place)) is None or (place in counted and not money.sign):
            continue
        token = message.tokens[place]
        before = message.text[max(token.start - 30, 0) : token.start]
        found = Sum(place, money, message.sign_at(place), before.rfind("(") > before.rfind(")"))
        if message.follows(place, Cue.DEBT, 2):
            sums.debts.append(found)
        elif message.follows(place, Cue.OWED, 2):
            continue
        elif money.role == "limit":
            if message.follows(place, Cue.AVAILABLE, 4):
                sums.limits_left.append(found)
        # The masker knows no labels in the scripts that join their words.
        elif money.role == "balance" or (sums.moved and message.follows(place, Cue.BALANCE, 2)):
            sums.balances.append(found)
        elif money.value and place not in unmoved:
            is_fee = money.role == "fee" or (sums.moved and message.follows(place, Cue.FEE, 1))
            (sums.fees if is_fee else sums.moved).append(found)
    if not sums.moved and _tells_of_a_change(message, sums.balances):
        sums.moved.append(sums.balances.pop(0))
    return sums


def _tells_of_a_change(message: CuedText, balances: Sequence[Sum]) -> bool:
    """As in "Balance increased by 500. Balance 900": the first is what moved."""
    if len({balance.money.value for balance in balances}) < 2:
        return False
    sentence = message.sentence_of(balances[0].place)
    changes = message.hits(*DIRECTED)
    return any(
        message.sentence_of(hit.first) == sentence and hit.first < balances[0].place
        for hit in changes
    )


def candidates_of(message: CuedText, sums: Sums) -> list[Sum]:
    """The amounts that may have moved. A fee is one only if the news itself is about it."""
    if sums.moved:
        return sums.moved if message.holds("account", "card") else _without_counts(message, sums)
    news = {message.sentence_of(hit.first) for hit in message.hits(*VERBS)[:1]}
    if sums.balances and not news:
        news = {message.sentence_of(hit.first) for hit in message.hits(*NOUNS)[:1]} or {0}
    return [fee for fee in sums.fees if fee.sign or message.sentence_of(fee.place) in news]


def _without_counts(message: CuedText, sums: Sums) -> list[Sum]:
    """Where other sums have a currency, the bare 12 of "paid 12 instalments" is a count."""
    if not any(moved.money.sign for moved in sums.moved):
        return sums.moved
    return [m for m in sums.moved if m.money.sign or not message.value_at(m.place).isdigit()]


def choose_moved(message: CuedText, candidates: Sequence[Sum], verbs: Sequence[Hit]) -> Sum:
    """The amount that the news is about. One in brackets is a conversion or a part of another."""
    priced = {message.sentence_of(candidate.place) for candidate in candidates}
    # "Payment of Rs 500 successful" leads, though "Rs 20 cashback credited" follows.
    leads = sorted([*verbs, *message.hits(Cue.DONE)], key=lambda hit: hit.first)
    sentence = next((s for hit in leads if (s := message.sentence_of(hit.first)) in priced), None)
    verb = next((verb for verb in verbs if message.sentence_of(verb.first) == sentence), None)

    def rank(candidate: Sum) -> tuple[bool, ...]:
        return (
            not candidate.is_bracketed,
            candidate is candidates[0] and bool(candidate.sign and candidate.money.sign),
            not message.follows(candidate.place, Cue.ESTIMATE, 2),
            message.follows(candidate.place, Cue.NET, 1),
            message.sentence_of(candidate.place) == sentence,
            # Bare digits may be a number of some other kind, and "21.06" a date.
            bool(candidate.money.sign) or not message.value_at(candidate.place).isdigit(),
            verb is not None and verb.first - 1 <= candidate.place <= verb.last + 2,
            bool(candidate.money.sign or candidate.sign),
        )

    return max(candidates, key=rank)


def verbs_about(
    message: CuedText, moved: Sum, candidates: Sequence[Sum], verbs: Sequence[Hit]
) -> list[Hit]:
    """Without those whose sentence is about another sum."""
    others = {message.sentence_of(c.place) for c in candidates}
    others -= {
        message.sentence_of(c.place) for c in candidates if c.money.value == moved.money.value
    }
    return [verb for verb in verbs if message.sentence_of(verb.first) not in others]


def fee_on(message: CuedText, moved: Sum, fees: Sequence[Sum]) -> Decimal | None:
    """The charges on top of an amount, leaving out those that only break a figure down."""
    values = [
        fee.money.value
        for fee in fees
        if fee is not moved
        and fee.money.currency in (None, moved.money.currency)
        and not message.follows(fee.place, Cue.INCLUDED, 4)
        and not (
            fee.is_bracketed and 0 < fee.place - moved.place <= 8 and _is_split(message, moved)
        )
    ]
    if not values or sum(values) == moved.money.value:
        return None
    if len(values) > 2 and values[0] in accumulate(values[1:]):
        return values[0]
    if len(values) > 2 and values[-1] == sum(values[:-1]):
        return values[-1]
    return sum(values, Decimal(0))


def _is_split(message: CuedText, moved: Sum) -> bool:
    """Whether the next amounts add up to this one: "Rs 103 (fare Rs 100, tax Rs 3)"."""
    following = message.tokens[moved.place + 1 : moved.place + 14]
    parts = (t.finding.money.value for t in following if t.finding and t.finding.money)
    return moved.money.value in accumulate(parts)


# The UPI ids through which card bills are paid.
_CARD_BILL_UPI = regex.compile(r"cred\.?club|cred\.ccbp|ccpay\b|ccbillpay")


def flow_of(
    message: CuedText, verbs: Sequence[Hit], said: Said | None, moved: Sum
) -> Direction | None:
    """None if the message does not tell."""
    if is_refund(message, verbs, moved.place):
        return "in"
    way = said.way if said else None
    if _is_own(message, way, moved):
        return "own"
    return "out" if way == "in" and _is_billers_receipt(message, moved) else way


def kind_of(
    message: CuedText, direction: Direction, *, is_refund: bool, is_from_bank: bool
) -> Literal["reversal", "receipt", "instalment"] | None:
    if is_refund:
        return "reversal" if message.has(Cue.REVERSAL, Cue.FAILED) else None
    if direction != "out":
        return None
    if is_from_bank or message.has_masked_account or message.holds("balance"):
        return "instalment" if message.has(Cue.INSTALMENT) and message.holds("card") else None
    return "receipt" if message.has(Cue.ACKNOWLEDGED, Cue.BILL, Cue.SERVICE) else None


def pays_card(message: CuedText) -> bool:
    """Of an own transfer: the card is paid, and is not what fills a wallet."""
    return _is_card_bill(message, "in") and not message.has(Cue.TOP_UP)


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


def _is_own(message: CuedText, way: Way | None, moved: Sum) -> bool:
    """Savings put by, a wallet filled, or a card's bill paid."""
    sentence = message.sentence_of(moved.place)

    def is_news(*cues: Cue) -> bool:
        return any(message.sentence_of(hit.first) <= sentence for hit in message.hits(*cues))

    if message.has(Cue.NOT_OWN) or is_news(Cue.REWARD):
        return False
    if message.has(Cue.OWN) or _is_card_bill(message, way):
        return True
    if way is None and not message.has(Cue.MOVED, Cue.TRANSFER):
        return False
    if is_news(Cue.SAVINGS):
        is_purchase = message.has(Cue.AT_SHOP, Cue.ATM)
        return not (is_purchase or is_news(Cue.EARNINGS, Cue.PENALTY))
    return is_news(Cue.TOP_UP) and not (_is_gift(message) or is_news(Cue.EARNINGS))


def _is_gift(message: CuedText) -> bool:
    """Whether somebody else filled the wallet."""
    if any(message.follows_name(hit.first) for hit in message.hits(Cue.TOP_UP)):
        return True
    return any(message.tokens[place].is_name for place in message.introduced("sender"))


def _is_card_bill(message: CuedText, way: Way | None) -> bool:
    if way != "in" and message.has(Cue.AT_SHOP, Cue.ATM):
        return False
    upi_ids = (message.value_at(place).lower() for place in message.places("upi"))
    if message.has(Cue.CARD_BILL) or any(_CARD_BILL_UPI.match(upi_id) for upi_id in upi_ids):
        return True
    if not message.has(Cue.CREDIT_CARD):
        return False
    if way == "in":
        return message.has(Cue.PAYMENT)
    # A biller, too, thanks for a payment that was made with a credit card.
    is_for_other = message.has(Cue.BY_CARD) or bool(message.introduced("receiver"))
    return message.has(Cue.ACKNOWLEDGED) and not is_for_other
