"""The names that an owner is known to deal with."""

import json
from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import delete, insert, select

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.schema import names
from coatcheck.storage.store import Transaction


def add(tx: Transaction, owner_id: int, by_key: Mapping[str, tuple[str, str]]) -> int:
    """Add each (name, kind) whose key is new, and say how many that was."""
    new = {tx.cipher.lookup("name", owner_id, key): entry for key, entry in by_key.items()}
    for lookups in batched(list(new)):
        for known in tx.db.scalars(select(names.c.lookup).where(names.c.lookup.in_(lookups))):
            del new[known]
    rows = [
        {
            "owner_id": owner_id,
            "lookup": lookup,
            "sealed": tx.cipher.seal(f"name {owner_id}", json.dumps(entry).encode()),
        }
        for lookup, entry in new.items()
    ]
    if rows:
        tx.db.execute(insert(names), rows)
    return len(rows)


def added_after(tx: Transaction, owner_id: int, row_id: int) -> Iterator[tuple[int, str, str]]:
    """Row id, name and kind, oldest first."""
    query = select(names.c.id, names.c.sealed).order_by(names.c.id)
    for row in tx.db.execute(query.where(names.c.owner_id == owner_id, names.c.id > row_id)):
        name, kind = json.loads(tx.cipher.unseal(f"name {owner_id}", row.sealed))
        yield row.id, name, kind


def remove(tx: Transaction, row_ids: Iterable[int]) -> None:
    for batch in batched(row_ids):
        tx.db.execute(delete(names).where(names.c.id.in_(batch)))
