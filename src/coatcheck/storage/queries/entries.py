"""One owner's ledger entries."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, Literal

from sqlalchemy import ColumnElement, Select, delete, func, insert, null, select, update

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.entry_filter import EntryFilter
from coatcheck.storage.schema import entries
from coatcheck.storage.store import Transaction

Order = Literal["latest", "earliest", "largest", "smallest"]
Grouping = Literal["party_id", "bank_id", "account_id", "category", "day"]

_LATEST = (
    entries.c.day.desc().nulls_last(),
    entries.c.received_at.desc().nulls_last(),
    entries.c.message_id.desc(),
)
_ORDERS: dict[Order, tuple[ColumnElement[Any], ...]] = {
    "latest": _LATEST,
    "earliest": (entries.c.day.nulls_last(), entries.c.received_at, entries.c.message_id),
    "largest": (entries.c.amount.desc(), *_LATEST),
    "smallest": (entries.c.amount, *_LATEST),
}


@dataclass(frozen=True, slots=True)
class EntryColumns:
    """What SQL must see of an entry in order to filter and add it."""

    message_id: int
    status: str
    day: date | None
    received_at: int | None
    flow: str | None
    amount: int | None
    fee: int
    currency: str | None
    category: str | None
    party_id: int | None
    bank_id: int | None
    account_id: int | None
    balance: int | None
    needs_link: bool


@dataclass(frozen=True, slots=True)
class NewEntry:
    columns: EntryColumns
    reference: str | None
    content: bytes


@dataclass(frozen=True, slots=True)
class Sum:
    group: Any
    flow: str
    currency: str
    amount: int
    fee: int
    count: int


_COLUMN_NAMES = [field.name for field in fields(EntryColumns)]


class EntryRows:
    """Queries that return entries give each one's content under its message's row id, in order."""

    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._mine = entries.c.owner_id == owner_id

    def replace(self, message_ids: Collection[int], new: Sequence[NewEntry]) -> None:
        for batch in batched(message_ids):
            self._tx.db.execute(delete(entries).where(entries.c.message_id.in_(batch)))
        if new:
            self._tx.db.execute(insert(entries), [self._row(entry) for entry in new])

    def sums(self, which: EntryFilter, by: Grouping | None = None) -> list[Sum]:
        keys = [entries.c.flow, entries.c.currency]
        added = (func.sum(entries.c.amount), func.sum(entries.c.fee), func.count())
        query = select(entries.c[by] if by else null(), *keys, *added)
        query = query.where(self._mine, *which.conditions())
        rows = self._tx.db.execute(query.group_by(*keys, *([entries.c[by]] if by else [])))
        # PostgreSQL sums integers into decimals.
        return [Sum(row[0], row[1], row[2], int(row[3]), int(row[4]), row[5]) for row in rows]

    def count(self, which: EntryFilter) -> int:
        query = select(func.count()).where(self._mine, *which.conditions())
        return self._tx.db.execute(query).scalar_one()

    def page(
        self, which: EntryFilter, order: Order, limit: int | None, offset: int = 0
    ) -> dict[int, bytes]:
        query = self._select(*which.conditions()).order_by(*_ORDERS[order])
        return self._contents(query.limit(limit).offset(offset))

    def of_messages(self, message_ids: Collection[int]) -> dict[int, bytes]:
        return self._contents(self._select(entries.c.message_id.in_(message_ids)))

    def latest_with_reference(self, reference: str, which: EntryFilter) -> dict[int, bytes]:
        query = select(entries.c.message_id, entries.c.sealed).order_by(*_LATEST).limit(1)
        same = entries.c.reference == self._reference_lookup(reference)
        return self._contents(query.where(same, *which.conditions()))

    def last_balances(self, which: EntryFilter) -> dict[int, bytes]:
        """For each account, the entries of the last day on which its balance was given."""
        recency = func.rank().over(
            partition_by=(entries.c.bank_id, entries.c.account_id), order_by=_LATEST[0]
        )
        ranked = (
            select(entries.c.message_id, recency.label("recency"))
            .where(self._mine, entries.c.balance.is_not(None), *which.conditions())
            .subquery()
        )
        last = select(ranked.c.message_id).where(ranked.c.recency == 1)
        return self._contents(self._select(entries.c.message_id.in_(last)).order_by(*_LATEST))

    def relink(self, which: EntryFilter) -> None:
        chosen = update(entries).where(self._mine, ~entries.c.needs_link, *which.conditions())
        self._tx.db.execute(chosen.values(needs_link=True))

    def to_link(self, limit: int) -> dict[int, bytes]:
        return self._contents(self._select(entries.c.needs_link == True).limit(limit))  # noqa: E712

    def _select(self, *conditions: ColumnElement[bool]) -> Select[int, bytes]:
        return select(entries.c.message_id, entries.c.sealed).where(self._mine, *conditions)

    def _contents(self, query: Select[int, bytes]) -> dict[int, bytes]:
        return {
            message_id: self._tx.cipher.unseal(f"entry {message_id}", sealed)
            for message_id, sealed in self._tx.db.execute(query)
        }

    def _row(self, entry: NewEntry) -> dict[str, object]:
        return {name: getattr(entry.columns, name) for name in _COLUMN_NAMES} | {
            "owner_id": self._owner_id,
            "reference": entry.reference and self._reference_lookup(entry.reference),
            "sealed": self._tx.cipher.seal(f"entry {entry.columns.message_id}", entry.content),
        }

    def _reference_lookup(self, reference: str) -> bytes:
        return self._tx.cipher.lookup("reference", self._owner_id, reference)[:16]
