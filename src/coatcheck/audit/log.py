"""Appending to the log and reading it. A header is kept for good, so it holds no private text."""

import json
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import msgspec

from coatcheck.audit import chain
from coatcheck.audit.chain import NOTHING, Checkpoint, Erased, Header, Record, Segment
from coatcheck.audit.queries import audit, audit_bodies
from coatcheck.errors import AuditBroken, Cause, StoreError
from coatcheck.storage.database import Reach
from coatcheck.storage.keyring import BrokenSeal
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction

RECORDS_A_CHECKPOINT = 100

_HOUR = len("2025-11-15T20")
_MOST_ERASED_A_RECORD = 1000


@dataclass(frozen=True, slots=True)
class Attribution:
    """Whose request it was, and who made it. Nothing here is private: headers are kept for good."""

    owner_id: int | None
    owner_alias: str | None
    actor: str
    route: str
    scope_alias: str | None = None

    @classmethod
    def of_operator(cls, actor: str, route: str) -> "Attribution":
        return cls(None, None, actor, route)


def append(
    tx: Transaction,
    record_type: str,
    who: Attribution,
    details: Mapping[str, object],
    body: Sequence[bytes] = (),
    *,
    request_id: str | None = None,
) -> str:
    """Returns the new record's id. `request_id` ties an outcome or a flag to its record."""
    record_id = f"aud_{secrets.token_hex(10)}"
    unplaced = {
        **details,
        "version": chain.VERSION,
        "id": record_id,
        "type": record_type,
        "owner": who.owner_alias,
        "scope": who.scope_alias,
        "actor": who.actor,
        "route": who.route,
        "request": request_id,
        "body": _store_body(tx, who.owner_id, body) if who.owner_id else chain.NOTHING,
    }
    tx.in_turn(partial(_place, unplaced))
    return record_id


def _place(unplaced: Header, tx: Transaction) -> None:
    """All that owners' writers do one at a time."""
    last, time = audit.last_record(tx), chain.now()
    sequence, previous = (last.sequence + 1, last.digest) if last else (1, chain.NOTHING)
    header = {**unplaced, "sequence": sequence, "previous": previous, "time": time}
    digest, written = chain.header_digest(header), chain.canonical(header)
    indexed = (header[name] for name in ("id", "request", "type"))
    audit.add_record(tx, audit.RecordRow._make((sequence, *indexed, time, written, digest)))
    tx.note(record=(sequence, digest))
    if sequence % RECORDS_A_CHECKPOINT == 0 or not last or last.time[:_HOUR] != time[:_HOUR]:
        make_checkpoint(tx)


def make_checkpoint(tx: Transaction) -> Checkpoint:
    last = audit.last_record(tx)
    sequence, digest = (last.sequence, last.digest) if last else (0, chain.NOTHING)
    checkpoint = Checkpoint.sign(tx.cipher, sequence, digest)
    audit.add_checkpoint(tx, sequence, checkpoint.line)
    return checkpoint


def erase(
    tx: Transaction, who: Attribution, details: Mapping[str, object], digests: Collection[str]
) -> str:
    """Erase segments, and chain which, by whom and why. Returns the last record's id."""
    erased = audit_bodies.erase_segments(tx, digests)
    batches = list(batched(erased, _MOST_ERASED_A_RECORD)) or [[]]
    ids = [append(tx, "erasure", who, {**details, "segments": batch}) for batch in batches]
    make_checkpoint(tx)
    return ids[-1]


@dataclass(frozen=True, slots=True)
class Act:
    """What the store's mark keeps, to do it again if the log should lose its record."""

    record: str
    subject: str
    """The id of a key that was revoked, or the alias of an erasure's owner."""
    erasure: bytes | None = None


def record_act(tx: Transaction, record_id: str, subject: str, erasure: bytes | None = None) -> None:
    tx.note(acts=(*tx.progress.acts, msgspec.json.encode(Act(record_id, subject, erasure))))


def unaccepted_loss(tx: Transaction) -> Header | None:
    """A restore is its own acceptance."""
    accepted = audit.last_record(tx, "acceptance")
    losses = audit.records(tx, types=["loss"], first=accepted.sequence if accepted else None)
    return next((loss for loss in map(header_of, losses) if not loss["restored"]), None)


def _store_body(tx: Transaction, owner_id: int, body: Sequence[bytes]) -> str:
    digests = audit_bodies.segment_digests(tx, owner_id, body)
    for data in body:
        if data not in digests:
            segment = chain.Segment(secrets.token_bytes(chain.SALT_BYTES), data)
            digests[data] = segment.digest
            audit_bodies.add_segment(tx, owner_id, data, segment.salted, segment.digest)
    in_order = (digests[data] for data in body)
    links = {link: (previous, segment) for link, previous, segment in chain.links(in_order)}
    audit_bodies.add_links(tx, links)
    return next(reversed(links), chain.NOTHING)


def record_of(tx: Transaction, row: audit.RecordRow) -> Record:
    header = header_of(row)
    try:
        body = [] if header["body"] == NOTHING else audit_bodies.body(tx, header["body"])
    except BrokenSeal:
        raise AuditBroken(f"Record {row.sequence}: its body was changed.") from None
    segments = [Erased(digest) if salted is None else Segment.of(salted) for digest, salted in body]
    return Record(header, row.digest, segments)


def header_of(row: audit.RecordRow) -> Header:
    """The columns beside a header find it, so they too must be as it says."""
    try:
        header: Header = json.loads(row.header)
        said = [header[name] for name in ("sequence", "id", "request", "type", "time")]
        indexed = [row.sequence, row.id, row.request_id, row.type, row.time]
        if said == indexed and isinstance(header["body"], str):
            return header
    except (ValueError, KeyError, TypeError):
        pass
    raise AuditBroken(f"Record {row.sequence}: its header was changed.")


def record_event(tx: Transaction, event: str, who: Attribution, **details: object) -> None:
    append(tx, event, who, details)


def record_now(store: Store, event: str, who: Attribution, **details: object) -> None:
    with store.writing() as tx:
        record_event(tx, event, who, **details)


def record_refusal(store: Store, who: Attribution, code: str, cause: Cause, count: int = 1) -> None:
    details = {"reason": code, "cause": cause} | ({"count": count} if count > 1 else {})
    with suppress(StoreError):  # The caller must still learn why it was refused.
        store.write_together(lambda tx: append(tx, "refusal", who, details), Reach(frozenset()))


def segments_only_in(tx: Transaction, is_chosen: Callable[[audit.RecordRow], bool]) -> set[str]:
    bodies: dict[bool, set[str]] = {True: set(), False: set()}
    for row in audit.records(tx):
        bodies[is_chosen(row)].add(header_of(row)["body"])
    chosen = audit_bodies.segments_reached(tx, bodies[True])
    return chosen and chosen - audit_bodies.segments_reached(tx, bodies[False])
