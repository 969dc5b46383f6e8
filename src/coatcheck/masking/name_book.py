"""Each owner's known names: stored sealed, and mirrored in memory for detection."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from coatcheck.masking.detection.known_names import (
    KnownNames,
    beginnings_of,
    is_worth_knowing,
    name_key,
)
from coatcheck.masking.findings import Finding
from coatcheck.masking.queries import names, tombstones
from coatcheck.storage import owners
from coatcheck.storage.store import Transaction

# A `term` is only a word that might be a name, so it is not remembered as one.
_REMEMBERED_KINDS = frozenset({"receiver", "sender", "person"})


@dataclass
class _NameMirror:
    lineage: object
    revision: int
    known: KnownNames
    forgotten: KnownNames
    last_name: int = 0
    last_tombstone: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Its own, so that reading one owner's many names keeps no other owner waiting."""

    def catch_up(self, tx: Transaction, owner_id: int) -> None:
        for row_id, name, kind in names.added_after(tx, owner_id, self.last_name):
            self.known.add(name, kind)
            self.last_name = row_id
        for row_id, key, its_kind in tombstones.added_after(tx, owner_id, self.last_tombstone):
            self.forgotten.add_disguised(key, its_kind)
            self.last_tombstone = row_id


class NameBook:
    def __init__(self) -> None:
        self._mirrors: dict[int, _NameMirror] = {}
        self._lock = threading.Lock()

    def names_of(self, tx: Transaction, owner_id: int) -> KnownNames:
        """Includes what other processes have added. `tx` must not have added any itself."""
        revision = owners.revision(tx, owner_id)
        with self._lock:
            mirror = self._mirrors.get(owner_id)
            if mirror is None or mirror.revision < revision or mirror.lineage != tx.lineage:
                forgotten = KnownNames(partial(tombstones.disguise, tx.cipher, owner_id))
                mirror = _NameMirror(
                    tx.lineage, revision, KnownNames(forgotten=forgotten), forgotten
                )
                self._mirrors[owner_id] = mirror
        with mirror.lock:
            if mirror.revision == revision:  # An older transaction may still see erased names.
                mirror.catch_up(tx, owner_id)
        return mirror.known

    def drop_outdated(self, tx: Transaction) -> None:
        """They may hold names that were erased."""
        for owner_id, mirror in self._mirrors.copy().items():
            if mirror.lineage != tx.lineage:
                self._mirrors.pop(owner_id, None)
            elif mirror.revision < owners.revision(tx, owner_id):
                self.names_of(tx, owner_id)


def keep_masked(tx: Transaction, owner_id: int, values: Iterable[tuple[str, str]]) -> None:
    """Leave a keyed hash of each (value, kind), by which it is still found once it is erased."""
    keys: dict[str, str | None] = {}
    for value, kind in values:
        if beginnings := beginnings_of(value):
            for key in beginnings:
                keys.setdefault(key, None)
            keys[beginnings[-1]] = kind
    tombstones.add(tx, owner_id, keys)


def names_in(text: str, findings: Sequence[Finding]) -> Iterator[tuple[str, str]]:
    for finding in findings:
        if finding.kind in _REMEMBERED_KINDS:
            yield text[finding.start : finding.end], finding.kind


def remember_names(
    tx: Transaction,
    owner_id: int,
    found: Iterable[tuple[str, str]],
    known: KnownNames | None = None,
) -> int:
    """Store each (name, kind) that is new and safe to mask everywhere, and say how many.

    `known`, if nothing was erased since it was read, spares the store most of the look-ups.
    """
    by_key: dict[str, tuple[str, str]] = {}
    for name, kind in found:
        if kind not in _REMEMBERED_KINDS:
            continue
        key = name_key(name)
        if key not in by_key and not (known and known.has(key)) and is_worth_knowing(name):
            by_key[key] = name, kind
    return names.add(tx, owner_id, by_key)
