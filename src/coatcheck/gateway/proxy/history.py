"""Telling a request's history from its new text, so that history is append-only.

A client's text is remembered under its *position*, a digest of all that the client has said up to
the end of that turn. It is replayed only after the same words, and so it never escapes a value
that another conversation has since made private. Structure and cache markers are no part of it.
"""

import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Final, NamedTuple

from coatcheck.errors import InvalidInput
from coatcheck.gateway.egress.outbound import canonical, read_json
from coatcheck.gateway.proxy.outline import Outline, Slot, Turn
from coatcheck.gateway.queries import chain_rows, replay_rows
from coatcheck.masking.detection.echo import Sought
from coatcheck.masking.values import Money, Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.prompts.layout import PROXY_INSTRUCTION
from coatcheck.recent import Recent, Revision
from coatcheck.storage import owners
from coatcheck.storage.keyring import framed
from coatcheck.storage.store import Transaction


class Replay(NamedTuple):
    masked: str = ""
    placeholders: Sequence[str] = ()
    """Those that stand for a value. One that a model made up is not among them."""
    own_words: Sequence[str] = ()
    """What looks like a respelt placeholder, but is the user's own word."""
    results: Sequence[Sequence[str]] = ()
    """As `Exchange.results` gives them."""
    holds_media: bool = False
    policy_version: str = ""
    respelt: Sequence[Sequence[Any]] = ()
    """The fields of each `Respelt`."""

    @property
    def shown(self) -> list[Value]:
        """What its results showed the client."""
        return [
            Value(kind[0], text)
            if kind
            else Value("amount", text, Money(Decimal(text), code or None))
            for text, code, *kind in self.results
        ]


class Memory:
    def __init__(self, tx: Transaction, scope: Scope) -> None:
        self._replays = replay_rows(tx, scope.owner_id, scope.session)
        self._chains = chain_rows(tx, scope.owner_id, scope.session)

    def recall(self, keys: Iterable[bytes]) -> dict[bytes, Replay]:
        return {key: Replay(*json.loads(row)) for key, row in self._replays.get(keys).items()}

    def remember(self, entries: Mapping[bytes, Replay]) -> None:
        self._replays.put({key: json.dumps(entry).encode() for key, entry in entries.items()})

    def held_under(self, handles: Iterable[str]) -> dict[str, Replay]:
        """What the provider knows of the conversation when it is given each handle."""
        by_key = {_digest(handle): handle for handle in handles}
        return {by_key[k]: Replay(*json.loads(row)) for k, row in self._chains.get(by_key).items()}

    def holds(self, handle: str) -> bool:
        return bool(self.held_under([handle]))

    def hold(self, handles: Iterable[str], entry: Replay) -> None:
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


def signed_under(policy_version: str) -> str:
    """A signature covers our instruction too."""
    return f"{policy_version} {zlib.crc32(PROXY_INSTRUCTION.encode())}"


def _digest(*parts: str | bytes) -> bytes:
    return hashlib.sha256(framed(*parts)).digest()


@dataclass(frozen=True, slots=True, repr=False)
class Recalled:
    replayed: dict[Slot, Replay]
    new: dict[Slot, bytes]
    """Each with the key under which to remember it."""
    position: Position
    """Where the reply will stand."""
    values: dict[str, Value]
    earlier: list[Sought]
    """Those values, and what its results showed."""
    own_words: set[str]
    results: set[tuple[str, ...]]
    stale_signatures: set[str]
    """Of blocks that were written under another policy, or about a value since erased."""
    chained: list[str]
    """What the client wrote in turns that only the provider still holds."""


def recall(
    tx: Transaction, scope: Scope, policy_version: str, outline: Outline, lineage: str = ""
) -> Recalled:
    """A client's text is replayed only in the `lineage` in which it was first sent."""
    memory = Memory(tx, scope)
    held = _held(memory, outline)
    keys, positions = _keys(outline, policy_version, lineage)
    result_keys = {position.key_of_results for position in positions}
    rows = memory.recall(result_keys.union(*keys.values()))

    mentioned = _placeholders_of([*rows.values(), *held.values()])
    wanted = set(Vault(tx, scope).placeholders()) if scope.session else mentioned
    sought = _values_of(tx, scope, wanted)
    live = {placeholder for placeholder in wanted if placeholder in sought}
    erased = mentioned - live
    replayed, new = {}, {}
    for slot, its_keys in keys.items():
        entry = next((rows[key] for key in its_keys if key in rows), None)
        if entry and erased.isdisjoint(entry.placeholders) and _fits(slot, entry):
            replayed[slot] = entry
        else:
            new[slot] = its_keys[0]

    entries = [*replayed.values(), *held.values(), *(rows[k] for k in result_keys if k in rows)]
    sent = sorted(live if scope.session else live & _placeholders_of(entries))
    results = {tuple(result) for entry in entries for result in entry.results}
    return Recalled(
        replayed,
        new,
        positions[-2],
        {placeholder: sought[placeholder].value for placeholder in sent},
        [*map(sought.__getitem__, sent), *map(Sought, Replay(results=list(results)).shown)],
        own_words={word for entry in entries for word in entry.own_words},
        results=results,
        stale_signatures={
            handle
            for handle, entry in held.items()
            if entry.policy_version != signed_under(policy_version)
            or not erased.isdisjoint(entry.placeholders)
        },
        chained=[entry.masked for entry in held.values()],
    )


def _placeholders_of(entries: Iterable[Replay]) -> set[str]:
    return set[str]().union(*(entry.placeholders for entry in entries))


# In values, each of which takes about a kilobyte.
RECENT_VALUES: Final = Recent[dict[str, Sought]](room=30_000)


def _values_of(tx: Transaction, scope: Scope, placeholders: set[str]) -> Mapping[str, Sought]:
    """These and others. A chat names its values at every turn, and each is decrypted once."""
    if not placeholders:
        return {}
    revision = Revision(scope.owner_id, owners.revision(tx, scope.owner_id))
    key = tx.cipher, tx.lineage, scope
    recent = RECENT_VALUES.get(revision, key) or {}
    if missing := placeholders.difference(recent):
        recent |= {p: Sought(value) for p, value in Vault(tx, scope).values_of(missing).items()}
        RECENT_VALUES.keep(revision, key, recent, len(recent))
    return recent


def _held(memory: Memory, outline: Outline) -> dict[str, Replay]:
    references = {reference for turn in outline.turns for reference in turn.references}
    held = memory.held_under([*references, *outline.handles])
    if not references <= held.keys():
        raise InvalidInput(
            "The request refers to a response or an item that this gateway did not relay for "
            "this owner and session, so its placeholders are unknown. Send the history itself."
        )
    return held


def _keys(
    outline: Outline, policy_version: str, lineage: str
) -> tuple[dict[Slot, list[bytes]], list[Position]]:
    """Where each slot may be remembered, best first, and the position after each turn."""
    keys, positions = {}, [Position.start(signed_under(policy_version) + lineage)]
    for turn in outline.turns:
        positions.append(position := positions[-1].after(turn))
        for slot in turn.slots:
            if turn.is_models:
                gist = gist_of(slot.text, is_tree=slot.is_tree)
                keys[slot] = [position.key_of_reply(gist), key_anywhere(policy_version, gist)]
            else:
                keys[slot] = [position.key_of(slot)]
    return keys, positions


def _fits(slot: Slot, entry: Replay) -> bool:
    """A model may have written JSON that only became valid when it was restored."""
    try:
        return not slot.is_tree or read_json(entry.masked) is not None
    except ValueError:
        return False
