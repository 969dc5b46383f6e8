"""What a reader yields."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Literal

DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    zone: tzinfo
    """The time zone of dates that name none."""
    date_order: DateOrder | None = None
    """None: settle it from the whole file, or refuse."""


@dataclass(frozen=True, slots=True)
class StatementLine:
    """The columns of a bank statement's row, which need no interpreting."""

    direction: Literal["out", "in"]
    amount: Decimal
    narration: str
    currency: str | None = None
    """An ISO code or a sign, as the file gives it."""
    balance: Decimal | None = None
    reference: str | None = None
    account: str | None = None
    bank: str | None = None


@dataclass(frozen=True, slots=True)
class IncomingMessage:
    place: str
    """Where it stands in its file, such as "line 12"."""
    text: str
    id: str | None = None
    """The caller's own id. Row numbers of a phone's database are not ids: they repeat."""
    sender: str | None = None
    received_at: datetime | None = None
    """Aware of its time zone."""
    outgoing: bool = False
    """Written by the owner; `sender` is then the other end."""
    contact_name: str | None = None
    statement: StatementLine | None = None
    repeat: int = 0
    """Tells apart identical rows of one file that have a day but no time of day."""


@dataclass(frozen=True, slots=True)
class SkippedRow:
    place: str
    reason: str
    """Names the cause and never quotes the row."""


Row = IncomingMessage | SkippedRow
