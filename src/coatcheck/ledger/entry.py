"""A ledger entry, and how it is stored."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Final, Literal

import msgspec

from coatcheck.ledger.parties import party_key
from coatcheck.ledger.queries import labels
from coatcheck.ledger.queries.entries import EntryColumns, EntryRows, NewEntry
from coatcheck.ledger.queries.labels import LabelType
from coatcheck.ledger.reading.facts import Balance, Direction
from coatcheck.ledger.units import to_units
from coatcheck.masking.detection.known_names import name_key
from coatcheck.storage.store import Transaction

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
    ids = labels.ids_for(tx, owner_id, label_type, {keys[name]: name for name in reversed(keys)})
    return {row_id: ids[keys[name]] for row_id, name in names.items()}
