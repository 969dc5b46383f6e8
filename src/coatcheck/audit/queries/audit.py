"""The records of the audit log. What they mean, and how they are checked, is not known here."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select

from coatcheck.storage.prepared import Prepared, batched
from coatcheck.storage.schema import api_keys, audit_checkpoints, audit_records
from coatcheck.storage.store import Transaction

_PAGE = 500

_ADD = Prepared(insert(audit_records))
_NEWEST = select(audit_records).order_by(audit_records.c.sequence.desc()).limit(1)
_LAST = Prepared(_NEWEST)
_LAST_OF_TYPE = Prepared(_NEWEST.where(audit_records.c.type == bindparam("type")))


class RecordRow(NamedTuple):
    sequence: int
    id: str
    request_id: str | None
    type: str
    time: str
    header: str
    digest: str


def add_record(tx: Transaction, record: RecordRow) -> None:
    _ADD.run(tx, **record._asdict())


def last_record(tx: Transaction, record_type: str | None = None) -> RecordRow | None:
    row = _LAST_OF_TYPE.first(tx, type=record_type) if record_type else _LAST.first(tx)
    return RecordRow(*row) if row else None


def records(
    tx: Transaction,
    *,
    types: Collection[str] | None = None,
    first: int | None = None,
    last: int | None = None,
    newest_first: bool = False,
) -> Iterator[RecordRow]:
    """Read a page at a time, so that a long log takes little memory and a reader may stop early."""
    sequence = audit_records.c.sequence
    wanted: list[ColumnElement[bool]] = [] if types is None else [audit_records.c.type.in_(types)]
    wanted += [] if first is None else [sequence >= first]
    wanted += [] if last is None else [sequence <= last]
    query = select(audit_records).where(*wanted).limit(_PAGE)
    page = query = query.order_by(sequence.desc() if newest_first else sequence)
    while rows := [RecordRow(*row) for row in tx.db.execute(page)]:
        yield from rows
        reached = rows[-1].sequence
        page = query.where(sequence < reached if newest_first else sequence > reached)


def sequences_between(tx: Transaction, start: str | None, end: str | None) -> tuple[int, int]:
    """The first and the last record from `start` until before `end`; (1, 0) if there is none."""
    time, sequence = audit_records.c.time, audit_records.c.sequence
    bounds = ([time >= start] if start else []) + ([time < end] if end else [])
    first, last = tx.db.execute(select(func.min(sequence), func.max(sequence)).where(*bounds)).one()
    return (1, 0) if first is None else (first, last)


def record_and_sequels(tx: Transaction, record_ids: Collection[str]) -> list[RecordRow]:
    """These records, and the outcomes and flags that name them, in order."""
    rows = [
        RecordRow(*row)
        for batch in batched(record_ids)
        for row in tx.db.execute(
            select(audit_records).where(
                audit_records.c.id.in_(batch) | audit_records.c.request_id.in_(batch)
            )
        )
    ]
    return sorted(set(rows), key=lambda row: row.sequence)


def add_checkpoint(tx: Transaction, sequence: int, signed: str) -> None:
    tx.db.execute(delete(audit_checkpoints).where(audit_checkpoints.c.sequence == sequence))
    tx.db.execute(insert(audit_checkpoints).values(sequence=sequence, signed=signed))


def checkpoints(tx: Transaction) -> list[str]:
    query = select(audit_checkpoints.c.signed).order_by(audit_checkpoints.c.sequence)
    return list(tx.db.scalars(query))


def key_labels(tx: Transaction) -> dict[str, str]:
    """Revoked keys keep theirs. A label is in no header, since it may have to be erased."""
    rows = tx.db.execute(select(api_keys.c.id, api_keys.c.label))
    return {key_id: label for key_id, label in rows if label}
