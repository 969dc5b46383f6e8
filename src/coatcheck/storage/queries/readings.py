"""What each of an owner's messages says by itself, and the owner's corrections."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, func, insert, select, update

from coatcheck.storage.schema import entries, readings
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class NewReading:
    message_id: int
    amount: int | None
    currency: str | None
    origin: str
    content: bytes


@dataclass(frozen=True, slots=True)
class ReadingRow:
    message_id: int
    amount: int
    is_settled: bool
    content: bytes
    correction: bytes | None


class ReadingRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._mine = readings.c.owner_id == owner_id

    def save(self, new: Sequence[NewReading]) -> None:
        """A message that was read before keeps its correction."""
        rows = {reading.message_id: self._columns(reading) for reading in new}
        query = select(readings.c.message_id).where(readings.c.message_id.in_(list(rows)))
        if known := list(self._tx.db.scalars(query)):
            self.unsettle_around(known)
            this_row = update(readings).where(readings.c.message_id == bindparam("row_id"))
            self._tx.db.execute(this_row, [{"row_id": i, **rows.pop(i)} for i in known])
        if rows:
            added = [
                {"message_id": i, "owner_id": self._owner_id, **row} for i, row in rows.items()
            ]
            self._tx.db.execute(insert(readings), added)

    def set_correction(self, message_id: int, content: bytes | None) -> None:
        sealed = content and self._tx.cipher.seal(f"correction {message_id}", content)
        this_row = update(readings).where(readings.c.message_id == message_id)
        self._tx.db.execute(this_row.values(sealed_correction=sealed, is_settled=False))

    def unsettle_around(self, message_ids: Collection[int]) -> None:
        amounts = select(readings.c.amount).where(readings.c.message_id.in_(message_ids))
        self._mark(self._mine & readings.c.amount.in_(amounts), is_settled=False)

    def unsettle_all(self) -> None:
        self._mark(self._mine, is_settled=False)

    def unsettle_currency(self, currency: str) -> None:
        in_currency = select(entries.c.message_id).where(
            entries.c.owner_id == self._owner_id,
            entries.c.status == "counted",
            entries.c.currency == currency,
        )
        self._mark(readings.c.message_id.in_(in_currency), is_settled=False)

    def mark_settled(self, amounts: Collection[int]) -> None:
        self._mark(self._mine & readings.c.amount.in_(amounts), is_settled=True)

    def unsettled_amounts(self, limit: int) -> set[int]:
        query = select(readings.c.amount).where(self._mine, readings.c.is_settled == False)  # noqa: E712
        return set(self._tx.db.scalars(query.limit(limit)))

    def with_amounts(self, amounts: Collection[int]) -> Iterator[ReadingRow]:
        return self._rows(self._mine & readings.c.amount.in_(amounts))

    def corrected(self) -> Iterator[ReadingRow]:
        return self._rows(self._mine & readings.c.sealed_correction.is_not(None))

    def of_message(self, message_id: int) -> ReadingRow:
        return next(self._rows(readings.c.message_id == message_id))

    def currencies_by_origin(self) -> dict[bytes, Counter[str]]:
        query = select(readings.c.origin, readings.c.currency, func.count())
        query = query.where(self._mine, readings.c.currency.is_not(None))
        counts: dict[bytes, Counter[str]] = {}
        for origin, currency, count in self._tx.db.execute(query.group_by("origin", "currency")):
            counts.setdefault(origin, Counter())[currency] = count
        return counts

    def origin_lookup(self, origin: str) -> bytes:
        return self._tx.cipher.lookup("origin", self._owner_id, origin)[:8]

    def _mark(self, which: ColumnElement[bool], *, is_settled: bool) -> None:
        differs = readings.c.is_settled != is_settled
        self._tx.db.execute(update(readings).where(which, differs).values(is_settled=is_settled))

    def _columns(self, reading: NewReading) -> dict[str, object]:
        return {
            # A reading without a payment is in a group of its own.
            "amount": -reading.message_id if reading.amount is None else reading.amount,
            "is_settled": False,
            "origin": self.origin_lookup(reading.origin),
            "currency": reading.currency,
            "sealed": self._tx.cipher.seal(f"reading {reading.message_id}", reading.content),
        }

    def _rows(self, which: ColumnElement[bool]) -> Iterator[ReadingRow]:
        unseal = self._tx.cipher.unseal
        for row in self._tx.db.execute(select(readings).where(which)).all():
            content = unseal(f"reading {row.message_id}", row.sealed)
            correction = row.sealed_correction and unseal(
                f"correction {row.message_id}", row.sealed_correction
            )
            yield ReadingRow(row.message_id, row.amount, row.is_settled, content, correction)
