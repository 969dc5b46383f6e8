"""Whether a message hands over a one-time code, and whether it is a receipt as well."""

from collections.abc import Sequence

from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.cues import Cue, Hit


def is_code(message: CuedText, verbs: Sequence[Hit]) -> bool:
    """Whether it hands over a one-time code, as against a receipt that mentions one."""
    cues = message.hits(Cue.CODE)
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
