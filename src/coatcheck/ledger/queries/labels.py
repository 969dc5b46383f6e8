"""The parties, banks and accounts that an owner's entries name."""

from collections.abc import Mapping
from typing import Literal

from sqlalchemy import delete, insert, select

from coatcheck.storage.prepared import KEYS, Prepared
from coatcheck.storage.schema import entries, labels
from coatcheck.storage.store import Transaction

LabelType = Literal["party", "bank", "account"]

_IDS = Prepared(select(labels.c.lookup, labels.c.id).where(labels.c.lookup.in_(KEYS)))


def label_lookup(tx: Transaction, owner_id: int, label_type: LabelType, key: str) -> bytes:
    return tx.cipher.lookup("label", owner_id, label_type, key)


def ids_for(
    tx: Transaction, owner_id: int, label_type: LabelType, names: Mapping[str, str]
) -> dict[str, int]:
    """The id for each key of `names`. A new label takes the name beside its key."""
    keys = {label_lookup(tx, owner_id, label_type, key): key for key in names}
    ids = {keys[lookup]: label_id for lookup, label_id in _IDS.among(tx, keys)}
    new = [
        {
            "owner_id": owner_id,
            "type": label_type,
            "lookup": lookup,
            "sealed": tx.cipher.seal(f"label {owner_id}", names[key].encode()),
        }
        for lookup, key in keys.items()
        if key not in ids
    ]
    if new:
        added = tx.db.execute(insert(labels).returning(labels.c.lookup, labels.c.id), new)
        ids |= {keys[row.lookup]: row.id for row in added}
    return ids


def every(tx: Transaction, owner_id: int, label_type: LabelType) -> dict[int, str]:
    query = select(labels.c.id, labels.c.sealed)
    rows = tx.db.execute(query.where(labels.c.owner_id == owner_id, labels.c.type == label_type))
    return {row.id: tx.cipher.unseal(f"label {owner_id}", row.sealed).decode() for row in rows}


def remove_unused(tx: Transaction, owner_id: int) -> None:
    unused = [
        labels.c.id.not_in(
            select(column).where(entries.c.owner_id == owner_id, column.is_not(None))
        )
        for column in (entries.c.party_id, entries.c.bank_id, entries.c.account_id)
    ]
    tx.db.execute(delete(labels).where(labels.c.owner_id == owner_id, *unused))
