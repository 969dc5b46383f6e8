"""When the snapshots of an owner's ledger and messages are taken."""

from typing import Final

from coatcheck.ledger.book import ENTRIES, Book
from coatcheck.owners.owner import Owner
from coatcheck.retrieval.index.fts5 import OUTLINES, message_snapshots
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.storage import owners
from coatcheck.storage.snapshots import SnapshotRow
from coatcheck.storage.store import Store, Transaction

MOST_BEHIND: Final = 10_000
"""So many rows take a new process a tenth of a second."""


def refresh_snapshots(store: Store, owner_name: str) -> None:
    """If they have fallen far behind, or have gone."""
    with store.reading() as tx:
        owner = Owner.find(tx, owner_name)
        if not owner or owner.is_erasing or not _are_behind(tx, book := Book(tx, owner)):
            return
        seen = owner.revision, tx.lineage
        taken = {ENTRIES: book.snapshot(), **message_snapshots(tx, owner.id)}
    for name, snapshot in taken.items():
        packed = snapshot.packed()
        with store.writing() as tx:
            if (owners.revision(tx, owner.id), tx.lineage) == seen:
                SnapshotRow(tx, owner.id, name).save(snapshot.position, packed)


def _are_behind(tx: Transaction, book: Book) -> bool:
    owner_id = book.owner.id
    version, row_id = (SnapshotRow(tx, owner_id, name).position() for name in (ENTRIES, OUTLINES))
    added = MessageRows(tx, owner_id).count_after(row_id)
    return max(added, book.rows.count_written_after(version)) >= MOST_BEHIND
