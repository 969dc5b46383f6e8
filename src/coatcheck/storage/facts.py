"""What a store knows of itself."""

from sqlalchemy import delete, insert, select

from coatcheck.storage.schema import facts
from coatcheck.storage.store import Transaction


def every(tx: Transaction) -> dict[str, str]:
    return {row.name: row.value for row in tx.db.execute(select(facts))}


def replace(tx: Transaction, **values: str) -> None:
    tx.db.execute(delete(facts).where(facts.c.name.in_(values)))
    tx.db.execute(insert(facts), [{"name": name, "value": it} for name, it in values.items()])
