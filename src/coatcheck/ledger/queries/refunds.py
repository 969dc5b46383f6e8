"""One owner's refunds, each of which is matched to its payment or waits to be."""

from dataclasses import dataclass
from datetime import date
from functools import cache

from sqlalchemy import bindparam, false, select, true, update

from coatcheck.ledger.queries.entries import reference_lookup
from coatcheck.storage.queries.prepared import Prepared
from coatcheck.storage.schema import IS_REFUND, entries
from coatcheck.storage.store import Transaction

_WAITING = Prepared(
    select(entries.c.message_id, entries.c.party_id)
    .where(entries.c.owner_id == bindparam("owner"), IS_REFUND, entries.c.needs_link == true())
    .limit(bindparam("limit"))
)
_CLUES = {
    "reference": entries.c.reference == bindparam("reference"),
    "party_id": entries.c.party_id == bindparam("party_id"),
    "amount": entries.c.amount == bindparam("amount"),
    "since": entries.c.day >= bindparam("since"),
    "until": entries.c.day <= bindparam("until"),
}


@dataclass(frozen=True, slots=True)
class Purchases:
    """The payments that a refund could give back: in its currency, no smaller, and of these days.

    Each search gives the row ids of their messages, latest first.
    """

    tx: Transaction
    owner_id: int
    currency: str | None
    amount: int
    days: tuple[date, date] | None

    def with_reference(self, reference: str) -> list[int]:
        return self._latest(1, reference=reference_lookup(self.tx, self.owner_id, reference))

    def to_party(self, party_id: int) -> list[int]:
        """One of the same amount, if there is any."""
        same = self._latest(1, party_id=party_id, amount=self.amount)
        return same or self._latest(1, party_id=party_id)

    def of_same_amount(self, limit: int) -> list[int]:
        return self._latest(limit, amount=self.amount)

    def _latest(self, limit: int, **clues: object) -> list[int]:
        if self.days:
            clues["since"], clues["until"] = (day.isoformat() for day in self.days)
        fixed = {"owner": self.owner_id, "currency": self.currency, "least": self.amount}
        rows = _search(tuple(clues)).rows(self.tx, limit=limit, **fixed, **clues)
        return [row_id for (row_id,) in rows]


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


@cache
def _search(clues: tuple[str, ...]) -> Prepared:
    query = select(entries.c.message_id).where(
        entries.c.status == "counted",
        entries.c.flow == "out",
        entries.c.currency == bindparam("currency"),
        *(_CLUES[clue] for clue in clues),
    )
    if "amount" not in clues:
        query = query.where(entries.c.amount >= bindparam("least"))
    # A reference's hash is the owner's own, and naming the owner would lure the planner off it.
    if "reference" not in clues:
        query = query.where(entries.c.owner_id == bindparam("owner"))
    times = (entries.c.day.desc().nulls_last(), entries.c.received_at.desc().nulls_last())
    return Prepared(query.order_by(*times, entries.c.message_id.desc()).limit(bindparam("limit")))
