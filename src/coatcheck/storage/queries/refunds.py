"""One owner's refunds, each of which is matched to its payment or waits to be."""

from datetime import date

from sqlalchemy import bindparam, false, select, true, update

from coatcheck.storage.queries.prepared import Prepared
from coatcheck.storage.schema import IS_REFUND, entries
from coatcheck.storage.store import Transaction

_WAITING = Prepared(
    select(entries.c.message_id, entries.c.party_id)
    .where(entries.c.owner_id == bindparam("owner"), IS_REFUND, entries.c.needs_link == true())
    .limit(bindparam("limit"))
)


def waiting(tx: Transaction, owner_id: int, limit: int) -> dict[int, int | None]:
    """The label of each one's party, under its message's row id."""
    return dict(_WAITING.rows(tx, owner=owner_id, limit=limit))


def unlink(tx: Transaction, owner_id: int, days: tuple[date, date] | None = None) -> None:
    """Have those of these days, or else all of them, matched again."""
    linked = update(entries).where(
        entries.c.owner_id == owner_id, IS_REFUND, entries.c.needs_link == false()
    )
    if days:
        linked = linked.where(entries.c.day.between(*days))
    tx.db.execute(linked.values(needs_link=True))
