"""What each of an owner's messages says by itself, and the owner's corrections."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, false, func, insert, select, true, update

from coatcheck.ledger.queries.entries import amount_lookup
from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import readings, unlearnt
from coatcheck.storage.store import Transaction

EVERY_ORIGIN: Final = b""
"""Marks an owner whose messages were read by an earlier release."""


class NewReading(NamedTuple):
    message_id: int
    amount: int | None
    currency: str | None
    origin: str
    is_learnable: bool
    content: bytes


class SealedReading(NamedTuple):
    """As it is stored. Sealing never gives the same bytes twice, so any rewrite shows."""

    message_id: int
    amount: int
    is_settled: bool
    sealed: bytes
    sealed_correction: bytes | None
    sealed_learnt: bytes | None


class ReadingRow(NamedTuple):
    message_id: int
    content: bytes
    correction: bytes | None
    learnt: bytes | None


_MINE = readings.c.owner_id == bindparam("owner")
_WAITING = _MINE & (readings.c.is_settled == false())
_OF_MESSAGES = readings.c.message_id.in_(KEYS)
_OF_AMOUNTS = _MINE & readings.c.amount.in_(KEYS)
_SEALED = select(*(readings.c[name] for name in SealedReading._fields))

_KNOWN = Prepared(select(readings.c.message_id).where(_OF_MESSAGES))
_ADD = Prepared(insert(readings), [c.name for c in readings.c if c.name != "sealed_correction"])
_ANY_WAITING = Prepared(select(readings.c.message_id).where(_WAITING).limit(1))
_COUNT_WAITING = Prepared(select(func.count(), func.max(readings.c.message_id)).where(_WAITING))
_NEXT_WAITING = Prepared(
    select(readings.c.message_id, readings.c.amount)
    .where(_WAITING, readings.c.message_id.between(bindparam("first"), bindparam("last")))
    .order_by(readings.c.message_id)
    .limit(bindparam("limit"))
)
_COUNT_BY_AMOUNT = Prepared(
    select(readings.c.amount, func.count()).where(_OF_AMOUNTS).group_by(readings.c.amount)
)
_WITH_AMOUNTS = Prepared(_SEALED.where(_OF_AMOUNTS))
_UNLEARNT = Prepared(
    select(unlearnt.c.origin, unlearnt.c.stamp).where(unlearnt.c.owner_id == bindparam("owner"))
)
_UNMARK = Prepared(
    delete(unlearnt).where(
        unlearnt.c.owner_id == bindparam("owner"), unlearnt.c.origin == bindparam("origin")
    )
)
_MARK = Prepared(insert(unlearnt))
_OF_ORIGIN = Prepared(_SEALED.where(_MINE, readings.c.origin == bindparam("origin")))
_SETTLE = Prepared(
    update(readings).where(readings.c.message_id == bindparam("row_id")).values(is_settled=true())
)


class ReadingRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id

    def save(self, new: Sequence[NewReading]) -> None:
        """A message that was read before keeps its correction."""
        origins = {origin: self.origin_lookup(origin) for origin in {r.origin for r in new}}
        rows = {r.message_id: self._columns(r, origins[r.origin]) for r in new}
        if known := [message_id for (message_id,) in _KNOWN.among(self._tx, rows)]:
            self.unsettle_around(known)
            self.relearn_around(known)
            this_row = update(readings).where(readings.c.message_id == bindparam("row_id"))
            self._tx.db.execute(this_row, [{"row_id": i, **rows.pop(i)} for i in known])
        added = [{"message_id": i, "owner_id": self._owner_id, **row} for i, row in rows.items()]
        _ADD.run_each(self._tx, added)
        self._mark({origins[reading.origin] for reading in new if reading.is_learnable})

    def set_correction(self, message_id: int, content: bytes | None) -> None:
        sealed = content and self._tx.cipher.seal(f"correction {message_id}", content)
        this_row = update(readings).where(readings.c.message_id == message_id)
        self._tx.db.execute(this_row.values(sealed_correction=sealed, is_settled=False))
        self.relearn_around([message_id])

    def set_learnt(self, changes: Mapping[int, tuple[int | None, bytes | None]]) -> None:
        """For each message, the amount that it is settled with, and its reading as learnt."""
        self.unsettle_around(changes)
        rows = [
            {
                "row_id": row_id,
                "amount": self.group(row_id, amount),
                "sealed_learnt": content and self._tx.cipher.seal(f"learnt {row_id}", content),
            }
            for row_id, (amount, content) in changes.items()
        ]
        self._tx.db.execute(
            update(readings).where(readings.c.message_id == bindparam("row_id")), rows
        )

    def relearn_around(self, message_ids: Collection[int]) -> None:
        origins = select(readings.c.origin).where(readings.c.message_id.in_(message_ids))
        self._mark(set(self._tx.db.scalars(origins)))

    def unlearnt(self) -> dict[bytes, int]:
        """The origins whose messages have changed, each with a stamp of the last change."""
        return dict(_UNLEARNT.rows(self._tx, owner=self._owner_id))

    def mark_learnt(self, origin: bytes) -> None:
        _UNMARK.run(self._tx, owner=self._owner_id, origin=origin)

    def of_origin(self, origin: bytes) -> list[SealedReading]:
        rows = _OF_ORIGIN.rows(self._tx, owner=self._owner_id, origin=origin)
        return list(map(SealedReading._make, rows))

    def unsettle_around(self, message_ids: Collection[int]) -> None:
        amounts = select(readings.c.amount).where(readings.c.message_id.in_(message_ids))
        self._unsettle(self._mine & readings.c.amount.in_(amounts))

    def unsettle_all(self) -> None:
        self._unsettle(self._mine)

    def unsettle_without_currency(self) -> None:
        self._unsettle(self._mine & readings.c.currency.is_(None) & (readings.c.amount >= 0))

    def unsettle(self, message_ids: Iterable[int]) -> None:
        for batch in batched(message_ids):
            self._unsettle(readings.c.message_id.in_(batch))

    def mark_settled(self, message_ids: Iterable[int]) -> None:
        _SETTLE.run_each(self._tx, [{"row_id": row_id} for row_id in sorted(message_ids)])

    def has_unsettled(self) -> bool:
        return _ANY_WAITING.first(self._tx, owner=self._owner_id) is not None

    def count_unsettled(self) -> tuple[int, int]:
        """How many there are, and the newest one's message."""
        ((count, newest),) = _COUNT_WAITING.rows(self._tx, owner=self._owner_id)
        return count, newest or 0

    def unsettled(self, first: int, last: int, limit: int) -> list[tuple[int, int]]:
        """The message and the amount of the oldest ones in this range of messages."""
        bounds = {"first": first, "last": last, "limit": limit}
        return _NEXT_WAITING.rows(self._tx, owner=self._owner_id, **bounds)

    def count_by_amount(self, amounts: Collection[int]) -> dict[int, int]:
        return dict(_COUNT_BY_AMOUNT.among(self._tx, amounts, owner=self._owner_id))

    def with_amounts(self, amounts: Collection[int]) -> list[SealedReading]:
        """Oldest first."""
        rows = _WITH_AMOUNTS.among(self._tx, amounts, owner=self._owner_id)
        return sorted(map(SealedReading._make, rows))

    def unseal(self, row: SealedReading) -> ReadingRow:
        unseal, row_id = self._tx.cipher.unseal, row.message_id
        correction = row.sealed_correction and unseal(f"correction {row_id}", row.sealed_correction)
        learnt = row.sealed_learnt and unseal(f"learnt {row_id}", row.sealed_learnt)
        return ReadingRow(row_id, unseal(f"reading {row_id}", row.sealed), correction, learnt)

    def corrected(self) -> Iterator[ReadingRow]:
        return self._rows(self._mine & readings.c.sealed_correction.is_not(None))

    def of_the_same_amount(self, message_id: int) -> list[int]:
        amount = select(readings.c.amount).where(readings.c.message_id == message_id)
        query = select(readings.c.message_id).where(self._mine, readings.c.amount.in_(amount))
        return list(self._tx.db.scalars(query))

    def of_message(self, message_id: int) -> ReadingRow:
        return next(self._rows(readings.c.message_id == message_id))

    def currencies_by_origin(self) -> dict[bytes, Counter[str]]:
        query = select(readings.c.origin, readings.c.currency, func.count())
        query = query.where(self._mine, readings.c.currency.is_not(None))
        counts: dict[bytes, Counter[str]] = {}
        for origin, currency, count in self._tx.db.execute(query.group_by("origin", "currency")):
            counts.setdefault(origin, Counter())[currency] = count
        return counts

    def group(self, message_id: int, amount: int | None) -> int:
        """What the column `amount` holds. A reading without one is in a group of its own."""
        return -message_id if amount is None else amount_lookup(self._tx, self._owner_id, amount)

    def origin_lookup(self, origin: str) -> bytes:
        return self._tx.cipher.lookup("origin", self._owner_id, origin)[:8]

    @property
    def _mine(self) -> ColumnElement[bool]:
        return readings.c.owner_id == self._owner_id

    def _mark(self, origins: Iterable[bytes]) -> None:
        for origin in origins:
            self.mark_learnt(origin)
            _MARK.run(self._tx, owner_id=self._owner_id, origin=origin, stamp=secrets.randbits(62))

    def _unsettle(self, which: ColumnElement[bool]) -> None:
        differs = readings.c.is_settled != false()
        self._tx.db.execute(update(readings).where(which, differs).values(is_settled=False))

    def _columns(self, reading: NewReading, origin: bytes) -> dict[str, object]:
        return {
            "amount": self.group(reading.message_id, reading.amount),
            "sealed_learnt": None,
            "is_settled": False,
            "origin": origin,
            "currency": reading.currency,
            "sealed": self._tx.cipher.seal(f"reading {reading.message_id}", reading.content),
        }

    def _rows(self, which: ColumnElement[bool]) -> Iterator[ReadingRow]:
        rows = self._tx.db.execute(_SEALED.where(which).order_by(readings.c.message_id)).all()
        return (self.unseal(SealedReading._make(row)) for row in rows)
