"""What each answer was grounded in."""

from collections.abc import Callable, Sequence

from sqlalchemy import insert, select, update

from coatcheck.storage.schema import chunk_citations
from coatcheck.storage.store import Transaction


def add(
    tx: Transaction, owner_id: int, answer: str, cited: Sequence[tuple[int | None, bytes]]
) -> None:
    """Each is the row of its source, if it has one, and its content."""
    rows = [
        {
            "owner_id": owner_id,
            "answer": answer,
            "source_id": source_row,
            "sealed": tx.cipher.seal(f"citation {answer}", content),
        }
        for source_row, content in cited
    ]
    if rows:
        tx.db.execute(insert(chunk_citations), rows)


def of_answer(tx: Transaction, owner_id: int, answer: str) -> list[bytes | None]:
    """None stands for one whose source has been deleted."""
    query = select(chunk_citations.c.sealed).where(
        chunk_citations.c.answer == answer, chunk_citations.c.owner_id == owner_id
    )
    return [
        tx.cipher.unseal(f"citation {answer}", sealed) if sealed else None
        for sealed in tx.db.scalars(query.order_by(chunk_citations.c.id))
    ]


def answers(tx: Transaction, owner_id: int) -> list[str]:
    query = select(chunk_citations.c.answer).where(chunk_citations.c.owner_id == owner_id)
    return list(dict.fromkeys(tx.db.scalars(query.order_by(chunk_citations.c.id))))


def forget_source(tx: Transaction, source_row: int) -> None:
    forgetting = update(chunk_citations).where(chunk_citations.c.source_id == source_row)
    tx.db.execute(forgetting.values(source_id=None, sealed=None))


def forget_holding(tx: Transaction, owner_id: int, has_it: Callable[[bytes], bool]) -> None:
    query = select(chunk_citations).where(chunk_citations.c.owner_id == owner_id)
    for row in tx.db.execute(query).all():
        if row.sealed and has_it(tx.cipher.unseal(f"citation {row.answer}", row.sealed)):
            forgetting = update(chunk_citations).where(chunk_citations.c.id == row.id)
            tx.db.execute(forgetting.values(source_id=None, sealed=None))
