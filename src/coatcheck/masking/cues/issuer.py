"""Which bank or wallet a message comes from."""

from functools import cache, lru_cache
from typing import Final

import regex

from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.banks import Bank, listed_banks
from coatcheck.masking.lexicon.phrases import PhraseBook, longest
from coatcheck.masking.lexicon.vocabulary import is_english

# The operator's prefix and the kind of traffic around an Indian header: "VM-HDFCBK-S".
_ROUTING = regex.compile(r"^[A-Z]{2}-(?=\w{5})|-[A-Z]$")
_NOT_ALPHANUMERIC = regex.compile(r"[\W_]+")
_UNLISTED = regex.compile(r"\b(?!Your|The|Dear|From|To|In)(?:\p{Lu}\p{L}{1,20} ){1,2}Bank\b")
_HEADING = regex.compile(r"\p{Lu}\p{L}{2,20}(?=:| (?i:acct|alert|card)\b)")
_SIGNING_OFF = regex.compile(r"[-.:\n] ?$")
_SHORTEST_PREFIX: Final = 4


def bank_of(message: CuedText, sender: str | None) -> Bank | None:
    """By the sender, the signature, or else the first bank named that is not the other party's."""
    if bank := bank_of_sender(sender or ""):
        return bank
    text, tokens = message.text, message.tokens
    # Where senders are bare numbers, the writer's name heads the message.
    if (heading := _HEADING.match(text)) and (bank := _by_sender().get(_squeeze(heading[0]))):
        return bank
    mentions = longest(_by_spelling().find(tokens))
    if mentions and mentions[-1].last == len(tokens) - 1:
        start = tokens[mentions[-1].first].start
        if _SIGNING_OFF.search(text, max(start - 3, 0), start):
            return mentions[-1].label
    for match in mentions:
        beside = tokens[max(match.first - 1, 0) : match.last + 1]
        is_in_narration = text.endswith("/", 0, tokens[match.first].start)
        if not is_in_narration and not any(token.is_name for token in beside):
            return match.label
    unlisted = _UNLISTED.search(text)
    return Bank(unlisted[0]) if unlisted else None


def bank_in_title(title: str) -> str | None:
    bank = bank_of(CuedText(title, ()), None)
    return bank.name if bank else None


@lru_cache(maxsize=1024)  # Erasure empties it.
def bank_of_sender(sender: str) -> Bank | None:
    """A header may add to a bank's name ("HDFCBK"), but "Chase Miller" is somebody else."""
    header = _ROUTING.sub("", sender.strip()[:60])
    squeezed = _squeeze(header)
    is_header = " " not in header and not header.istitle()
    shortest = min(_SHORTEST_PREFIX, len(squeezed)) if is_header else len(squeezed)
    senders = _by_sender()
    for length in range(len(squeezed), shortest - 1, -1):
        # CREDIT is not CRED's header.
        if (bank := senders.get(squeezed[:length])) and (
            length == len(squeezed) or not is_english(squeezed)
        ):
            return bank
    return senders.get(squeezed.removesuffix("bank"))


def is_bank(name: str) -> bool:
    """Whether the whole of a name is a listed bank's. A wallet, such as PayPal, can be a party."""
    bare = _squeeze(name).removesuffix("ltd").removesuffix("limited")
    return bare.endswith("bank") and bare in _by_sender()


def _squeeze(name: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", name).casefold()


@cache
def _by_spelling() -> PhraseBook[Bank]:
    book: PhraseBook[Bank] = PhraseBook()
    for bank, spellings, _ in listed_banks():
        book.add(bank, ",".join(spellings))
    return book


@cache
def _by_sender() -> dict[str, Bank]:
    senders: dict[str, Bank] = {}
    for bank, spellings, sender_ids in listed_banks():
        for spelling in (bank.name, *spellings, *sender_ids):
            senders.setdefault(_squeeze(spelling), bank)
    return senders
