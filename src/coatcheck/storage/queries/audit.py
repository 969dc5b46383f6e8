"""The rows of the audit log. What they mean, and how they are checked, is `gateway.audit`'s job."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import insert, literal, select

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.schema import audit_links, audit_records, audit_segments
from coatcheck.storage.store import Transaction

# Far above any real body; it only stops a tampered link that points at itself.
_MOST_SEGMENTS = 100_000


@dataclass(frozen=True, slots=True)
class RecordRow:
    sequence: int
    id: str
    request_id: str | None
    header: str
    digest: str


def add_record(tx: Transaction, record: RecordRow) -> None:
    tx.db.execute(insert(audit_records), asdict(record))


def last_record(tx: Transaction) -> RecordRow | None:
    query = select(audit_records).order_by(audit_records.c.sequence.desc()).limit(1)
    row = tx.db.execute(query).first()
    return RecordRow(*row) if row else None


def records(tx: Transaction) -> Iterator[RecordRow]:
    for row in tx.db.execute(select(audit_records).order_by(audit_records.c.sequence)):
        yield RecordRow(*row)


def latest_requests(tx: Transaction, count: int, before: int | None) -> list[RecordRow]:
    query = select(audit_records).where(audit_records.c.request_id.is_(None))
    if before is not None:
        query = query.where(audit_records.c.sequence < before)
    rows = tx.db.execute(query.order_by(audit_records.c.sequence.desc()).limit(count))
    return [RecordRow(*row) for row in rows]


def record_and_outcomes(tx: Transaction, record_id: str) -> list[RecordRow]:
    belongs = (audit_records.c.id == record_id) | (audit_records.c.request_id == record_id)
    rows = tx.db.execute(select(audit_records).where(belongs).order_by(audit_records.c.sequence))
    return [RecordRow(*row) for row in rows]


def segment_digests(tx: Transaction, owner_id: int, segments: Sequence[bytes]) -> dict[bytes, str]:
    """The digests of those segments that the owner's log already holds."""
    by_lookup = {tx.cipher.lookup("segment", owner_id, data): data for data in segments}
    query = select(audit_segments.c.lookup, audit_segments.c.digest)
    return {
        by_lookup[row.lookup]: row.digest
        for lookups in batched(by_lookup)
        for row in tx.db.execute(query.where(audit_segments.c.lookup.in_(lookups)))
    }


def add_segment(tx: Transaction, owner_id: int, data: bytes, salted: bytes, digest: str) -> None:
    row = {
        "digest": digest,
        "owner_id": owner_id,
        "lookup": tx.cipher.lookup("segment", owner_id, data),
        "sealed": tx.cipher.seal(f"segment {digest}", salted),
    }
    tx.db.execute(insert(audit_segments), row)


def add_links(tx: Transaction, links: Mapping[str, tuple[str, str]]) -> None:
    """Each link's digest maps to the link before it and its segment. Known ones are skipped."""
    query = select(audit_links.c.digest)
    known = {
        digest
        for batch in batched(links)
        for digest in tx.db.scalars(query.where(audit_links.c.digest.in_(batch)))
    }
    rows = [
        {"digest": digest, "previous": previous, "segment": segment}
        for digest, (previous, segment) in links.items()
        if digest not in known
    ]
    if rows:
        tx.db.execute(insert(audit_links), rows)


def salted_segments(tx: Transaction, last_link: str) -> list[bytes]:
    """The segments of the body that ends at this link, in order."""
    link = select(audit_links.c.previous, audit_links.c.segment)
    chain = link.add_columns(literal(0).label("depth"))
    walk = chain.where(audit_links.c.digest == last_link).cte(recursive=True)
    walk = walk.union_all(
        link.add_columns(walk.c.depth + 1).where(
            audit_links.c.digest == walk.c.previous, walk.c.depth < _MOST_SEGMENTS
        )
    )
    query = (
        select(audit_segments.c.digest, audit_segments.c.sealed)
        .join(walk, walk.c.segment == audit_segments.c.digest)
        .where(audit_segments.c.sealed.is_not(None))
        .order_by(walk.c.depth.desc())
    )
    return [tx.cipher.unseal(f"segment {row.digest}", row.sealed) for row in tx.db.execute(query)]
