"""Which requests held which messages."""

from collections.abc import Collection

from sqlalchemy import insert, select

from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import citations, messages
from coatcheck.storage.store import Transaction

_PRESENT = Prepared(select(messages.c.id).where(messages.c.id.in_(KEYS)))
_ADD = Prepared(insert(citations))


def add(tx: Transaction, owner_id: int, audit_id: str, row_ids: Collection[int]) -> None:
    request = {"audit_id": audit_id, "owner_id": owner_id}
    _ADD.run_each(tx, [{"message_id": i, **request} for (i,) in _PRESENT.among(tx, row_ids)])


def requests_holding(tx: Transaction, row_ids: Collection[int]) -> set[str]:
    query = select(citations.c.audit_id)
    return {
        audit_id
        for batch in batched(row_ids)
        for audit_id in tx.db.scalars(query.where(citations.c.message_id.in_(batch)))
    }
