"""When two spellings are one party, and which parties a question means."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.lexicon.names import NameClass, class_of

_OPENINGS = frozenset({"the", "www"})
_LEGAL_ENDINGS = frozenset("ltd limited pvt private llc llp inc plc gmbh corp com in".split())
# After a business's name they make no other party. Banks cut the last one short.
_TRADE_WORDS = """
    pay payment payments online retail store stores seller services systems technologies internet
    digital marketplace designs india international global pos ecommerce in
""".split()
# A shorter beginning matches by chance: "ram" is not "Ramesh".
_LEAST_FUSED_LETTERS = 6


@lru_cache(maxsize=16_384)
def party_key(name: str) -> str:
    """`SWIGGY`, `Swiggy Ltd`, `swiggy.com` and `swiggy@icici` are one party."""
    words = name_key(name.partition("@")[0] or name).split()
    while len(words) > 1 and words[-1] in _LEGAL_ENDINGS:
        words.pop()
    while len(words) > 1 and words[0] in _OPENINGS:
        words.pop(0)
    return " ".join(words) or name


def is_name(party: str) -> bool:
    """Rather than a UPI id or a phone number."""
    return "@" not in party and any(map(str.isalpha, party))


def names_wallet(party: str | None, wallet: str | None) -> bool:
    return bool(party and wallet) and f"{party_key(party or '')} ".startswith(
        f"{party_key(wallet or '')} "
    )


def may_be_one_party(first: str | None, second: str | None) -> bool:
    """False only if both are names, and neither holds the start of the other's first word."""
    if not (first and second and is_name(first) and is_name(second)):
        return True
    keys = party_key(first), party_key(second)
    if keys[0] == keys[1]:
        return True
    # Not any word: "Kesari Restaurant" is not "Varuna Restaurant".
    starts = [next((word[:5] for word in key.split() if len(word) > 2), key) for key in keys]
    return starts[0] in keys[1].replace(" ", "") or starts[1] in keys[0].replace(" ", "")


@dataclass(frozen=True, slots=True)
class NameMatch:
    found: dict[int, str]
    near: list[str]
    """Names that were not counted, but that may have been meant too."""


class Names:
    """An owner's parties, banks or accounts."""

    def __init__(self, by_id: Mapping[int, str], key_of: Callable[[str], str]) -> None:
        self.by_id = by_id
        self._key_of = key_of
        self._keys = {label_id: key_of(name) for label_id, name in by_id.items()}
        self._fused = [(label_id, key.replace(" ", "")) for label_id, key in self._keys.items()]
        self.by_key = {key: by_id[label_id] for label_id, key in self._keys.items()}

    def match(self, wanted: str) -> NameMatch:
        """The name itself if it is known; otherwise every name that holds it."""
        key = self._key_of(wanted)
        fused = key.replace(" ", "")
        likely = [label_id for label_id, other in self._fused if fused in other] if key else []
        holding = {i: self.by_id[i] for i in likely if _holds(self._keys[i], key)}
        found = {i: name for i, name in holding.items() if self._keys[i] == key} or holding
        # A UPI id runs its holder's names together.
        whole = {self._keys[i].replace(" ", "") for i in found}
        found = found | {i: self.by_id[i] for i, other in self._fused if other in whole}
        if found and class_of(key.partition(" ")[0]) is not NameClass.NAME:
            found |= {i: self.by_id[i] for i in likely if _is_outlet(self.by_id[i], key)}
        near = [
            i
            for i in likely
            if i in holding or ("@" in self.by_id[i] and self._keys[i].startswith(fused))
        ]
        return NameMatch(found, [self.by_id[i] for i in near if found and i not in found])

    def resembling(self, wanted: str) -> list[str]:
        by_spelling = {
            spelling: name
            for key, name in self.by_key.items()
            for spelling in (key, *key.split()[:1])
        }
        close = difflib.get_close_matches(self._key_of(wanted), by_spelling, n=3, cutoff=0.7)
        return list(dict.fromkeys(by_spelling[spelling] for spelling in close))


def _is_outlet(party: str, business: str) -> bool:
    """Whether it is the business under another spelling: `Acme Pay India`, `acme.billdesk@bank`."""
    before, is_held, after = party_key(party).partition(business)
    if "@" in party and is_held and not before and after.startswith(" "):
        return True
    *whole, last = f"{before} {after}".split() or [""]
    return (
        bool(is_held)
        and all(word in _TRADE_WORDS for word in whole)
        and any(word.startswith(last) for word in _TRADE_WORDS)
        and ("@" in party or (not before and after.startswith(" ")))
    )


def _holds(name: str, part: str) -> bool:
    if f" {part} " in f" {name} ":
        return True
    fused = part.replace(" ", "")
    return len(fused) >= _LEAST_FUSED_LETTERS and name.replace(" ", "").startswith(fused)
