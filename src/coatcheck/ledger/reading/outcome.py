"""Whether money moved. A message leads with its news, so earlier words outweigh later ones.

"Purchase Rs 500" opens a receipt, but offers and reminders use the same nouns in endless ways.
So with no verb, it is the form of a record that counts, whatever the language.
"""

from collections.abc import Sequence
from typing import Final

from coatcheck.ledger.reading.facts import NonPayment
from coatcheck.ledger.reading.parties import reference_of
from coatcheck.ledger.reading.sums import Sum, Sums
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.cues import NOT_YET, NOUNS, VERBS, Cue, Hit

_SHORTEST_LIST: Final = 3


def is_anchored(message: CuedText) -> bool:
    """Whether it names an account, a reference, a balance or a time, as a bank's record does."""
    return message.has_clock_time or message.holds("account", "card", "refid", "balance")


def nothing_moved(message: CuedText, verbs: Sequence[Hit], amounts: Sequence[Sum]) -> bool:
    """Whether it tells of a payment that failed, is still to come, or is only on offer."""
    if message.has(Cue.FAILED):
        return not _moved_despite_failure(message, verbs)
    if _is_advertisement(message, verbs) or _is_mini_statement(amounts):
        return True
    priced = {message.sentence_of(amount.place) for amount in amounts}
    if told := priced & {message.sentence_of(verb.first) for verb in verbs}:
        # A bill may go on to recall the last payment.
        billed = priced & {message.sentence_of(due.first) for due in message.hits(Cue.DUE)}
        return bool(billed) and min(billed) < min(told)
    doubts = message.hits(*NOT_YET, Cue.DUE)
    if (
        not doubts
        or _is_confirmed(message, doubts)
        or _follows_a_record(message, doubts[0], amounts)
    ):
        return False
    # With nothing to confirm it, only a record that a mere footer follows still counts.
    if message.sentence_of(doubts[0].first) <= min(priced, default=0) or not is_anchored(message):
        return True
    return not all(_is_footer(message, doubt, verbs) for doubt in doubts)


def non_payment_of(message: CuedText, sums: Sums) -> NonPayment | None:
    """For a message in which nothing moved. None if it holds no money either."""
    if not (message.is_priced or sums.balances):
        return None
    if message.has(Cue.FAILED):
        return NonPayment.BOUNCED if message.has(Cue.RETURNED) else NonPayment.DECLINED
    if message.has(Cue.CONVERTED) and not message.has(Cue.OFFER):
        return NonPayment.CONVERSION
    if sums.balances and not sums.moved:
        return NonPayment.BALANCE
    for hit in message.hits(*NOT_YET, Cue.DUE):
        return NonPayment.OFFER if hit.label is Cue.OFFER else NonPayment.REMINDER
    return NonPayment.SUMMARY


def is_contradicted(message: CuedText, verbs: Sequence[Hit], amounts: Sequence[Sum]) -> bool:
    """Whether a message that seems to move no money bears the marks of a payment all the same."""
    failures = message.hits(Cue.FAILED)
    if not failures:
        is_particular = message.holds("refid") or message.has_masked_account
        is_booked = bool(amounts) and is_particular and _states_balance(message)
        is_booked &= message.holds("refid") or not message.has(Cue.DUE)
        is_settled = message.has(Cue.DONE) and message.has(Cue.CARD_BILL)
        return (is_booked or is_settled) and not message.has(Cue.FUTURE)
    # Money is said to have moved, and the failure is only told of afterwards.
    if not (verbs and is_anchored(message)):
        return False
    if message.holds("balance") and verbs[0].last < failures[0].first:
        return True
    return message.sentence_of(verbs[0].first) < message.sentence_of(failures[0].first)


def _states_balance(message: CuedText) -> bool:
    return any(not message.follows(place, Cue.OWED, 2) for place in message.places("balance"))


def _follows_a_record(message: CuedText, doubt: Hit, amounts: Sequence[Sum]) -> bool:
    """A kind of payment, its amount and the balance are a whole record, whatever comes after."""
    nouns = message.hits(Cue.OUTGOING, Cue.INCOMING)
    if not (nouns and amounts and nouns[0].first < amounts[0].place):
        return False
    left = (p for p in message.places("balance") if not message.follows(p, Cue.OWED, 2))
    return any(amounts[0].place < place < doubt.first for place in left)


def _has_amount(message: CuedText, sentence: int) -> bool:
    return any(message.sentence_of(place) == sentence for place in message.places("amount"))


def _is_confirmed(message: CuedText, doubts: Sequence[Hit]) -> bool:
    """Whether "successful" is said of a payment, and not of a plan for one."""
    if not message.has(Cue.DONE):
        return False
    done = message.hits(Cue.DONE)[0]
    sentence = message.sentence_of(done.first)
    for doubt in doubts:
        if doubt.label is Cue.OFFER and message.has_clock_time and message.has(Cue.CARD):
            continue  # Cards have names such as "Bonus" and "Save".
        is_along = message.sentence_of(doubt.first) == sentence
        if doubt.first < done.first or (is_along and not _is_sequel(message, doubt)):
            return False
    return any(message.sentence_of(hit.first) <= sentence for hit in message.hits(*NOUNS, *VERBS))


def _is_sequel(message: CuedText, doubt: Hit) -> bool:
    """As in "the refund is processed and will show in two days"."""
    return doubt.label is Cue.OFFER or message.follows(doubt.first, Cue.AND, 2)


def _is_footer(message: CuedText, doubt: Hit, verbs: Sequence[Hit]) -> bool:
    """Whether a doubt in a later sentence is about something other than the first amount."""
    if doubt.label is Cue.REQUEST:
        return bool(verbs)
    if doubt.label is Cue.OFFER or verbs:
        return True
    is_purchase = any(hit.first < doubt.first for hit in message.hits(Cue.AT_SHOP))
    if doubt.label is Cue.DUE:
        has_own_sum = _has_amount(message, message.sentence_of(doubt.first))
        return is_purchase or (has_own_sum and message.holds("balance"))
    return message.holds("balance") or not any(
        message.governs(doubt, verb) for verb in message.hits(*VERBS)
    )


def _moved_despite_failure(message: CuedText, verbs: Sequence[Hit]) -> bool:
    """The money of a failed payment came back, or the bank charged for the failure."""
    failures = message.hits(Cue.FAILED)
    denied = {place for failure in failures for place in failure.places}
    standing = [verb for verb in verbs if denied.isdisjoint(verb.places)]
    if not standing:
        return False
    if message.has(Cue.REFUND) and any(verb.label is Cue.CAME_IN for verb in standing):
        return True
    sentence = message.sentence_of(standing[0].first)
    return _has_amount(message, sentence) and any(
        message.sentence_of(hit.first) == sentence for hit in message.hits(Cue.PENALTY)
    )


def _is_advertisement(message: CuedText, verbs: Sequence[Hit]) -> bool:
    """An advertisement that poses as a payment, but can name no account and no payer."""
    offers = message.hits(Cue.OFFER)
    if not offers:
        return False
    is_receipt = verbs and verbs[0].label is Cue.WENT_OUT and verbs[0].first < offers[0].first
    return (
        not is_receipt
        and not is_anchored(message)
        and not message.has(Cue.DONE, Cue.REFUND)
        and not (verbs and message.places("sender") and not _is_lure(message, offers[0], verbs[0]))
    )


def _is_lure(message: CuedText, offer: Hit, verb: Hit) -> bool:
    """Whether the news itself sends the reader to a link for the money."""
    is_along = message.sentence_of(offer.first) == message.sentence_of(verb.first)
    return is_along and message.holds("url")


def _is_mini_statement(amounts: Sequence[Sum]) -> bool:
    """A list of earlier payments, each of which had a message of its own."""
    return len({amount.money.value for amount in amounts if amount.sign}) >= _SHORTEST_LIST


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


def is_code(message: CuedText, verbs: Sequence[Hit]) -> bool:
    """Whether it hands over a one-time code, as against a receipt that mentions one."""
    cues = message.hits(Cue.CODE)
    if message.has_masked_account and message.holds("balance") and not message.aside:
        return False  # It is a card payment's authorisation code.
    if not cues:
        return message.holds("otp") and not (
            verbs or message.has(Cue.DONE) or message.holds("balance")
        )
    if not message.holds("otp") and not any(_has_digits(message, cue) for cue in cues):
        return False
    if not verbs:
        return message.holds("otp") or not message.holds("balance")
    if message.sentence_of(verbs[0].first) < message.sentence_of(cues[0].first):
        return message.holds("otp") and not message.holds("balance", "refid")
    return message.holds("otp") or cues[0].first < verbs[0].first


def opens_as_receipt(message: CuedText, verbs: Sequence[Hit]) -> bool:
    """Whether a sum is said to be paid before any word of the code: "Paid Rs 90. OTP 1234"."""
    code = min([*message.places("otp"), *(cue.first for cue in message.hits(Cue.CODE))], default=0)
    priced = {message.sentence_of(place) for place in message.places("amount") if place < code}
    return any(
        hit.first < code and message.sentence_of(hit.first) in priced
        for hit in (*verbs, *message.hits(Cue.DONE))
    ) and (message.has(Cue.HANDOVER) or not message.has(Cue.FUTURE, Cue.REQUEST))


def _has_digits(message: CuedText, cue: Hit) -> bool:
    """Whether a number that could be the code stands in the cue's sentence, or opens the next."""
    sentence = message.sentence_of(cue.first)
    return "#otp_" in message.text or any(
        message.sentence_of(place) == sentence or place == cue.last + 1
        for place in message.places("number", "secret", "refid", "id")
    )
