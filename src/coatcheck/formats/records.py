"""One record of named fields to a message, whichever app wrote it and in whichever format."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from coatcheck.formats.dates import read_date, settle_date_order
from coatcheck.formats.decoding import mended, message_text
from coatcheck.formats.rows import (
    MAX_ID_LENGTH,
    MAX_SENDER_LENGTH,
    BadRow,
    IncomingMessage,
    ReadOptions,
    Row,
    SkippedRow,
)

# Where a record has several names for one field, the earlier name wins.
_NAMES = {
    "text": """text body message messagetext messagebody smstext smsbody content messagecontent
        msg sms nachricht mensaje mensagem texto texte""",
    "id": "id messageid msgid smsid",
    "sender": """sender senderid from address senderaddress originatingaddress number phonenumber
        phone fromnumber sendernumber mobile absender remitente remetente expediteur""",
    "address": "address number",
    "date": """receivedat datetime timestamp date messagedate received datereceived receiveddate
        receivedon receivedtime dateandtime timestampms datems sentat createdat datum fecha""",
    "time": "time messagetime uhrzeit hora heure",
    "contact": "contactname displayname sendername contact",
    "chat": "chatsession",
    "box": "msgbox type messagetype direction folder",
    "status": "status",
    "parts": "parts",
    "recipients": "recipientaddresses",
}
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SAYS_UTC = re.compile(r"(?<![a-z])(?:utc|gmt)[)\]]?\s*$", re.IGNORECASE)
_MAX_NAME_LENGTH = 80
_MAX_CACHED_KEYS = 100


def plain_name(heading: str) -> str:
    """A heading without case, accents, punctuation or a remark in brackets."""
    if len(heading) > _MAX_NAME_LENGTH:
        return ""
    bare = _REMARK.sub("", _SAYS_UTC.sub("", heading))
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", bare).casefold())


def says_utc(heading: str) -> bool:
    return _SAYS_UTC.search(heading) is not None


def message_fields(keys: tuple[str, ...]) -> Mapping[str, tuple[str, ...]]:
    """For each field that is present, the keys that may hold it, the best first."""
    if len(keys) > _MAX_CACHED_KEYS or max(map(len, keys), default=0) > _MAX_NAME_LENGTH:
        return _find_fields.__wrapped__(keys)
    return _find_fields(keys)


@lru_cache(maxsize=64)
def _find_fields(keys: tuple[str, ...]) -> Mapping[str, tuple[str, ...]]:
    # `_id` is a row number of the phone's database, which the next phone uses again.
    by_name = {plain_name(key): key for key in reversed(keys) if key.strip().lower() != "_id"}
    found = {
        field: tuple(by_name[name] for name in names.split() if name in by_name)
        for field, names in _NAMES.items()
    }
    return {field: keys for field, keys in found.items() if keys}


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


class Fields(NamedTuple):
    place: str
    fields: object


def read_records(
    records: Callable[[], Iterator[Fields | SkippedRow]], options: ReadOptions
) -> Iterator[Row]:
    """Goes through a file twice: to settle the order of day and month, then to read it."""
    options = settle_date_order(_spelled_dates(records()), options)
    for item in records():
        yield read_record(item.fields, item.place, options) if isinstance(item, Fields) else item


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


def _spelled_dates(records: Iterator[Fields | SkippedRow]) -> Iterator[tuple[str, str]]:
    for item in records:
        if isinstance(item, Fields) and isinstance(item.fields, dict):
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
