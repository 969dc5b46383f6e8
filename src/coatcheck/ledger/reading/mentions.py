"""Telling a payment's record from talk of a payment, where no verb says that money moved.

"Purchase Rs 500" opens a receipt, but offers and reminders use the same nouns in endless ways.
So with no verb, it is the form of a record that counts, whatever the language.
"""

from collections.abc import Sequence
from typing import Final

from coatcheck.ledger.reading.identifiers import reference_of
from coatcheck.ledger.reading.sums import Sum
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.cues import NOUNS, Cue, Hit

# In tokens. So short a message has no room to say anything else: "Charge of EUR 20".
_TERSE: Final = 7


def is_mere_mention(message: CuedText, verbs: Sequence[Hit], moved: Sum) -> bool:
    if verbs or moved.sign or message.has(Cue.DONE, Cue.OWN) or message.holds("balance"):
        return False
    is_by_card = message.holds("account", "card") or message.has(Cue.CARD)
    if _is_talked_about(message, moved):
        # "Your purchase at Acme is above the limit that you set" is an alert all the same.
        return not (is_by_card and message.has(Cue.OWED) and message.holds("receiver"))
    if message.has_clock_time or (is_by_card and message.has(Cue.CREDIT_CARD)):
        return False
    if message.has(Cue.RECURRING):
        return True
    if is_by_card and message.has(Cue.AT_SHOP) and message.introduced("receiver"):
        return False
    if message.holds("url") and not (is_by_card and _is_headed(message, moved)):
        return True
    if reference_of(message) or len(message.tokens) <= _TERSE:
        return False
    has_party = message.holds("receiver", "sender", "upi", "phone")
    if is_by_card:
        return not (has_party or _is_headed(message, moved))
    is_form = message.text.count("\n") > 1
    return not ((has_party or is_form) and _is_headed(message, moved))


def _is_talked_about(message: CuedText, moved: Sum) -> bool:
    """As in "your order of Rs 90 is ready": whatever is said of it, it is not that it was paid."""
    sentence = message.sentence_of(moved.place)
    nouns = message.hits(*NOUNS)
    # "There is a debit of Rs 90" is news all the same.
    subject = min(moved.place, nouns[0].last) if nouns else -1
    return any(
        subject < copula.first and message.sentence_of(copula.first) == sentence
        for copula in message.hits(Cue.COPULA)
    )


def _is_headed(message: CuedText, moved: Sum) -> bool:
    """Whether the kind of payment opens the message or a line of it, or stands by the amount."""
    return any(
        noun.first == 0
        or message.sentence_of(noun.first - 1) != message.sentence_of(noun.first)
        or -1 <= moved.place - noun.last <= 3
        for noun in message.hits(*NOUNS)
    )
