"""Erasing bodies from the log, for their age or for what got through. Headers always stay."""

from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta

from coatcheck.errors import NotFound
from coatcheck.gateway.audit import log
from coatcheck.gateway.audit.reading import header_of
from coatcheck.gateway.flows.auditing.scanning import scan_log
from coatcheck.gateway.flows.days import check_identifier
from coatcheck.gateway.flows.erasure.eraser import Eraser
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.storage.queries import audit, audit_bodies, owners
from coatcheck.storage.store import Transaction


def prune_log(runtime: Runtime, actor: str, days: float) -> int:
    """What a newer record shares, such as the start of a chat that goes on, stays with it."""
    cutoff = datetime.now(UTC) - timedelta(days=days)
    moment = cutoff.isoformat(timespec="milliseconds")
    with runtime.store.writing() as tx:
        old = audit_bodies.present_among(tx, segments_only_in(tx, lambda row: row.time < moment))
        if not old:
            return 0
        who = log.Attribution.of_operator(actor, "audit prune")
        erased = log.erase(tx, who, {"reason": "retention", "before": moment}, old)
    runtime.store.scrub()
    return erased


def redact_records(runtime: Runtime, actor: str, audit_ids: Collection[str]) -> int:
    """These records' own text and replies, and whatever leaks in them wherever it was resent."""
    for audit_id in audit_ids:
        check_identifier("A record's id", audit_id)
    leaks = [leak for leak in scan_log(runtime) if leak.id in audit_ids]
    with runtime.store.writing() as tx:
        rows = audit.record_and_sequels(tx, audit_ids)
        if set(audit_ids) - {row.id for row in rows}:
            raise NotFound("There is no audit record with that id.")
        chosen = {row.id for row in rows}
        digests = segments_only_in(tx, lambda row: row.id in chosen)
        digests.update(digest for leak in leaks for digest in leak.segments)
        owner_ids = owners.ids_by_alias(tx)
        for alias in {header_of(row)["owner"] for row in rows} & owner_ids.keys():
            Eraser(tx, owner_ids[alias]).erase_history()  # Or it would be sent again as it was.
        who = log.Attribution.of_operator(actor, "audit redact")
        erased = log.erase(tx, who, {"reason": "redaction", "records": sorted(audit_ids)}, digests)
    runtime.store.scrub()
    return erased


def segments_only_in(tx: Transaction, is_chosen: Callable[[audit.RecordRow], bool]) -> set[str]:
    bodies: dict[bool, set[str]] = {True: set(), False: set()}
    for row in audit.records(tx):
        bodies[is_chosen(row)].add(header_of(row)["body"])
    chosen = audit_bodies.segments_reached(tx, bodies[True])
    return chosen and chosen - audit_bodies.segments_reached(tx, bodies[False])
