"""Chaining what is done besides sending. A header is kept for good, so it holds no private text."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from coatcheck.errors import Blocked, MaskingFailed, StoreError, TooLarge
from coatcheck.gateway.audit import log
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
