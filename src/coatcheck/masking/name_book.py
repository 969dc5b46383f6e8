"""Each owner's known names: stored sealed, and mirrored in memory for detection."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from coatcheck.masking.detection.known_names import KnownNames, is_worth_knowing, name_key
from coatcheck.masking.findings import Finding
from coatcheck.storage.queries import names, owners
from coatcheck.storage.store import Transaction

# A `term` is only a word that might be a name, so it is not remembered as one.
_REMEMBERED_KINDS = frozenset({"receiver", "sender", "person"})


@dataclass
class _Mirror:
    revision: int
    known: KnownNames = field(default_factory=KnownNames)
    last_row_id: int = 0


class NameBook:
    def __init__(self) -> None:
        self._mirrors: dict[int, _Mirror] = {}
        self._lock = threading.Lock()

    def names_of(self, tx: Transaction, owner_id: int) -> KnownNames:
        """Includes what other processes have added. `tx` must not have added any itself."""
        revision = owners.revision(tx, owner_id)
        with self._lock:
            mirror = self._mirrors.get(owner_id)
            if mirror is None or mirror.revision < revision:
                mirror = self._mirrors[owner_id] = _Mirror(revision)
            for row_id, name, kind in names.added_after(tx, owner_id, mirror.last_row_id):
                mirror.known.add(name, kind)
                mirror.last_row_id = row_id
            return mirror.known


def names_in(text: str, findings: Sequence[Finding]) -> Iterator[tuple[str, str]]:
    for finding in findings:
        if finding.kind in _REMEMBERED_KINDS:
            yield text[finding.start : finding.end], finding.kind


def remember_names(tx: Transaction, owner_id: int, found: Iterable[tuple[str, str]]) -> int:
    """Store each (name, kind) that is new and safe to mask everywhere, and say how many."""
    by_key: dict[str, tuple[str, str]] = {}
    for name, kind in found:
        if is_worth_knowing(name):
            by_key.setdefault(name_key(name), (name, kind))
    return names.add(tx, owner_id, by_key)
