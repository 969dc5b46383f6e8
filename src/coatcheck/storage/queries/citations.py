"""Which requests held which messages."""

from collections.abc import Collection

from sqlalchemy import insert, select

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.schema import citations, messages
from coatcheck.storage.store import Transaction


def add(tx: Transaction, owner_id: int, audit_id: str, row_ids: Collection[int]) -> None:
    present = tx.db.scalars(select(messages.c.id).where(messages.c.id.in_(row_ids)))
    if rows := [{"message_id": i, "audit_id": audit_id, "owner_id": owner_id} for i in present]:
        tx.db.execute(insert(citations), rows)


def requests_holding(tx: Transaction, row_ids: Collection[int]) -> set[str]:
    query = select(citations.c.audit_id)
    return {
        audit_id
        for batch in batched(row_ids)
        for audit_id in tx.db.scalars(query.where(citations.c.message_id.in_(batch)))
    }
