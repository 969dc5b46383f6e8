"""What the readers of messages yield, and how much they accept."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, time, tzinfo
from decimal import Decimal
from typing import Any, Literal, Self

from coatcheck.errors import InvalidInput
from coatcheck.masking.money.numbers import DecimalMark

DateOrder = Literal["day-first", "month-first"]
Direction = Literal["out", "in"]
BalanceKind = Literal["held", "available", "owed"]

_ROLE_SPELLINGS = {"-": "", "description": "narration"}


@dataclass(frozen=True, slots=True)
class Choices:
    """What the importer says of a file, where it cannot tell by itself."""

    date_order: DateOrder | None = None
    columns: tuple[str, ...] = ()
    """The role of each column of a statement, from the left."""
    positive: Direction | None = None
    """Which way an amount without a minus went."""
    decimal_mark: DecimalMark | None = None
    minor_units: bool | None = None
    currency: str | None = None
    account: str | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, columns: str | None = None, currency: str | None = None, **more: Any) -> Self:
        """As a command or a query gives them."""
        roles = (role.strip().lower() for role in columns.split(",")) if columns else ()
        named = tuple(_ROLE_SPELLINGS.get(role, role) for role in roles)
        return cls(columns=named, currency=currency and currency.upper(), **more)


class Unsettled(InvalidInput):
    """The file can be read in more than one way. `choice` is the field of `Choices` that tells."""

    def __init__(self, message: str, choice: str) -> None:
        super().__init__(message)
        self.choice = choice


class Unreconciled(InvalidInput):
    """A PDF that looks like a statement, and does not prove to be one."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    zone: tzinfo
    """The time zone of dates that name none."""
    date_order: DateOrder | None = None
    """None: settle it from the whole file, or refuse."""
    currencies: tuple[str, ...] = ()
    """The owner's, the usual one first."""
    choices: Choices = field(default_factory=Choices)
    remembered: Mapping[str, Choices] = field(default_factory=dict)
    """What was chosen for earlier statements, under their layouts."""


@dataclass(frozen=True, slots=True)
class StatementLine:
    """The columns of a bank statement's row, which need no interpreting."""

    direction: Direction
    amount: Decimal
    narration: str
    currency: str | None = None
    """An ISO code or a sign, as the file gives it."""
    balance: Decimal | None = None
    reference: str | None = None
    account: str | None = None
    bank: str | None = None
    fee: Decimal | None = None
    """On top of the amount."""
    transaction_id: str | None = None
    balance_kind: BalanceKind = "held"
    """Any other is a credit card's. Each falls with spending, so a debt is negative."""
    is_own: bool = False
    """It moved between the owner's accounts, as a card's bill does."""
    series: str | None = None
    """The statements of one account are a series. An import names it after the first file."""

    @property
    def move(self) -> Decimal:
        return (self.amount if self.direction == "in" else -self.amount) - (self.fee or 0)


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


@dataclass(frozen=True, slots=True, repr=False)
class Statement:
    """One table of a file, or all that the file has on one account."""

    rows: list[Row]
    format: str
    layout: str
    """The same in each file that a bank writes in this way."""
    reconciles: bool | None
    """Whether the rows add up to the balances. None if too few are stated."""
    choices: Choices
    """Those that it was read with."""


@dataclass(frozen=True, slots=True)
class Caution:
    """What the importer should check. It never quotes the file."""

    text: str


Found = Row | Statement | Caution

CUT_SHORT = "the file is cut short here; export or copy it again to get the rest"


class BadRow(Exception):
    """Becomes a `SkippedRow`. Its message names the cause and never quotes the row."""


# How much the readers accept. docs/importing.md states the same figures.
_MEGABYTE = 1024 * 1024

MAX_TEXT_LENGTH = 10_000
MAX_ID_LENGTH = 200
MAX_SENDER_LENGTH = 200

MAX_RECORD_LENGTH = 16 * _MEGABYTE
"""One line or JSON record, in characters: some exports hold an MMS's pictures inline."""
MAX_JSON_WRAPPERS = 8
"""Lists and objects around the messages."""
MAX_TITLE_ROWS = 100
"""Rows that are not empty above a table's header."""
MAX_COLUMNS = 500
MAX_STATEMENT_ROWS = 500_000
"""A statement is held in memory, to be reconciled and compared with earlier ones."""
MAX_XML_DEPTH = 50
MAX_ROW_LINES = 1_000
"""Of one CSV row, whose quoted cells can hold line breaks."""
MAX_PIPE_BYTES = 256 * _MEGABYTE
"""A pipe is held in memory: it is read more than once, and private text goes in no file."""

MAX_ZIP_MEMBER_BYTES = 4096 * _MEGABYTE
MAX_ZIP_EXPANSION = 200
"""Unpacked size over packed size. Real exports reach about 30."""
MAX_WORKBOOK_BYTES = 256 * _MEGABYTE
"""Unpacked. A workbook is held in memory."""
MAX_WORKBOOK_CELLS = 10_000_000

REPEAT_WINDOW = 100_000
"""How many different rows are remembered when identical ones are counted."""


def count_repeats(found: Iterator[Found], zone: tzinfo) -> Iterator[Found]:
    seen: OrderedDict[int, int] = OrderedDict()

    def counted(row: Row) -> Row:
        if not (isinstance(row, IncomingMessage) and _may_repeat(row, zone)):
            return row
        account = row.statement and row.statement.account
        key = hash((row.text, row.sender, row.received_at, row.outgoing, account))
        seen[key] = repeat = seen.pop(key, -1) + 1
        if len(seen) > REPEAT_WINDOW:
            seen.popitem(last=False)
        return replace(row, repeat=repeat) if repeat else row

    for item in found:
        if isinstance(item, Statement):
            yield replace(item, rows=list(map(counted, item.rows)))
        else:
            yield item if isinstance(item, Caution) else counted(item)


def _may_repeat(message: IncomingMessage, zone: tzinfo) -> bool:
    """A statement never lists a payment twice. A day without a time was read as its midnight."""
    moment = message.received_at
    if message.id is not None or moment is None:
        return False
    return message.statement is not None or (moment.tzinfo is zone and moment.time() == time.min)
