"""API keys, stored as keyed hashes, and the console's logins."""

import hmac
import json
import time
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, fields, replace
from typing import Any

from sqlalchemy import bindparam, case, delete, func, insert, select, update

from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import api_keys, logins
from coatcheck.storage.store import Transaction

FORGED = "Changed outside Coatcheck"
"""The label of a key whose row fails its seal. It counts as revoked."""


@dataclass(frozen=True, slots=True)
class KeyRow:
    """Its seal covers every field."""

    id: str
    lookup: bytes
    role: str
    owner: str | None
    label: str
    created_at: int
    revoked_at: int | None = None
    policy: str | None = None
    models: str | None = None
    requests_per_minute: int | None = None
    expires_at: int | None = None
    monthly_tokens: int | None = None


@dataclass(frozen=True, slots=True)
class KeyUse:
    used_at: int | None
    tokens: int
    """Of this month."""


_ROWS = select(*(api_keys.c[field.name] for field in fields(KeyRow)), api_keys.c.seal)
_THE_KEY = api_keys.c.id == bindparam("key_id")
_BY_LOOKUP = Prepared(_ROWS.where(api_keys.c.lookup == bindparam("lookup")))
_BY_ID = Prepared(_ROWS.where(_THE_KEY))
_PAID_UP_AT = Prepared(select(api_keys.c.paid_up_at).where(_THE_KEY))
_SET_PAID_UP_AT = Prepared(update(api_keys).where(_THE_KEY), ["paid_up_at"])
_MONTHS_TOKENS = case((api_keys.c.month == bindparam("this_month"), api_keys.c.tokens), else_=0)
_TOKENS = Prepared(select(_MONTHS_TOKENS).where(_THE_KEY))
_ADD_TOKENS = Prepared(
    update(api_keys)
    .where(_THE_KEY)
    .values(
        tokens=_MONTHS_TOKENS + bindparam("more"),
        month=bindparam("this_month"),
        used_at=bindparam("now"),
    ),
    [],
)


def lookup_of(tx: Transaction, secret: str) -> bytes:
    return tx.cipher.lookup("api key", secret)


def add(tx: Transaction, key: KeyRow) -> None:
    tx.db.execute(insert(api_keys).values(seal=_seal(tx, key), **asdict(key)))


def save(tx: Transaction, key: KeyRow) -> None:
    its_row = update(api_keys).where(api_keys.c.id == key.id)
    tx.db.execute(its_row.values(seal=_seal(tx, key), **asdict(key)))


def find(tx: Transaction, secret: str) -> KeyRow | None:
    row = _BY_LOOKUP.first(tx, lookup=lookup_of(tx, secret))
    return _checked(tx, *row) if row else None


def by_id(tx: Transaction, key_id: str) -> KeyRow | None:
    row = _BY_ID.first(tx, key_id=key_id)
    return _checked(tx, *row) if row else None


def every(tx: Transaction) -> list[KeyRow]:
    rows = tx.db.execute(_ROWS.order_by(api_keys.c.created_at, api_keys.c.id))
    return [_checked(tx, *row) for row in rows]


def disown(tx: Transaction, owner: str) -> None:
    """Revoke an owner's keys, and take the name and the labels off them."""
    for key in every(tx):
        if key.owner == owner:
            revoked_at = key.revoked_at or int(time.time())
            save(tx, replace(key, owner=None, label="", revoked_at=revoked_at))


def _seal(tx: Transaction, key: KeyRow) -> bytes:
    return tx.cipher.lookup("api key row", json.dumps(astuple(key), default=bytes.hex))


def _checked(tx: Transaction, *columns: Any) -> KeyRow:
    key, seal = KeyRow(*columns[:-1]), columns[-1]
    if hmac.compare_digest(seal or b"", _seal(tx, key)):
        return key
    return KeyRow(key.id, key.lookup, "proxy", None, FORGED, 1, revoked_at=1)


def paid_up_at(tx: Transaction, key_id: str) -> int:
    row = _PAID_UP_AT.first(tx, key_id=key_id)
    return (row and row[0]) or 0


def set_paid_up_at(tx: Transaction, key_id: str, microseconds: int) -> None:
    _SET_PAID_UP_AT.run(tx, key_id=key_id, paid_up_at=microseconds)


def tokens_this_month(tx: Transaction, key_id: str) -> int:
    row = _TOKENS.first(tx, key_id=key_id, this_month=_this_month())
    return (row and row[0]) or 0


def add_tokens(tx: Transaction, key_id: str, more: int) -> None:
    _ADD_TOKENS.run(tx, key_id=key_id, more=more, this_month=_this_month(), now=int(time.time()))


def note_uses(tx: Transaction, times: Mapping[str, int]) -> None:
    for key_id, used_at in times.items():
        is_later = func.coalesce(api_keys.c.used_at, 0) < used_at
        its_row = update(api_keys).where(api_keys.c.id == key_id, is_later)
        tx.db.execute(its_row.values(used_at=used_at))


def uses(tx: Transaction) -> dict[str, KeyUse]:
    query = select(api_keys.c.id, api_keys.c.used_at, _MONTHS_TOKENS)
    rows = tx.db.execute(query, {"this_month": _this_month()})
    return {key_id: KeyUse(used_at, max(tokens, 0)) for key_id, used_at, tokens in rows}


def _this_month() -> int:
    return int(time.strftime("%Y%m", time.gmtime()))


def add_login(tx: Transaction, token: str, expires_at: int) -> None:
    tx.db.execute(delete(logins).where(logins.c.expires_at < int(time.time())))
    row = {"lookup": tx.cipher.lookup("login", token), "expires_at": expires_at}
    tx.db.execute(insert(logins).values(row))


def has_login(tx: Transaction, token: str) -> bool:
    its_row = logins.c.lookup == tx.cipher.lookup("login", token)
    return tx.db.scalar(select(logins.c.expires_at).where(its_row)) is not None


def remove_login(tx: Transaction, token: str) -> None:
    tx.db.execute(delete(logins).where(logins.c.lookup == tx.cipher.lookup("login", token)))
