"""Owners, and what each has chosen."""

import secrets
from dataclasses import dataclass

from sqlalchemy import insert, select, update

from coatcheck.storage.schema import owners
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class OwnerRow:
    id: int
    alias: str
    preferences: bytes


def find(tx: Transaction, name: str) -> OwnerRow | None:
    row = tx.db.execute(select(owners).where(owners.c.name == name)).first()
    if row is None:
        return None
    return OwnerRow(row.id, row.alias, tx.cipher.unseal(f"preferences {row.id}", row.sealed))


def add(tx: Transaction, name: str, preferences: bytes) -> OwnerRow:
    alias = f"own_{secrets.token_hex(8)}"
    adding = insert(owners).values(name=name, alias=alias, revision=0, sealed=b"")
    owner_id = tx.db.execute(adding.returning(owners.c.id)).scalar_one()
    set_preferences(tx, owner_id, preferences)
    return OwnerRow(owner_id, alias, preferences)


def names_by_alias(tx: Transaction) -> dict[str, str]:
    return {row.alias: row.name for row in tx.db.execute(select(owners.c.alias, owners.c.name))}


def set_preferences(tx: Transaction, owner_id: int, content: bytes) -> None:
    sealed = tx.cipher.seal(f"preferences {owner_id}", content)
    tx.db.execute(update(owners).where(owners.c.id == owner_id).values(sealed=sealed))


def revision(tx: Transaction, owner_id: int) -> int:
    return int(tx.db.execute(select(owners.c.revision).where(owners.c.id == owner_id)).scalar_one())


def start_revision(tx: Transaction, owner_id: int) -> None:
    """Tell every process that rows were changed or removed, and not only added."""
    counted = owners.c.revision + 1
    tx.db.execute(update(owners).where(owners.c.id == owner_id).values(revision=counted))
