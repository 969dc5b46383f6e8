"""The operator's policies with an admin's terms, each with its detector, and each owner's known
names.
"""

import hashlib
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, partial
from typing import TYPE_CHECKING

from coatcheck.audit import log
from coatcheck.audit.queries import audit
from coatcheck.errors import SettingsError
from coatcheck.masking.detection.known_names import (
    NOT_REMEMBERED,
    KnownNames,
    beginnings_of,
    is_distinctive_value,
    name_key,
    term_key,
)
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy
from coatcheck.masking.queries import names, policy_terms, tombstones, vault
from coatcheck.masking.values import Finding, Value
from coatcheck.recent import Revision
from coatcheck.storage import owners
from coatcheck.storage.store import Store, Transaction

if TYPE_CHECKING:
    from coatcheck.masking.detection.detector import Detector

# A `term` is only a word that might be a name, so it is not remembered as one.
_REMEMBERED_KINDS = frozenset({"receiver", "sender", "person"})
_KINDS_WITH_CUES = ("secret", "id", "account", "card", "phone", "address", "upi", "refid")


@dataclass
class _NameMirror:
    lineage: object
    revision: int
    known: KnownNames
    forgotten: KnownNames
    last_name: int = 0
    last_tombstone: int = 0
    has_read_vault: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Its own, so that reading one owner's many names keeps no other owner waiting."""

    def catch_up(self, tx: Transaction, owner_id: int) -> None:
        if not self.has_read_vault:  # A store of the first release listed only its names.
            for content in vault.contents_of_kinds(tx, owner_id, _KINDS_WITH_CUES):
                kind, text, _ = Value.from_bytes(content)
                if is_distinctive_value(text, kind):
                    self.known.add(text, kind)
            self.has_read_vault = True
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


def tombstones_for(
    tx: Transaction, owner_id: int, values: Iterable[tuple[str, str]]
) -> dict[str, str | None]:
    """The keyed hashes by which each (value, kind) is still found once it is erased."""
    keys: dict[str, str | None] = {}
    for value, kind in values:
        if beginnings := beginnings_of(value):
            for key in beginnings:
                keys.setdefault(key, None)
            keys[beginnings[-1]] = kind
    return {tombstones.disguise(tx.cipher, owner_id, key): kind for key, kind in keys.items()}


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
    """Store each (name or value, kind) that is new and safe to mask everywhere, and say how many.

    `known`, if nothing was erased since it was read, spares the store most of the look-ups.
    """
    by_key: dict[str, tuple[str, str]] = {}
    for name, kind in found:
        if kind in NOT_REMEMBERED:
            continue
        key = name_key(name)
        if not (key in by_key or (known and known.has(key))) and is_distinctive_value(name, kind):
            by_key[key] = name, kind
    return names.add(tx, owner_id, by_key)


class TermRule(StrEnum):
    ALWAYS = "always_mask"
    NEVER = "never_mask"


def amend(tx: Transaction, policy: Policy) -> Policy:
    """With today's terms in place of any that it had. Where two rules disagree, masking wins."""
    original, terms = policy.original or policy, policy_terms.every(tx)
    if not terms:
        return original
    added = {rule: [term.text for term in terms if term.rule == rule] for rule in TermRule}
    always = (*original.always_mask, *added[TermRule.ALWAYS])
    always_keys = set(map(term_key, always))
    never = (
        *(text for text in original.never_mask if term_key(text) not in always_keys),
        *(text for text in added[TermRule.NEVER] if not holds_any(text, always_keys)),
    )
    version = _version(original, [term.id for term in terms])
    return replace(
        original, always_mask=always, never_mask=never, version=version, original=original
    )


def amended_version(tx: Transaction, policy: Policy) -> str:
    """The version that `amend` would give, cheaply enough to ask at every request."""
    return _version(policy.original or policy, policy_terms.ids(tx))


def holds_any(text: str, keys: Iterable[str]) -> bool:
    words = f" {term_key(text)} "
    return any(f" {key} " in words for key in keys)


def _version(original: Policy, term_ids: Sequence[str]) -> str:
    """From the terms' random ids: an auditor sees it, and could test a guess against their text."""
    if not term_ids:
        return original.version
    digest = hashlib.sha256(" ".join(sorted(term_ids)).encode()).hexdigest()
    return f"{original.version}+{digest[:12]}"


@dataclass
class Scanner:
    """Finds an owner's private values under one policy, which never changes."""

    store: Store
    policy: Policy
    name_book: NameBook
    timeout: float

    @cached_property
    def detector(self) -> "Detector":
        from coatcheck.masking.detection.detector import Detector  # It loads Presidio.

        return Detector(self.policy, timeout_seconds=self.timeout)

    def context(self, owner_id: int, currencies: tuple[str, ...], profile: Profile) -> Context:
        with self.store.reading() as tx:
            names = self.name_book.names_of(tx, owner_id)
            revision = Revision(owner_id, owners.revision(tx, owner_id))
        return Context(profile, currencies=currencies, names=names, revision=revision)


class Policies:
    """The general policy and the named ones, with the terms that an admin has added."""

    def __init__(
        self, store: Store, general: Policy, named: Mapping[str, Policy], timeout: float
    ) -> None:
        self.name_book = NameBook()
        self._store = store
        self._timeout = timeout
        self._policies: dict[str | None, Policy] = {None: general} | dict(named.items())
        self._scanners: dict[str | None, Scanner] = {}
        _record(store, general, named)

    def scanner(self, name: str | None = None) -> Scanner:
        """Under the terms that are stored now. A request keeps one, and so sees one policy."""
        if name not in self._policies:
            raise SettingsError(f"The settings name no policy `{name}` under `policies`.")
        policy, scanner = self._policies[name], self._scanners.get(name)
        with self._store.reading() as tx:
            if scanner is None or scanner.policy.version != amended_version(tx, policy):
                scanner = Scanner(self._store, amend(tx, policy), self.name_book, self._timeout)
                self._scanners[name] = scanner
        return scanner


def _record(store: Store, policy: Policy, named: Mapping[str, Policy]) -> None:
    """Whenever a process starts under other policies than the last ones recorded."""
    versions = {"policy": policy.version, "named": {n: p.version for n, p in named.items()}}

    def have_changed(tx: Transaction) -> bool:
        last = audit.last_record(tx, "policy")
        recorded = log.header_of(last) if last else {"policy": Policy().version, "named": {}}
        return any(recorded.get(field) != value for field, value in versions.items())

    with store.reading() as tx:
        if not have_changed(tx):
            return
    with store.writing() as tx:
        if have_changed(tx):
            log.append(tx, "policy", log.Attribution.of_operator("settings", "start"), versions)
