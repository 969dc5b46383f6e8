"""One record of named fields to a message, whichever app wrote it and in whichever format."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from coatcheck.retrieval.readers.date_order import settle_date_order
from coatcheck.retrieval.readers.dates import read_date
from coatcheck.retrieval.readers.fields import message_fields, plain_name, says_utc
from coatcheck.retrieval.readers.limits import MAX_ID_LENGTH, MAX_SENDER_LENGTH
from coatcheck.retrieval.readers.problems import BadRow
from coatcheck.retrieval.readers.rows import IncomingMessage, ReadOptions, Row, SkippedRow
from coatcheck.retrieval.readers.texts import mended, message_text

_MISSING = (None, "", "null", "NULL", "(Unknown)", "insert-address-token")
_ANDROID_BOXES = {"2": "sent", "3": "draft", "4": "outbox", "5": "failed", "6": "queued"}
_OUTGOING = ("sent", "outgoing", "outbound")
_LEFT_OUT = {
    "draft": "it is a draft",
    "drafts": "it is a draft",
    "outbox": "it was not sent yet",
    "queued": "it was not sent yet",
    "failed": "it failed to send",
    "notdelivered": "it failed to send",
    "notification": "it is a notice from the messaging app",
}
_TIME_ALONE = re.compile(r"\d\d?[:.]\d\d(?![./-]\d{4})")
_MIDNIGHT = re.compile(r"[T ]00:00(?::00)?$")


class Record(NamedTuple):
    place: str
    fields: object


def read_records(
    records: Callable[[], Iterator[Record | SkippedRow]], options: ReadOptions
) -> Iterator[Row]:
    """Goes through a file twice: to settle the order of day and month, then to read it."""
    options = settle_date_order(_spelled_dates(records()), options)
    for item in records():
        yield read_record(item.fields, item.place, options) if isinstance(item, Record) else item


def read_record(record: object, place: str, options: ReadOptions) -> Row:
    if not isinstance(record, dict):
        return SkippedRow(place, 'it is not an object such as {"text": "…"}')
    try:
        return _message(_Fields(record), place, options)
    except BadRow as problem:
        return SkippedRow(place, str(problem))


def with_time(date: object, time: object) -> object:
    """Joins a date and a time of day that stand in two fields."""
    if date is None:
        return time
    if not isinstance(time, str) or not _TIME_ALONE.match(time.strip()):
        return date
    day = _MIDNIGHT.sub("", str(date))
    return date if ":" in day or (day.isdigit() and len(day) != 8) else f"{day} {time}"


class _Fields:
    def __init__(self, record: Mapping[str, object]) -> None:
        self._record = record
        self.keys = message_fields(tuple(record))

    def get(self, field: str) -> object:
        for key in self.keys.get(field, ()):
            if (value := self._record[key]) not in _MISSING:
                return value
        return None

    def word(self, field: str) -> str:
        value = self.get(field)
        if not isinstance(value, str | int | float):
            return ""
        return plain_name(str(value).removesuffix(".0"))  # a data frame writes type 2 as 2.0

    def date(self) -> object:
        return with_time(self.get("date"), self.get("time"))

    def is_androids(self) -> bool:
        return "parts" in self.keys or any(
            key.strip().lower() == "body" for key in self.keys.get("text", ())
        )

    def is_plain_form(self) -> bool:
        """Our own form, in which a key such as `type` is the caller's and means nothing to us."""
        return self.keys.get("text") == ("text",) and not {"address", "chat"} & self.keys.keys()


def _spelled_dates(records: Iterator[Record | SkippedRow]) -> Iterator[tuple[str, str]]:
    for item in records:
        if isinstance(item, Record) and isinstance(item.fields, dict):
            date = _Fields(item.fields).date()
            if isinstance(date, str):
                yield item.place, date


def _message(fields: _Fields, place: str, options: ReadOptions) -> IncomingMessage:
    outgoing = _is_outgoing(fields)
    text = _text(fields)
    sender, contact_name = _other_end(fields, outgoing)
    return IncomingMessage(
        place=place,
        text=text,
        id=_label(fields.get("id"), "id", MAX_ID_LENGTH),
        sender=_label(sender, "sender", MAX_SENDER_LENGTH),
        received_at=_received_at(fields, options),
        outgoing=outgoing,
        contact_name=_contact_name(contact_name),
    )


def _is_outgoing(fields: _Fields) -> bool:
    if "box" not in fields.keys or fields.is_plain_form():
        return False
    box = fields.word("box")
    if fields.is_androids() or "address" in fields.keys:
        box = _ANDROID_BOXES.get(box, box)
    if box in _OUTGOING and fields.word("status") in _LEFT_OUT:
        box = fields.word("status")
    if box in _LEFT_OUT:
        raise BadRow(_LEFT_OUT[box])
    return box in _OUTGOING


def _text(fields: _Fields) -> str:
    text, parts = fields.get("text"), fields.get("parts")
    if text is None and isinstance(parts, list):
        text = "\n".join(
            part["text"]
            for part in parts
            if isinstance(part, dict)
            and str(part.get("ct")).startswith("text/plain")
            and isinstance(part.get("text"), str)
            and part["text"] not in _MISSING
        )
    if text is None:
        raise BadRow("it has no text" if "text" in fields.keys else 'it has no "text" field')
    if not isinstance(text, str):
        raise BadRow("its text is not a string")
    return message_text(text)


def _other_end(fields: _Fields, outgoing: bool) -> tuple[object, object]:
    """Its address, and the name that the phone has for it."""
    sender, contact = fields.get("sender"), fields.get("contact")
    if outgoing and isinstance(recipients := fields.get("recipients"), list) and recipients:
        sender = recipients[0]
    if isinstance(sender, dict):  # an MMS address
        nested = _Fields(sender)
        return nested.get("sender"), nested.get("contact") or contact
    if fields.is_androids() and (address := fields.get("address")) and address != sender:
        # Termux puts the contact's name in `sender`, or "You".
        return address, contact or (None if outgoing else sender)
    return sender or fields.get("chat") or contact, contact


def _received_at(fields: _Fields, options: ReadOptions) -> datetime | None:
    if "date" in fields.keys and says_utc(fields.keys["date"][0]):
        options = replace(options, zone=UTC)
    return read_date(fields.date(), options)


def _label(value: object, name: str, limit: int) -> str | None:
    if value is None:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise BadRow(f"its {name} is neither a string nor a whole number")
    if (isinstance(value, int) and abs(value) >= 10**limit) or len(str(value)) > limit:
        raise BadRow(f"its {name} is longer than {limit} characters")
    return mended(str(value)) or None


def _contact_name(value: object) -> str | None:
    """Some apps put the number here when they know no name."""
    if isinstance(value, str) and len(value) <= MAX_SENDER_LENGTH and any(map(str.isalpha, value)):
        return mended(value)
    return None
