"""Keyed hashes of forgotten values."""

from collections.abc import Iterator, Mapping

from sqlalchemy import insert, select

from coatcheck.storage.cipher import Cipher
from coatcheck.storage.schema import tombstones
from coatcheck.storage.store import Transaction


def disguise(cipher: Cipher, owner_id: int, key: str) -> str:
    return cipher.lookup("tombstone", owner_id, key)[:12].hex()


def add(tx: Transaction, owner_id: int, kinds_by_key: Mapping[str, str | None]) -> None:
    rows = [
        {
            "owner_id": owner_id,
            "lookup": bytes.fromhex(disguise(tx.cipher, owner_id, key)),
            "kind": kind,
        }
        for key, kind in kinds_by_key.items()
    ]
    if rows:
        tx.db.execute(insert(tombstones), rows)


def added_after(
    tx: Transaction, owner_id: int, row_id: int
) -> Iterator[tuple[int, str, str | None]]:
    """Row id, disguised key and kind, oldest first."""
    query = select(tombstones).where(tombstones.c.owner_id == owner_id, tombstones.c.id > row_id)
    for row in tx.db.execute(query.order_by(tombstones.c.id)):
        yield row.id, row.lookup.hex(), row.kind
