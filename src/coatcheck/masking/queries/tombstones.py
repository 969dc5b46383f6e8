"""Keyed hashes of forgotten values."""

from collections.abc import Iterator, Mapping

from sqlalchemy import bindparam, insert, select

from coatcheck.storage.keyring import Cipher
from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import tombstones
from coatcheck.storage.store import Transaction

_ADDED_AFTER = Prepared(
    select(tombstones.c.id, tombstones.c.lookup, tombstones.c.kind)
    .where(tombstones.c.owner_id == bindparam("owner_id"), tombstones.c.id > bindparam("after"))
    .order_by(tombstones.c.id)
)


def disguise(cipher: Cipher, owner_id: int, key: str) -> str:
    return cipher.lookup("tombstone", owner_id, key)[:12].hex()


def add(tx: Transaction, owner_id: int, kinds_by_disguise: Mapping[str, str | None]) -> None:
    rows = [
        {"owner_id": owner_id, "lookup": bytes.fromhex(disguised), "kind": kind}
        for disguised, kind in kinds_by_disguise.items()
    ]
    if rows:
        tx.db.execute(insert(tombstones), rows)


def added_after(
    tx: Transaction, owner_id: int, row_id: int
) -> Iterator[tuple[int, str, str | None]]:
    """Row id, disguised key and kind, oldest first."""
    for its_id, lookup, kind in _ADDED_AFTER.rows(tx, owner_id=owner_id, after=row_id):
        yield its_id, lookup.hex(), kind
