"""Removing messages, with their keywords, their vectors and their part in the ledger."""

from collections.abc import Collection

from coatcheck.ledger.queries import links
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.messages import MessageRows
from coatcheck.storage.store import Transaction


def remove_messages(tx: Transaction, owner_id: int, row_ids: Collection[int]) -> None:
    rows = MessageRows(tx, owner_id)
    for batch in batched(row_ids):
        ReadingRows(tx, owner_id).unsettle_around(batch)
        ReadingRows(tx, owner_id).relearn_around(batch)
    for row_id in row_ids:
        rows.remove(row_id)
    links.unlink(tx, owner_id)
