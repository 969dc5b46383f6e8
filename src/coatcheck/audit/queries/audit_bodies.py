"""The segments of audit bodies, and the links that put them in order."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from sqlalchemy import insert, literal, select, update

from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import audit_links, audit_segments, citations, messages
from coatcheck.storage.store import Transaction

# Far above any real body; it only stops a tampered link that points at itself.
_MOST_SEGMENTS = 100_000
_PRESENT = audit_segments.c.sealed.is_not(None)

_KNOWN_SEGMENTS = Prepared(
    select(audit_segments.c.lookup, audit_segments.c.digest).where(
        audit_segments.c.lookup.in_(KEYS)
    )
)
_ADD_SEGMENT = Prepared(insert(audit_segments))
_KNOWN_LINKS = Prepared(select(audit_links.c.digest).where(audit_links.c.digest.in_(KEYS)))
_ADD_LINK = Prepared(insert(audit_links))


def segment_digests(tx: Transaction, owner_id: int, segments: Sequence[bytes]) -> dict[bytes, str]:
    """The digests of those segments that the owner's log already holds."""
    by_lookup = dict(
        zip(map(tx.cipher.lookups("segment", owner_id), segments), segments, strict=True)
    )
    return {by_lookup[lookup]: digest for lookup, digest in _KNOWN_SEGMENTS.among(tx, by_lookup)}


def add_segment(tx: Transaction, owner_id: int, data: bytes, salted: bytes, digest: str) -> None:
    row = {
        "digest": digest,
        "owner_id": owner_id,
        "lookup": tx.cipher.lookup("segment", owner_id, data),
        "sealed": tx.cipher.seal(f"segment {digest}", salted),
    }
    _ADD_SEGMENT.run(tx, **row)


def add_links(tx: Transaction, links: Mapping[str, tuple[str, str]]) -> None:
    """Each link's digest maps to the link before it and its segment. Known ones are skipped."""
    known = {row[0] for row in _KNOWN_LINKS.among(tx, links)}
    rows = [
        {"digest": digest, "previous": previous, "segment": segment}
        for digest, (previous, segment) in links.items()
        if digest not in known
    ]
    _ADD_LINK.run_each(tx, rows)


def body(tx: Transaction, last_link: str) -> list[tuple[str, bytes | None]]:
    """In order, the digest and the salted content of each segment. An erased one has none."""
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
        .order_by(walk.c.depth.desc())
    )
    return [(row.digest, _unseal(tx, row.digest, row.sealed)) for row in tx.db.execute(query)]


def segments_reached(tx: Transaction, last_links: Iterable[str]) -> set[str]:
    """The digests of all segments in these bodies. A shared beginning is walked once."""
    seen, frontier, segments = set[str](), set(last_links), set[str]()
    while frontier:
        seen |= frontier
        rows = [
            row
            for batch in batched(frontier)
            for row in tx.db.execute(select(audit_links).where(audit_links.c.digest.in_(batch)))
        ]
        segments.update(row.segment for row in rows)
        frontier = {row.previous for row in rows} - seen
    return segments


def present_segments(tx: Transaction, owner_id: int) -> Iterator[tuple[str, bytes]]:
    query = select(audit_segments.c.digest, audit_segments.c.sealed)
    for row in tx.db.execute(query.where(audit_segments.c.owner_id == owner_id, _PRESENT)):
        yield row.digest, tx.cipher.unseal(f"segment {row.digest}", row.sealed)


def present_among(tx: Transaction, digests: Collection[str]) -> set[str]:
    query = select(audit_segments.c.digest).where(_PRESENT)
    return {
        digest
        for batch in batched(digests)
        for digest in tx.db.scalars(query.where(audit_segments.c.digest.in_(batch)))
    }


def erase_segments(tx: Transaction, digests: Collection[str]) -> list[str]:
    """Returns those that were still there."""
    erasing = update(audit_segments).values(lookup=None, sealed=None)
    return sorted(
        digest
        for batch in batched(digests)
        for digest in tx.db.scalars(
            erasing.where(audit_segments.c.digest.in_(batch), _PRESENT).returning(
                audit_segments.c.digest
            )
        )
    )


def _unseal(tx: Transaction, digest: str, sealed: bytes | None) -> bytes | None:
    return None if sealed is None else tx.cipher.unseal(f"segment {digest}", sealed)


_CITABLE = Prepared(select(messages.c.id).where(messages.c.id.in_(KEYS)))
_ADD_CITATION = Prepared(insert(citations))


def add_citations(tx: Transaction, owner_id: int, audit_id: str, row_ids: Collection[int]) -> None:
    request = {"audit_id": audit_id, "owner_id": owner_id}
    _ADD_CITATION.run_each(
        tx, [{"message_id": i, **request} for (i,) in _CITABLE.among(tx, row_ids)]
    )


def requests_holding(tx: Transaction, row_ids: Collection[int]) -> set[str]:
    query = select(citations.c.audit_id)
    return {
        audit_id
        for batch in batched(row_ids)
        for audit_id in tx.db.scalars(query.where(citations.c.message_id.in_(batch)))
    }
