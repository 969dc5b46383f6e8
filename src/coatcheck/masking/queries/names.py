"""The names that an owner is known to deal with."""

import json
from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import bindparam, delete, insert, select

from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import names
from coatcheck.storage.store import Transaction

_KNOWN = Prepared(select(names.c.lookup).where(names.c.lookup.in_(KEYS)))
_ADD = Prepared(insert(names), ["owner_id", "lookup", "sealed"])
_ADDED_AFTER = Prepared(
    select(names.c.id, names.c.sealed)
    .where(names.c.owner_id == bindparam("owner"), names.c.id > bindparam("after"))
    .order_by(names.c.id)
)


def add(tx: Transaction, owner_id: int, by_key: Mapping[str, tuple[str, str]]) -> int:
    """Add each (name, kind) whose key is new, and say how many that was."""
    new = dict(zip(map(tx.cipher.lookups("name", owner_id), by_key), by_key.values(), strict=True))
    for (known,) in _KNOWN.among(tx, list(new)):
        del new[known]
    rows = [
        {
            "owner_id": owner_id,
            "lookup": lookup,
            "sealed": tx.cipher.seal(f"name {owner_id}", json.dumps(entry).encode()),
        }
        for lookup, entry in new.items()
    ]
    _ADD.run_each(tx, rows)
    return len(rows)


def added_after(tx: Transaction, owner_id: int, row_id: int) -> Iterator[tuple[int, str, str]]:
    """Row id, name and kind, oldest first."""
    for added_id, sealed in _ADDED_AFTER.rows(tx, owner=owner_id, after=row_id):
        name, kind = json.loads(tx.cipher.unseal(f"name {owner_id}", sealed))
        yield added_id, name, kind


def remove(tx: Transaction, row_ids: Iterable[int]) -> None:
    for batch in batched(row_ids):
        tx.db.execute(delete(names).where(names.c.id.in_(batch)))
