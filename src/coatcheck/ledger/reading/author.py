"""Whether a person or a business wrote a message. In doubt it is a person: chat stays private."""

from typing import Final, Literal

import regex

from coatcheck.ledger.reading.facts import Payment
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.cues.issuer import bank_of_sender
from coatcheck.masking.lexicon.cues import NOUNS, VERBS, Cue, cue_book
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.tokens import word_key

_PERSONAL_ADDRESS = regex.compile(r"\+?(?:[\s().-]*\d){9,}|\S+@\S+")
_BUSINESS_ADDRESS = regex.compile(
    r"""
      \d{3,8}                                   # A short code.
    | [A-Z]{2}-[A-Za-z0-9]{3,9}(?:-[A-Z])?      # A registered header: "VM-HDFCBK-S".
    """,
    regex.VERBOSE,
)
# "DentalCare" and "SWIGGY" are likely brands, but a contact may be saved so too.
_BRAND_LIKE = regex.compile(r"[A-Z0-9_.-]{3,}|[A-Z]{2,5} .*|\S*[a-z][A-Z]\S*|.*(?i:bank|pay|card)")
_SIGNED_SUM = regex.compile(r"(?<!\S)[-−+](?:\p{Sc} ?)?\d{1,3}[.,]\d\d")
_STAMP = regex.compile(r"\d:\d\d:\d\d|\b\d\d([-/.])\d\d\1(?:20)?\d\d\b")
_CODED_SUM = regex.compile(r"\d[.,]\d\d ?[A-Z]{3}\b")
_QUESTION = regex.compile(r"[^.!?؟\n]*[?؟]")

# The points that a message needs to count as a business's, by what is known of its sender.
_FROM_A_BRAND: Final = 1
_FROM_NOBODY: Final = 3
_FROM_A_NAME: Final = 4
_FROM_A_PHONE: Final = 5


def is_personal(message: CuedText, sender: str | None, *, names_bank: bool) -> bool:
    sender = (sender or "").strip()[:100]
    is_phone = _PERSONAL_ADDRESS.fullmatch(sender)
    if _BUSINESS_ADDRESS.fullmatch(sender) or (not is_phone and bank_of_sender(sender)):
        return False
    if sender and message.text.casefold().startswith(f"{sender.casefold()}:") and message.is_priced:
        return False  # Only a business heads a message with its own name.
    points = names_bank + _record_points(message) + _wording_points(message)
    if is_phone:
        return points < _FROM_A_PHONE
    if _is_contact(sender) and not _BRAND_LIKE.fullmatch(sender):
        # Many a bank is called what a person might be.
        is_record = _record_points(message) > 1 and not message.has(Cue.PERSONAL)
        return points + is_record * _receipt_points(message) < _FROM_A_PHONE
    if sender and not _BRAND_LIKE.fullmatch(sender):
        return points + (points > 0) * _receipt_points(message) < _FROM_A_NAME
    if sender:
        return points + _receipt_points(message) < _FROM_A_BRAND
    return points + (0 if _is_hearsay(message) else _receipt_points(message)) < _FROM_NOBODY


def odds_of_a_business(
    message: CuedText, sender: str | None
) -> Literal["likely", "possible", "no"]:
    """For a message about money that stays private as chat. An unlisted bank looks just so."""
    sender = (sender or "").strip()[:100]
    is_personal_in_words = _wording_points(message) < 0 or (
        message.has(Cue.PERSONAL) and not _record_points(message)
    )
    if is_personal_in_words or (_is_hearsay(message) and not message.is_foreign):
        return "no"
    if _PERSONAL_ADDRESS.fullmatch(sender):
        return "possible" if _record_points(message) > 1 else "no"
    is_saved = sender.istitle() and all(map(is_ordinary, sender.split()))  # "Mum", "Landlord"
    if is_saved or _is_contact(sender):
        # Banks and apps are called George and Maya too.
        is_formal = message.has(Cue.YOU, Cue.BUSINESS, Cue.CARD) or message.is_foreign
        is_possible = _record_points(message) > 1 or (is_formal and " " not in sender)
        return "possible" if is_possible else "no"
    return "likely" if message.is_priced or _record_points(message) else "no"


def is_bait(message: CuedText, sender: str | None, payment: Payment) -> bool:
    """News of money that came in, with a link, from a person's number or with nothing to check."""
    if payment.direction != "in" or not message.holds("url"):
        return False
    if _PERSONAL_ADDRESS.fullmatch((sender or "").strip()[:100]):
        return True
    return not (payment.party or message.holds("account", "card", "refid", "balance"))


def _is_contact(sender: str) -> bool:
    words = sender.split()
    return bool(words) and words[0].istitle() and class_of(word_key(words[0])) is NameClass.NAME


def _record_points(message: CuedText) -> int:
    """For the values that machines write and people seldom do."""
    is_signed = _SIGNED_SUM.search(message.text) is not None and message.is_priced
    kinds = sum(message.holds(kind) for kind in ("balance", "refid", "otp"))
    is_stamped = bool(_STAMP.search(message.text) or _CODED_SUM.search(message.text))
    return 2 * message.has_masked_account + is_signed + is_stamped + kinds


def _wording_points(message: CuedText) -> int:
    formal, business, personal = (
        len({message.tokens[hit.first].key for hit in message.hits(cue)})
        for cue in (Cue.FORMAL, Cue.BUSINESS, Cue.PERSONAL)
    )
    has_status = message.has(Cue.FAILED, Cue.DUE) or (
        message.has(Cue.DONE) and message.has(Cue.CARD, Cue.FROM_OWNER, Cue.TO_OWNER)
    )
    return min(2 * formal + business + has_status, 6) - 2 * personal


def _receipt_points(message: CuedText) -> int:
    """For a terse record such as "Paid Rs 500 to Asha", which a friend might also write."""
    if not message.is_priced:
        return 0
    amounts = message.places("amount")[:1]
    has_heading = any(
        noun.first <= 1 or any(0 < place - noun.last <= 3 for place in amounts)
        for noun in message.hits(*NOUNS)
    )
    return 2 + (has_heading or message.has(*VERBS) or message.holds("card"))


def _is_hearsay(message: CuedText) -> bool:
    """As in "Asha paid Rs 500": a bank's news is about the reader, and no question."""
    verbs, amounts = message.hits(*VERBS), message.places("amount")
    if not verbs and _is_contact(message.text[:40]):
        # Without its accent, "pagó" is "pago".
        verbs = [noun for noun in message.hits(*NOUNS) if noun.first <= 2]
    if not verbs or not amounts or message.has(Cue.YOU, Cue.DONE) or _record_points(message):
        return False
    if _QUESTION.match(message.text, message.tokens[amounts[0]].end) and not message.aside:
        return True
    sentence = message.sentence_of(verbs[0].first)
    start = next(p for p, token in enumerate(message.tokens) if token.sentence == sentence)
    subject = message.tokens[start]
    if not start < min(verbs[0].first, amounts[0]):
        return False
    is_heading = ":" in message.text[subject.end : message.tokens[verbs[0].first].start]
    is_named = subject.is_name or (subject.finding is not None and subject.finding.kind == "term")
    is_named &= not cue_book().spells(subject.key) or class_of(subject.key) is NameClass.NAME
    return not is_heading and (
        is_named or any(h.first == start for h in message.hits(Cue.SOMEBODY))
    )
