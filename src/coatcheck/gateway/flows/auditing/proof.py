"""Checkpoints, verification and exports."""

from collections.abc import Iterator, Sequence

from coatcheck.errors import AuditBroken, InvalidInput, NotFound
from coatcheck.gateway.audit import log
from coatcheck.gateway.audit.checkpoints import Checkpoint, public_key_of, read_checkpoints
from coatcheck.gateway.audit.export import export_lines
from coatcheck.gateway.audit.reading import record_of
from coatcheck.gateway.audit.verification import Verified, Verifier
from coatcheck.gateway.flows.auditing.period import Period
from coatcheck.gateway.flows.events import record_event
from coatcheck.storage.queries import audit
from coatcheck.storage.store import Store, Transaction


def public_key(store: Store) -> str:
    with store.reading() as tx:
        return public_key_of(tx.cipher)


def make_checkpoint(store: Store) -> Checkpoint:
    with store.writing() as tx:
        return log.make_checkpoint(tx)


def verify_log(
    store: Store, kept_elsewhere: Sequence[Checkpoint] = (), key: str | None = None
) -> Verified:
    with store.reading() as tx:
        return verify_in(tx, kept_elsewhere, key)


def verify_in(
    tx: Transaction, kept_elsewhere: Sequence[Checkpoint] = (), key: str | None = None
) -> Verified:
    try:
        stored = read_checkpoints(audit.checkpoints(tx))
    except InvalidInput:
        raise AuditBroken("A checkpoint in the store was changed.") from None
    verifier = Verifier([*stored, *kept_elsewhere])
    for row in audit.records(tx):
        verifier.read(record_of(tx, row))
    return verifier.finish(key or public_key_of(tx.cipher))


def begin_export(store: Store, actor: str, period: Period, form: str) -> tuple[int, int]:
    """Chains the export, and gives the first and last record of the period as it was before."""
    with store.writing() as tx:
        first, last = period.sequences(tx)
        if last < first:
            raise NotFound("The audit log has no record in that period.")
        who = log.Attribution.of_operator(actor, "audit export")
        record_event(tx, "export", who, what=f"audit {form}", first=first, last=last)
    return first, last


def export_log(store: Store, actor: str, period: Period) -> Iterator[str]:
    first, last = begin_export(store, actor, period, "jsonl")

    def lines() -> Iterator[str]:
        with store.reading() as tx:
            yield from (line + "\n" for line in export_lines(tx, first, last))

    return lines()
