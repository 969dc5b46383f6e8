"""Appending to the log, inside the caller's transaction."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from coatcheck.gateway.audit import chain
from coatcheck.storage.queries import audit
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Attribution:
    """Whose request it was, and who made it. Nothing here is private: headers are kept for good."""

    owner_id: int
    owner_alias: str
    actor: str
    route: str


def append(
    tx: Transaction,
    record_type: str,
    who: Attribution,
    details: Mapping[str, object],
    body: Sequence[bytes] = (),
    *,
    request_id: str | None = None,
) -> str:
    """Returns the new record's id. `request_id` ties an outcome to its request."""
    last = audit.last_record(tx)
    sequence = last.sequence + 1 if last else 1
    record_id = f"aud_{secrets.token_hex(10)}"
    header = {
        **details,
        "version": chain.VERSION,
        "sequence": sequence,
        "previous": last.digest if last else chain.NOTHING,
        "id": record_id,
        "type": record_type,
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "owner": who.owner_alias,
        "actor": who.actor,
        "route": who.route,
        "request": request_id,
        "body": _store_body(tx, who.owner_id, body),
    }
    digest = chain.header_digest(header)
    audit.add_record(
        tx, audit.RecordRow(sequence, record_id, request_id, chain.canonical(header), digest)
    )
    return record_id


def _store_body(tx: Transaction, owner_id: int, body: Sequence[bytes]) -> str:
    digests = audit.segment_digests(tx, owner_id, body)
    for data in body:
        if data not in digests:
            segment = chain.Segment(secrets.token_bytes(chain.SALT_BYTES), data)
            digests[data] = segment.digest
            audit.add_segment(tx, owner_id, data, segment.salted, segment.digest)
    links = {
        link: (previous, segment)
        for link, previous, segment in chain.links(digests[data] for data in body)
    }
    audit.add_links(tx, links)
    return next(reversed(links), chain.NOTHING)
