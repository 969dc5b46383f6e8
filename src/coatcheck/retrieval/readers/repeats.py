"""Two bus fares on one day are two payments, even if their rows are the same."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import replace
from datetime import time, tzinfo

from coatcheck.retrieval.readers.limits import REPEAT_WINDOW
from coatcheck.retrieval.readers.rows import IncomingMessage, Row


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
