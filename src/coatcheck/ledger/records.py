"""What is stored of each message for the ledger: its reading, and the owner's correction."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import Final, Self

import msgspec

from coatcheck.ledger.queries.readings import NewReading, ReadingRow, ReadingRows
from coatcheck.ledger.reading.facts import Direction, NonPayment, Payment, Reading
from coatcheck.ledger.units import to_units
from coatcheck.ledger.wordings import Skeleton
from coatcheck.retrieval.message import Message
from coatcheck.storage.store import Transaction

FAILURES: Final = (NonPayment.DECLINED, NonPayment.BOUNCED)

# `AX-HDFCBK-S`: the carrier's prefix and the suffix vary from one message to the next.
_CARRIER_AFFIX = re.compile(r"^[a-z]{2}-|-[a-z]$")
_MOST_DAYS_LATE: Final = 14


@dataclass(frozen=True, slots=True)
class MessageFacts:
    id: str
    reading: Reading
    """What the message says by itself."""
    origin: str
    """Who announced it. One origin does not announce one payment twice."""
    received_at: int | None = None
    written_days: tuple[date, ...] = ()
    """What the date in its text may mean."""
    is_statement: bool = False
    outline: Skeleton | None = None
    """If its sender's other messages may tell more about it."""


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
    taught_at: float | None = None
    """When it was made for all messages of this wording, if it was."""


UNCORRECTED = Correction()

_RECORD = msgspec.json.Decoder(MessageFacts)
_READING = msgspec.json.Decoder(Reading)
_CORRECTION = msgspec.json.Decoder(Correction)


@dataclass(frozen=True, slots=True)
class Report:
    """One message's account of what happened, ready to be compared with others."""

    row_id: int
    record: MessageFacts
    reading: Reading
    """With what its sender's other messages have taught."""
    correction: Correction
    day: date | None

    @classmethod
    def of(cls, row: ReadingRow, zone: tzinfo) -> Self:
        record = _RECORD.decode(row.content)
        reading = _READING.decode(row.learnt) if row.learnt else record.reading
        correction = _CORRECTION.decode(row.correction) if row.correction else UNCORRECTED
        return cls(row.message_id, record, reading, correction, _day_of(record, zone))

    @property
    def payment(self) -> Payment | None:
        """What was read, or else what the owner entered."""
        fixed, mention = self.correction, self.reading.mention
        if self.reading.payment or not fixed.direction:
            return self.reading.payment
        if mention is None:
            return Payment(fixed.direction, fixed.amount, None) if fixed.amount else None
        amount = fixed.amount or mention.amount
        return Payment(fixed.direction, amount, mention.currency, mention.party, mention.reference)


def group_of(reading: Reading, payment: Payment | None) -> int | None:
    """Only reports of one amount can be about one payment, or about its failure."""
    stated = payment or (reading.mention if reading.non_payment in FAILURES else None)
    return to_units(stated.amount) if stated else None


def origin_of(message: Message, reading: Reading) -> str:
    if message.statement:
        return f"statement {message.source}"
    return _CARRIER_AFFIX.sub("", (message.sender or reading.bank or "").casefold())


def save_readings(tx: Transaction, owner_id: int, records: Mapping[int, MessageFacts]) -> None:
    new = [_row(row_id, record) for row_id, record in records.items()]
    ReadingRows(tx, owner_id).save(new)


def _day_of(record: MessageFacts, zone: tzinfo) -> date | None:
    """A message may come days after the payment that it dates."""
    written = record.written_days
    if record.received_at is None:
        return written[0] if len(written) == 1 else None
    received = datetime.fromtimestamp(record.received_at, zone).date()
    return max(
        (d for d in written if 0 <= (received - d).days <= _MOST_DAYS_LATE), default=received
    )


def _row(row_id: int, record: MessageFacts) -> NewReading:
    payment = record.reading.payment
    return NewReading(
        message_id=row_id,
        amount=group_of(record.reading, payment),
        currency=payment.currency if payment else None,
        origin=record.origin,
        is_learnable=record.outline is not None,
        content=msgspec.json.encode(record),
    )
