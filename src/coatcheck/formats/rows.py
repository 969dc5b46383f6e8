"""What the readers of messages yield, and how much they accept."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, tzinfo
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


def count_repeats(rows: Iterator[Row], zone: tzinfo) -> Iterator[Row]:
    seen: OrderedDict[int, int] = OrderedDict()
    for row in rows:
        if not (isinstance(row, IncomingMessage) and _may_repeat(row, zone)):
            yield row
            continue
        key = hash((row.text, row.sender, row.received_at, row.outgoing))
        seen[key] = repeat = seen.pop(key, -1) + 1
        if len(seen) > REPEAT_WINDOW:
            seen.popitem(last=False)
        yield replace(row, repeat=repeat) if repeat else row


def _may_repeat(message: IncomingMessage, zone: tzinfo) -> bool:
    """A statement never lists a payment twice. A day without a time was read as its midnight."""
    moment = message.received_at
    if message.id is not None or moment is None:
        return False
    return message.statement is not None or (moment.tzinfo is zone and moment.time() == time.min)
