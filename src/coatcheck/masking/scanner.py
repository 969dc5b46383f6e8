"""The operator's policies, each with the detector that carries it out."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from coatcheck.audit import log
from coatcheck.audit.queries import audit
from coatcheck.errors import SettingsError
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.name_book import NameBook
from coatcheck.masking.policy.amending import amend, amended_version
from coatcheck.masking.policy.rules import Policy
from coatcheck.storage.store import Store, Transaction

if TYPE_CHECKING:
    from coatcheck.masking.detection.detector import Detector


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
        return Context(profile, currencies=currencies, names=names)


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
