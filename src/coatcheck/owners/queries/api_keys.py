"""API keys, stored as keyed hashes."""

import time
from dataclasses import asdict, dataclass, fields

from sqlalchemy import bindparam, func, insert, select, update

from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import api_keys
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class KeyRow:
    id: str
    role: str
    owner: str | None
    label: str
    created_at: int
    revoked_at: int | None = None
    policy: str | None = None
    models: str | None = None
    requests_per_minute: int | None = None


_ROWS = select(*(api_keys.c[field.name] for field in fields(KeyRow)))
_BY_LOOKUP = Prepared(_ROWS.where(api_keys.c.lookup == bindparam("lookup")))
_THE_KEY = api_keys.c.id == bindparam("key_id")
_PAID_UP_AT = Prepared(select(api_keys.c.paid_up_at).where(_THE_KEY))
_SET_PAID_UP_AT = Prepared(update(api_keys).where(_THE_KEY), ["paid_up_at"])


def add(tx: Transaction, key: KeyRow, secret: str) -> None:
    lookup = tx.cipher.lookup("api key", secret)
    tx.db.execute(insert(api_keys).values(lookup=lookup, **asdict(key)))


def find(tx: Transaction, secret: str) -> KeyRow | None:
    row = _BY_LOOKUP.first(tx, lookup=tx.cipher.lookup("api key", secret))
    return KeyRow(*row) if row else None


def by_id(tx: Transaction, key_id: str) -> KeyRow | None:
    row = tx.db.execute(_ROWS.where(api_keys.c.id == key_id)).first()
    return KeyRow(*row) if row else None


def every(tx: Transaction) -> list[KeyRow]:
    rows = tx.db.execute(_ROWS.order_by(api_keys.c.created_at, api_keys.c.id))
    return [KeyRow(*row) for row in rows]


def revoke(tx: Transaction, key_id: str, now: int) -> KeyRow | None:
    this_key = api_keys.c.id == key_id
    in_use = api_keys.c.revoked_at.is_(None)
    tx.db.execute(update(api_keys).where(this_key, in_use).values(revoked_at=now))
    return by_id(tx, key_id)


def disown(tx: Transaction, owner: str) -> None:
    """Revoke an owner's keys, and take the name and the labels off them."""
    revoked_at = func.coalesce(api_keys.c.revoked_at, int(time.time()))
    theirs = update(api_keys).where(api_keys.c.owner == owner)
    tx.db.execute(theirs.values(owner=None, label="", revoked_at=revoked_at))


def paid_up_at(tx: Transaction, key_id: str) -> int:
    row = _PAID_UP_AT.first(tx, key_id=key_id)
    return (row and row[0]) or 0


def set_paid_up_at(tx: Transaction, key_id: str, microseconds: int) -> None:
    _SET_PAID_UP_AT.run(tx, key_id=key_id, paid_up_at=microseconds)
