"""Owners, and what each has chosen."""

import secrets
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, insert, select, update

from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import owners, snapshots
from coatcheck.storage.store import Transaction

_BY_NAME = Prepared(
    select(*owners.c["id", "alias", "sealed", "sealed_erasure", "revision"]).where(
        owners.c.name == bindparam("name")
    )
)
_REVISION = Prepared(
    select(owners.c.revision, owners.c.sealed_erasure).where(owners.c.id == bindparam("id"))
)


@dataclass(frozen=True, slots=True)
class OwnerRow:
    id: int
    alias: str
    preferences: bytes
    is_erasing: bool = False
    revision: int = 0


def find(tx: Transaction, name: str) -> OwnerRow | None:
    row = _BY_NAME.first(tx, name=name)
    if row is None:
        return None
    owner_id, alias, sealed, sealed_erasure, its_revision = row
    preferences = tx.cipher.unseal(f"preferences {owner_id}", sealed)
    return OwnerRow(owner_id, alias, preferences, sealed_erasure is not None, its_revision)


def add(tx: Transaction, name: str, preferences: bytes) -> OwnerRow:
    alias = f"own_{secrets.token_hex(8)}"
    # One who was forgotten gets the old row back: its counters and tombstones must still apply.
    reviving = update(owners).where(owners.c.name == _forgotten_name(tx, name))
    adding = insert(owners).values(name=name, alias=alias, revision=0, sealed=b"")
    owner_id = (
        tx.db.scalar(reviving.values(name=name, alias=alias).returning(owners.c.id))
        or tx.db.execute(adding.returning(owners.c.id)).scalar_one()
    )
    set_preferences(tx, owner_id, preferences)
    return OwnerRow(owner_id, alias, preferences)


def forget(tx: Transaction, name: str) -> None:
    nameless = {"name": _forgotten_name(tx, name), "sealed": b""}
    tx.db.execute(update(owners).where(owners.c.name == name).values(nameless))


def nobody(tx: Transaction) -> int:
    """The owner of audit bodies that are about no owner, such as a note on a change of keys."""
    return (find(tx, " nobody") or add(tx, " nobody", b"{}")).id


def _forgotten_name(tx: Transaction, name: str) -> str:
    """No real name begins with a space."""
    return f" {tx.cipher.lookup('forgotten owner', name).hex()}"


def names_by_alias(tx: Transaction) -> dict[str, str]:
    query = select(owners.c.alias, owners.c.name).where(~owners.c.name.startswith(" "))
    return {row.alias: row.name for row in tx.db.execute(query)}


def ids_by_alias(tx: Transaction) -> dict[str, int]:
    return {row.alias: row.id for row in tx.db.execute(select(owners.c.alias, owners.c.id))}


def set_preferences(tx: Transaction, owner_id: int, content: bytes) -> None:
    sealed = tx.cipher.seal(f"preferences {owner_id}", content)
    tx.db.execute(update(owners).where(owners.c.id == owner_id).values(sealed=sealed))


def revision(tx: Transaction, owner_id: int) -> int:
    return int(_REVISION.rows(tx, id=owner_id)[0][0])


def is_at(tx: Transaction, owner_id: int, revision: int) -> bool:
    return any(found == revision for found, _ in _REVISION.rows(tx, id=owner_id))


def start_revision(tx: Transaction, owner_id: int) -> None:
    """Tell every process that rows were changed or removed, and not only added."""
    counted = owners.c.revision + 1
    tx.db.execute(update(owners).where(owners.c.id == owner_id).values(revision=counted))
    tx.db.execute(delete(snapshots).where(snapshots.c.owner_id == owner_id))


def steady_revision(tx: Transaction, owner_id: int) -> int | None:
    """None while an erasure is under way."""
    [(found, sealed_erasure)] = _REVISION.rows(tx, id=owner_id)
    return None if sealed_erasure else int(found)


def erasure(tx: Transaction, owner_id: int) -> bytes | None:
    [(_, sealed)] = _REVISION.rows(tx, id=owner_id)
    return tx.cipher.unseal(f"erasure {owner_id}", sealed) if sealed else None


def set_erasure(tx: Transaction, owner_id: int, content: bytes | None) -> None:
    sealed = content and tx.cipher.seal(f"erasure {owner_id}", content)
    tx.db.execute(update(owners).where(owners.c.id == owner_id).values(sealed_erasure=sealed))
    start_revision(tx, owner_id)


def with_an_erasure(tx: Transaction) -> list[str]:
    return list(tx.db.scalars(select(owners.c.name).where(owners.c.sealed_erasure.is_not(None))))
