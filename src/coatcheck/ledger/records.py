"""What the ledger stores: each message's reading and correction, and the entry that comes of
them.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import Final, Literal, Self

import msgspec

from coatcheck.ledger.parties import party_key
from coatcheck.ledger.queries.entries import EntryColumns, EntryRows, LabelType, NewEntry, ids_for
from coatcheck.ledger.queries.readings import NewReading, ReadingRow, ReadingRows
from coatcheck.ledger.reading.facts import (
    Balance,
    Bill,
    Direction,
    NonPayment,
    Payment,
    Reading,
    to_units,
)
from coatcheck.ledger.wordings import Skeleton
from coatcheck.masking.detection.known_names import name_key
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
    has_series: bool = False
    """Its import has compared it with the rows of other statements."""
    outline: Skeleton | None = None
    """If its sender's other messages may tell more about it."""
    bill: Bill | None = None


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
        return f"statement {message.statement.series or message.source}"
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


Status = Literal["counted", "duplicate", "unread", "excluded", "cancelled", "notice"]
Flow = Literal["out", "in", "own", "refund"]
Link = Literal["refund", "reversal", "receipt", "instalment"]
UNMATCHED: Final = "unmatched"
"""The flow under which the table keeps a refund that matches no payment."""


@dataclass(frozen=True, slots=True)
class Entry:
    """Only a counted one is a payment of the ledger. The others are kept to be listed or read."""

    id: str
    status: Status
    day: date | None = None
    received_at: int | None = None
    direction: Direction | None = None
    amount: Decimal | None = None
    currency: str | None = None
    party: str | None = None
    bank: str | None = None
    digits: str | None = None
    spelling: str | None = None
    """The label of all that its message says of its account."""
    reference: str | None = None
    fee: Decimal | None = None
    balance: Balance | None = None
    move: Decimal | None = Decimal(0)
    """What it did to the balance, or None if that is not known."""
    category: str | None = None
    """For one that is unread, its doubt; for a notice, its kind of non-payment."""
    wording: str | None = None
    link: Link | None = None
    unlinked: "Entry | None" = None
    """As it was drafted, if its link has changed it."""
    is_refund: bool = False
    refund_of: str | None = None
    is_unmatched: bool = False
    """A refund of no payment that the ledger has. Spending is not net of it."""
    duplicates: list[str] = field(default_factory=list)
    """The other messages about the same payment."""
    assumed_currency: bool = False
    corrected: list[str] = field(default_factory=list)
    """The fields that the owner has set."""
    bill: Bill | None = None
    touches: tuple[str, ...] = ()
    """For a transfer between own accounts, the last digits of each that its messages name."""

    @property
    def flow(self) -> Flow | None:
        return "refund" if self.is_refund else self.direction


_DECODER = msgspec.json.Decoder(Entry)
LABEL_KEYS: dict[LabelType, Callable[[str], str]] = {
    "party": party_key,
    "bank": name_key,
    "account": str,
}


def decode_entries(contents: Mapping[int, bytes]) -> dict[int, Entry]:
    return {row_id: _DECODER.decode(content) for row_id, content in contents.items()}


def reference_key(reference: str) -> str:
    bare = reference if reference.isalnum() else "".join(filter(str.isalnum, reference))
    return bare.upper().lstrip("0")


def save_entries(
    tx: Transaction,
    owner_id: int,
    entries: Mapping[int, Entry],
    *,
    replacing: Collection[int],
    linked: bool,
) -> None:
    """`linked` says that those with a link have been matched to their payments."""
    party, bank, account = (_label_ids(tx, owner_id, kind, entries) for kind in LABEL_KEYS)
    new = [
        NewEntry(
            EntryColumns(
                message_id=row_id,
                status=entry.status,
                day=entry.day,
                received_at=entry.received_at,
                flow=UNMATCHED if entry.is_unmatched else entry.flow,
                amount=None if entry.amount is None else to_units(entry.amount),
                fee=to_units(entry.fee or Decimal(0)),
                currency=entry.currency,
                category=entry.category,
                party_id=party.get(row_id),
                bank_id=bank.get(row_id),
                account_id=account.get(row_id),
                balance=to_units(entry.balance.amount) if entry.balance else None,
                move=None if entry.move is None else to_units(entry.move),
                link=entry.link if (entry.unlinked or entry).status == "counted" else None,
                needs_link=not linked and entry.link is not None,
            ),
            reference_key(entry.reference or "") or None,
            msgspec.json.encode(entry),
        )
        for row_id, entry in entries.items()
    ]
    EntryRows(tx, owner_id).replace(replacing, new)


def _label_ids(
    tx: Transaction, owner_id: int, label_type: LabelType, entries: Mapping[int, Entry]
) -> dict[int, int]:
    """The label of each entry that has one of this type."""
    attribute = "spelling" if label_type == "account" else label_type
    names = {row: name for row, entry in entries.items() if (name := getattr(entry, attribute))}
    keys = {name: LABEL_KEYS[label_type](name) for name in dict.fromkeys(names.values())}
    ids = ids_for(tx, owner_id, label_type, {keys[name]: name for name in reversed(keys)})
    return {row_id: ids[keys[name]] for row_id, name in names.items()}
