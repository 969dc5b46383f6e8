"""What makes history append-only: the provider's version of each text that a client may resend.

A client's text is remembered under its *position*, a digest of all that the client has said up to
the end of that turn. It is replayed only after the same words, and so it never escapes a value
that another conversation has since made private. Structure and cache markers are no part of it.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from coatcheck.gateway.flows.proxy.outline import Slot, Turn
from coatcheck.gateway.flows.proxy.wire import canonical
from coatcheck.masking.vault import Scope
from coatcheck.storage.queries.replays import chain_rows, replay_rows
from coatcheck.storage.store import Transaction


class Entry(NamedTuple):
    masked: str = ""
    placeholders: Sequence[str] = ()
    """Those that stand for a value. One that a model made up is not among them."""
    own_words: Sequence[str] = ()
    """What looks like a respelt placeholder, but is the user's own word."""
    results: Sequence[Sequence[str]] = ()
    """The decimal and the currency, if any, of each result that was calculated."""
    holds_media: bool = False
    policy_version: str = ""


class Memory:
    def __init__(self, tx: Transaction, scope: Scope) -> None:
        self._replays = replay_rows(tx, scope.owner_id, scope.session)
        self._chains = chain_rows(tx, scope.owner_id, scope.session)

    def recall(self, keys: Iterable[bytes]) -> dict[bytes, Entry]:
        return {key: Entry(*json.loads(row)) for key, row in self._replays.get(keys).items()}

    def remember(self, entries: Mapping[bytes, Entry]) -> None:
        self._replays.put({key: json.dumps(entry).encode() for key, entry in entries.items()})

    def held_under(self, handles: Iterable[str]) -> dict[str, Entry]:
        """What the provider knows of the conversation when it is given each handle."""
        by_key = {_digest(handle): handle for handle in handles}
        return {by_key[k]: Entry(*json.loads(row)) for k, row in self._chains.get(by_key).items()}

    def hold(self, handles: Iterable[str], entry: Entry) -> None:
        self._chains.put(dict.fromkeys(map(_digest, handles), json.dumps(entry).encode()))


class Position(NamedTuple):
    history: bytes
    last_turn: bytes
    """A digest of the client's latest turn alone, which outlasts a change to earlier ones."""

    @classmethod
    def start(cls, policy_version: str) -> "Position":
        return cls(_digest(policy_version), b"")

    def after(self, turn: Turn) -> "Position":
        """A model's turns leave it alone: clients regroup and trim those as they like."""
        if turn.is_models or not (turn.slots or turn.references):
            return self
        said = _digest(*turn.references, *(slot.text for slot in turn.slots))
        return Position(_digest(self.history, said), said)

    def key_of(self, slot: Slot) -> bytes:
        return _digest(self.history, slot.leaf.name, slot.key, str(slot.is_tree), slot.text)

    def key_of_reply(self, gist: bytes) -> bytes:
        return _digest(self.history, gist)

    @property
    def key_of_results(self) -> bytes:
        """The same under any policy: a result stays private when its turn is masked afresh."""
        return _digest("results", self.last_turn)


def gist_of(restored: str, *, is_tree: bool) -> bytes:
    """Of a model's text. Clients parse JSON and write it back in their own way."""
    return _digest(canonical(restored) or f"{is_tree} {restored}")


def key_anywhere(policy_version: str, gist: bytes) -> bytes:
    """Finds a model's text after the client has cut or changed the turns before it."""
    return _digest("anywhere", policy_version, gist)


def _digest(*parts: str | bytes) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        digest.update(len(data).to_bytes(8) + data)
    return digest.digest()
