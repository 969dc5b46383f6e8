"""Money that stays the owner's: savings put by, a wallet filled, a card's bill paid."""

import regex

from coatcheck.ledger.reading.facts import Direction
from coatcheck.ledger.reading.sums import Sum
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.cues import Cue

# The UPI ids through which card bills are paid.
_CARD_BILL_UPI = regex.compile(r"cred\.?club|cred\.ccbp|ccpay\b|ccbillpay")


def is_own(message: CuedText, way: Direction | None, moved: Sum) -> bool:
    """`way` is how the one account that the message is about saw the money go."""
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


def _is_card_bill(message: CuedText, way: Direction | None) -> bool:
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
