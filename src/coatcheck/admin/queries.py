"""Deleting across tables. They are found by their columns, so that a new one is not overlooked."""

from sqlalchemy import Table, delete, select

from coatcheck.retrieval.index.backends import keyword_index
from coatcheck.retrieval.queries.filters import MESSAGES
from coatcheck.storage.schema import audit_segments, messages, metadata, sessions, tombstones, vault
from coatcheck.storage.store import Transaction


def wipe_owner(tx: Transaction, owner_id: int) -> None:
    """Tombstones stay, and audit segments are erased by a record of the log."""
    row_ids = tx.db.scalars(select(messages.c.id).where(messages.c.owner_id == owner_id)).all()
    keyword_index(tx, owner_id).remove(MESSAGES, row_ids)
    for table in _tables_with("owner_id"):
        if table not in (audit_segments, tombstones):
            tx.db.execute(delete(table).where(table.c.owner_id == owner_id))


def wipe_history(tx: Transaction, owner_id: int, scope: bytes | None) -> None:
    """All that would be sent again as it was sent before, in one scope or in all."""
    for table in _tables_with("owner_id", "scope"):
        if table not in (vault, sessions):
            theirs = delete(table).where(table.c.owner_id == owner_id)
            tx.db.execute(theirs.where(table.c.scope == scope) if scope else theirs)


def _tables_with(*columns: str) -> list[Table]:
    return [t for t in reversed(metadata.sorted_tables) if all(name in t.c for name in columns)]
