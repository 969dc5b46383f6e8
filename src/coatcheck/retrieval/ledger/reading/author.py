"""Whether a person or a business wrote a message. In doubt it is a person: chat stays private."""

from typing import Final

import regex

from coatcheck.retrieval.ledger.reading.banks import bank_of_sender
from coatcheck.retrieval.ledger.reading.cues import NOUNS, VERBS, Cue
from coatcheck.retrieval.ledger.reading.message import Message

_PERSONAL_ADDRESS = regex.compile(r"\+?(?:[\s().-]*\d){9,}|\S+@\S+")
_BUSINESS_ADDRESS = regex.compile(
    r"""
      \d{3,8}                                   # A short code.
    | [A-Z]{2}-[A-Za-z0-9]{3,9}(?:-[A-Z])?      # A registered header: "VM-HDFCBK-S".
    """,
    regex.VERBOSE,
)
# "DentalCare" and "SWIGGY" are likely brands, but a contact may be saved so too.
_BRAND_LIKE = regex.compile(r"[A-Z0-9_-]{5,}|\S*[a-z][A-Z]\S*")
_MASKED_DIGITS = regex.compile(r"[xX*•#.]\d|\d[xX*•]")
_FROM_A_PHONE: Final = 3


def is_personal(message: Message, sender: str | None, *, names_bank: bool) -> bool:
    sender = (sender or "").strip()
    if _BUSINESS_ADDRESS.fullmatch(sender):
        return False
    weight = _formality(message, names_bank=names_bank) - 2 * _informality(message)
    if _PERSONAL_ADDRESS.fullmatch(sender):
        return weight < _FROM_A_PHONE
    if bank_of_sender(sender):
        return False
    if _BRAND_LIKE.fullmatch(sender):
        return weight < 0
    # A terse record, "Paid Rs 500 to Asha", unless it comes from what may be a contact's name.
    is_record = message.holds("amount") or "#amount_" in message.text
    if is_record and message.has(*VERBS, *NOUNS) and (not sender or message.has(Cue.DONE)):
        weight += 1
    return weight < 1


def _formality(message: Message, *, names_bank: bool) -> int:
    """How many marks of a machine's message it bears."""
    accounts = (message.value_at(place) for place in message.places("account", "card"))
    wording = {message.tokens[hit.first].key for hit in message.hits(Cue.BUSINESS)}
    return (
        2 * any(_MASKED_DIGITS.search(number) or len(number) <= 4 for number in accounts)
        + message.holds("balance")
        + message.holds("refid")
        + message.holds("otp")
        + names_bank
        + min(len(wording), 3)
    )


def _informality(message: Message) -> int:
    hits = message.hits(Cue.PERSONAL)
    return min(len({hit.first for hit in hits if not message.tokens[hit.first].is_name}), 3)
