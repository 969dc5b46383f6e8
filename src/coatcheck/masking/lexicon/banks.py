"""The banks and wallets of `words/banks.yaml`. They stay readable unless they are the party."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

from coatcheck.masking.lexicon.tokens import word_key


class Bank(NamedTuple):
    name: str
    currency: str | None = None
    """What its accounts are kept in, unless it works in many countries."""
    is_wallet: bool = False


class Listing(NamedTuple):
    bank: Bank
    spellings: list[str]
    sender_ids: list[str]


@cache
def listed_banks() -> list[Listing]:
    listings = []
    for section in ("banks", "wallets"):
        for currency, banks in _file()[section].items():
            for name, written in banks.items():
                bank = Bank(name, None if currency == "any" else currency, section == "wallets")
                in_text, _, sender_ids = (written or "").partition(";")
                listings.append(Listing(bank, _split(in_text) or [name], _split(sender_ids)))
    return listings


@cache
def wallet_names() -> frozenset[str]:
    return frozenset(bank.name for bank, _, _ in listed_banks() if bank.is_wallet)


def banks_beginning_with(key: str) -> Sequence[list[str]]:
    """Each name as the keys of its words, the longest last."""
    return _names_by_first_word().get(key, ())


@cache
def _names_by_first_word() -> dict[str, list[list[str]]]:
    spellings = [spelling for listing in listed_banks() for spelling in listing.spellings]
    keys = (
        word_key(name).replace("-", " ").split() for name in spellings + _split(_file()["others"])
    )
    names = defaultdict(list)
    for name in sorted(keys, key=len):
        names[name[0]].append(name)
    return dict(names)


def _split(names: str) -> list[str]:
    return [name for part in names.replace("\n", ",").split(",") if (name := part.strip())]


@cache
def _file() -> Any:
    source = files("coatcheck.masking.lexicon") / "words" / "banks.yaml"
    return yaml.load(source.read_text(encoding="utf-8"), yaml.CSafeLoader)
