"""Removing a message, with its keywords, its vector and its part in the ledger."""

from coatcheck.retrieval.owner import Owner
from coatcheck.storage.queries.entries import EntryRows
from coatcheck.storage.queries.entry_filter import EntryFilter
from coatcheck.storage.queries.messages import MessageRows
from coatcheck.storage.queries.readings import ReadingRows
from coatcheck.storage.store import Transaction


def remove_message(tx: Transaction, owner: Owner, message_id: str) -> bool:
    """False if there is no such message."""
    rows = MessageRows(tx, owner.id)
    row_ids = list(rows.by_public_id([message_id]))
    ReadingRows(tx, owner.id).unsettle_around(row_ids)
    for row_id in row_ids:
        rows.remove(row_id)
    if row_ids:
        EntryRows(tx, owner.id).relink(EntryFilter(flows=["refund"]))
    return bool(row_ids)
