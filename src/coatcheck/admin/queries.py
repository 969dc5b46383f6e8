"""Deleting across tables. They are found by their columns, so that a new one is not overlooked."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Table, delete, select, tuple_

from coatcheck.retrieval.index.backends import keyword_index
from coatcheck.retrieval.queries.filters import MESSAGES
from coatcheck.storage.prepared import batched
from coatcheck.storage.schema import audit_segments, messages, metadata, sessions, tombstones, vault
from coatcheck.storage.store import Transaction

HistoryRow = tuple[Table, object]

_ROWS_A_STEP = 500


def wipe_some(tx: Transaction, owner_id: int) -> bool:
    """Whether there were any, once the owner's messages and documents have gone."""
    for table in _owners_tables():
        key = table.primary_key.columns
        some = select(*key).where(table.c.owner_id == owner_id).limit(_ROWS_A_STEP)
        if (
            table is not messages
            and tx.db.execute(delete(table).where(tuple_(*key).in_(some))).rowcount
        ):
            return True
    return False


def wipe_owner(tx: Transaction, owner_id: int) -> None:
    row_ids = tx.db.scalars(select(messages.c.id).where(messages.c.owner_id == owner_id)).all()
    keyword_index(tx, owner_id).remove(MESSAGES, row_ids)
    for table in _owners_tables():
        tx.db.execute(delete(table).where(table.c.owner_id == owner_id))


def wipe_session(tx: Transaction, scope: bytes) -> None:
    """Its counters stay."""
    for table in (vault, sessions):
        tx.db.execute(delete(table).where(table.c.scope == scope))


def history_rows(tx: Transaction, owner_id: int, scope: bytes | None) -> list[HistoryRow]:
    """All that would be sent again as it was sent before, in one scope or in all."""
    rows: list[HistoryRow] = []
    for table in _tables_with("owner_id", "scope"):
        if table not in (vault, sessions):
            theirs = select(*table.primary_key).where(table.c.owner_id == owner_id)
            keys = tx.db.scalars(theirs.where(table.c.scope == scope) if scope else theirs)
            rows += [(table, key) for key in keys]
    return rows


def remove_history(tx: Transaction, rows: Sequence[HistoryRow]) -> None:
    for table, its in groupby(rows, itemgetter(0)):
        [column] = table.primary_key
        for keys in batched(key for _, key in its):
            tx.db.execute(delete(table).where(column.in_(keys)))


def _owners_tables() -> list[Table]:
    """Tombstones stay, and audit segments are erased by a record of the log."""
    return [t for t in _tables_with("owner_id") if t not in (audit_segments, tombstones)]


def _tables_with(*columns: str) -> list[Table]:
    return [t for t in reversed(metadata.sorted_tables) if all(name in t.c for name in columns)]
