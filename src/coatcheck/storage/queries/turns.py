"""The turns of conversations."""

from sqlalchemy import insert, select

from coatcheck.storage.schema import turns
from coatcheck.storage.store import Transaction


def add(tx: Transaction, owner_id: int, conversation: str, content: bytes) -> None:
    lookup = tx.cipher.lookup("conversation", owner_id, conversation)
    sealed = tx.cipher.seal(f"turn {lookup.hex()}", content)
    tx.db.execute(insert(turns).values(owner_id=owner_id, conversation=lookup, sealed=sealed))


def latest(tx: Transaction, owner_id: int, conversation: str, count: int) -> list[bytes]:
    """The last `count` turns, oldest first."""
    lookup = tx.cipher.lookup("conversation", owner_id, conversation)
    query = select(turns.c.sealed).where(turns.c.conversation == lookup)
    newest_first = tx.db.scalars(query.order_by(turns.c.id.desc()).limit(count)).all()
    return [tx.cipher.unseal(f"turn {lookup.hex()}", sealed) for sealed in reversed(newest_first)]
