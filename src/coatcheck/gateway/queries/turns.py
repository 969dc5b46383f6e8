"""The turns of conversations."""

from collections.abc import Iterator

from sqlalchemy import insert, select

from coatcheck.masking.queries.vault import scope_lookup
from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import turns
from coatcheck.storage.store import Transaction

_ADD = Prepared(insert(turns), ["owner_id", "conversation", "scope", "sealed"])


def add(
    tx: Transaction, owner_id: int, session: str | None, conversation: str, content: bytes
) -> None:
    lookup = tx.cipher.lookup("conversation", owner_id, session or "", conversation)
    sealed = tx.cipher.seal(f"turn {lookup.hex()}", content)
    row = {
        "owner_id": owner_id,
        "scope": scope_lookup(tx.cipher, owner_id, session),
        "sealed": sealed,
    }
    _ADD.run(tx, conversation=lookup, **row)


def latest(
    tx: Transaction, owner_id: int, session: str | None, conversation: str, count: int
) -> list[bytes]:
    """The last `count` turns, oldest first."""
    lookup = tx.cipher.lookup("conversation", owner_id, session or "", conversation)
    query = select(turns.c.sealed).where(turns.c.conversation == lookup)
    newest_first = tx.db.scalars(query.order_by(turns.c.id.desc()).limit(count)).all()
    return [tx.cipher.unseal(f"turn {lookup.hex()}", sealed) for sealed in reversed(newest_first)]


def every(tx: Transaction, owner_id: int) -> Iterator[bytes]:
    query = select(turns.c.conversation, turns.c.sealed).where(turns.c.owner_id == owner_id)
    for row in tx.db.execute(query.order_by(turns.c.id)):
        yield tx.cipher.unseal(f"turn {row.conversation.hex()}", row.sealed)
