"""Which bank or wallet a message comes from. The names are in `banks.yaml`."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import regex
import yaml

from coatcheck.masking.lexicon.phrases import PhraseBook, longest
from coatcheck.masking.lexicon.tokens import Token

# The operator's prefix and the kind of traffic around an Indian header: "VM-HDFCBK-S".
_ROUTING = regex.compile(r"^[A-Z]{2}-(?=\w{5})|-[A-Z]$")
_NOT_ALPHANUMERIC = regex.compile(r"[\W_]+")
_UNLISTED = regex.compile(r"\b(?!Your|The|Dear|From|To|In)(?:\p{Lu}\p{L}{1,20} ){1,2}Bank\b")
_SIGNING_OFF = regex.compile(r"[-.:\n] ?$")
_SHORTEST_PREFIX = 4


class Bank(NamedTuple):
    name: str
    currency: str | None = None
    """What its accounts are kept in, unless it works in many countries."""


class _Directory(NamedTuple):
    names: PhraseBook[Bank]
    senders: dict[str, Bank]


def bank_of(text: str, tokens: Sequence[Token], sender: str | None) -> Bank | None:
    """By the sender, the signature, or else the first bank named that is not the other party's."""
    if bank := bank_of_sender(sender or ""):
        return bank
    mentions = longest(_directory().names.find(tokens))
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


def bank_of_sender(sender: str) -> Bank | None:
    """A header may add to a bank's name ("HDFCBK"), but "Chase Miller" is somebody else."""
    header = _ROUTING.sub("", sender.strip()[:60])
    squeezed = _squeeze(header)
    is_header = " " not in header and not header.istitle()
    shortest = min(_SHORTEST_PREFIX, len(squeezed)) if is_header else len(squeezed)
    senders = _directory().senders
    for length in range(len(squeezed), shortest - 1, -1):
        if bank := senders.get(squeezed[:length]):
            return bank
    return senders.get(squeezed.removesuffix("bank"))


def is_bank(name: str) -> bool:
    """Whether the whole of a name is a bank's. A wallet, such as PayPal, can be a party."""
    bare = _squeeze(name).removesuffix("ltd").removesuffix("limited")
    return bare.endswith("bank") and bare in _directory().senders


def _squeeze(name: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", name).casefold()


@cache
def _directory() -> _Directory:
    directory = _Directory(PhraseBook(), {})
    listed = yaml.safe_load((files(__package__) / "banks.yaml").read_text(encoding="utf-8"))
    for currency, banks in listed.items():
        for name, spellings in banks.items():
            bank = Bank(name, None if currency == "any" else currency)
            in_text, _, in_headers = (spellings or "").partition(";")
            directory.names.add(bank, in_text if in_text.strip() else name)
            for spelling in (name, *in_text.split(","), *in_headers.split(",")):
                directory.senders.setdefault(_squeeze(spelling), bank)
    del directory.senders[""]
    return directory
