"""When each named session was last used."""

from sqlalchemy import bindparam, delete, insert, select

from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import sessions
from coatcheck.storage.store import Transaction

_USED_AT = Prepared(select(sessions.c.used_at).where(sessions.c.scope == bindparam("scope")))


def last_used(tx: Transaction, scope: bytes) -> int | None:
    row = _USED_AT.first(tx, scope=scope)
    return row[0] if row else None


def touch(tx: Transaction, owner_id: int, scope: bytes, now: int) -> None:
    remove(tx, scope)
    tx.db.execute(insert(sessions).values(scope=scope, owner_id=owner_id, used_at=now))


def remove(tx: Transaction, scope: bytes) -> None:
    tx.db.execute(delete(sessions).where(sessions.c.scope == scope))


def idle_since(tx: Transaction, moment: int, limit: int) -> list[tuple[int, bytes]]:
    """Each one's owner and scope."""
    query = select(sessions.c.owner_id, sessions.c.scope).where(sessions.c.used_at < moment)
    return [(row.owner_id, row.scope) for row in tx.db.execute(query.limit(limit))]
