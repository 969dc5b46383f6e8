"""What is stored of each message for the ledger: its reading, and the owner's correction."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import Self

import msgspec

from coatcheck.ledger.queries.readings import NewReading, ReadingRow, ReadingRows
from coatcheck.ledger.reading.facts import Direction, Reading
from coatcheck.ledger.units import to_units
from coatcheck.retrieval.message import Message
from coatcheck.storage.store import Transaction

# `AX-HDFCBK-S`: the carrier's prefix and the suffix vary from one message to the next.
_CARRIER_AFFIX = re.compile(r"^[a-z]{2}-|-[a-z]$")


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    reading: Reading
    origin: str
    """Who announced it. One origin does not announce one payment twice."""
    received_at: int | None = None
    written_day: date | None = None
    category: str | None = None
    is_statement: bool = False


@dataclass(frozen=True, slots=True)
class Correction:
    """None leaves a field as it was read."""

    direction: Direction | None = None
    amount: Decimal | None = None
    currency: str | None = None
    party: str | None = None
    category: str | None = None
    day: date | None = None
    is_refund: bool | None = None
    excluded: bool | None = None
    """It was no payment."""
    separate: bool | None = None
    """It is a payment of its own, although another message looks like the same one."""


UNCORRECTED = Correction()

_RECORD = msgspec.json.Decoder(Record)
_CORRECTION = msgspec.json.Decoder(Correction)


@dataclass(frozen=True, slots=True)
class Report:
    """One message's account of what happened, ready to be compared with others."""

    row_id: int
    record: Record
    correction: Correction
    day: date | None

    @classmethod
    def of(cls, row: ReadingRow, zone: tzinfo) -> Self:
        record = _RECORD.decode(row.content)
        correction = _CORRECTION.decode(row.correction) if row.correction else UNCORRECTED
        day = record.written_day
        if record.received_at is not None:
            day = datetime.fromtimestamp(record.received_at, zone).date()
        return cls(row.message_id, record, correction, day)


def origin_of(message: Message, reading: Reading) -> str:
    if message.statement:
        return f"statement {message.source}"
    return _CARRIER_AFFIX.sub("", (message.sender or reading.bank or "").casefold())


def save_readings(tx: Transaction, owner_id: int, records: Mapping[int, Record]) -> None:
    new = [_row(row_id, record) for row_id, record in records.items()]
    ReadingRows(tx, owner_id).save(new)


def _row(row_id: int, record: Record) -> NewReading:
    payment = record.reading.payment
    return NewReading(
        message_id=row_id,
        amount=to_units(payment.amount) if payment else None,
        currency=payment.currency if payment else None,
        origin=record.origin,
        content=msgspec.json.encode(record),
    )
