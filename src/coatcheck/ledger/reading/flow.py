"""What a payment is to its owner: spending, income, or money that stays theirs."""

from collections.abc import Sequence
from typing import Literal

import regex

from coatcheck.ledger.reading.facts import Direction
from coatcheck.ledger.reading.sums import Sum
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.cues.direction import Said, Way, is_refund
from coatcheck.masking.lexicon.cues import Cue, Hit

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
