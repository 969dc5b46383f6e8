"""Chaining what is done besides sending. A header is kept for good, so it holds no private text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from coatcheck.errors import Blocked, MaskingFailed, StoreError, TooLarge
from coatcheck.gateway.audit import log
from coatcheck.gateway.audit.reading import header_of
from coatcheck.masking.policy.rules import Policy
from coatcheck.storage.queries import audit
from coatcheck.storage.store import Store, Transaction


def record_event(tx: Transaction, event: str, who: log.Attribution, **details: object) -> None:
    log.append(tx, event, who, details)


def record_now(store: Store, event: str, who: log.Attribution, **details: object) -> None:
    with store.writing() as tx:
        record_event(tx, event, who, **details)


@contextmanager
def recording_refusals(store: Store, who: log.Attribution) -> Iterator[None]:
    """A request that may not leave is recorded by its reason alone."""
    try:
        yield
    except (Blocked, MaskingFailed, TooLarge) as refusal:
        with suppress(StoreError):  # The caller must still learn why it was refused.
            record_now(store, "refusal", who, reason=refusal.code)
        raise


def record_policy(store: Store, policy: Policy, named: Mapping[str, Policy]) -> None:
    """Whenever a process starts under other policies than the last ones recorded."""
    versions = {"policy": policy.version, "named": {n: p.version for n, p in named.items()}}

    def have_changed(tx: Transaction) -> bool:
        last = audit.last_record(tx, "policy")
        recorded = header_of(last) if last else {"policy": Policy().version, "named": {}}
        return any(recorded.get(field) != value for field, value in versions.items())

    with store.reading() as tx:
        if not have_changed(tx):
            return
    with store.writing() as tx:
        if have_changed(tx):
            record_event(tx, "policy", log.Attribution.of_operator("settings", "start"), **versions)
