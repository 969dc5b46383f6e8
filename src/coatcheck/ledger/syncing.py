"""Messages and entries for an app that keeps a copy: one by one, and what has changed."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

from coatcheck.errors import InvalidInput, NotFound, check_identifier
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.listing import LedgerEntry, as_listed
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.records import Correction, Report, decode_entries
from coatcheck.masking.queries import vault
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.message import Message, load_messages, message_with_id
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.retrieval.queries.removals import RemovalRows
from coatcheck.storage.store import Store, Transaction

_MOST_REMOVALS = 1000
_CURSOR = re.compile(r"(\d{1,18})\.(\d{1,18})\.(\d{1,18})\.(\d{1,18})")


@dataclass(frozen=True, slots=True)
class StoredMessage:
    id: str
    text: str
    sender: str | None
    received_at: datetime | None
    source: str
    outgoing: bool

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(
            *(message.id, message.text, message.sender, message.received_at),
            *(message.source, message.outgoing),
        )


@dataclass(frozen=True, slots=True)
class Changes:
    removed: list[str]
    """The ids to drop, before adding those of this page."""
    reset: bool
    """Drop the whole copy: this page begins again from the start."""
    cursor: str
    """For the next page, or the next sync."""
    has_more: bool


@dataclass(frozen=True, slots=True)
class MessageChanges(Changes):
    messages: list[StoredMessage]


@dataclass(frozen=True, slots=True)
class EntryChanges(Changes):
    entries: list[LedgerEntry]


class _Cursor(NamedTuple):
    era: int
    """After a restore or a loss, row ids are given out again."""
    removal: int
    version: int = 0
    row_id: int = 0

    def __str__(self) -> str:
        return ".".join(map(str, self))


def _resumed(
    tx: Transaction, owner_id: int, written: str | None
) -> tuple[_Cursor, list[str], bool]:
    """Where to go on from, the ids that have gone since, and whether it begins again."""
    removals = RemovalRows(tx, owner_id)
    start = _Cursor(vault.floor(tx), removals.newest())
    if not written:
        return start, [], False
    if not (parts := _CURSOR.fullmatch(written)):
        raise InvalidInput("That is no cursor. Give one from an earlier reply, or none.")
    cursor = _Cursor(*map(int, parts.groups()))
    gone = [removal.message_id for removal in removals.after(cursor.removal, _MOST_REMOVALS)]
    if cursor.era != start.era or None in gone or len(gone) == _MOST_REMOVALS:
        return start, [], True
    return cursor._replace(removal=start.removal), list(filter(None, gone)), False


def message_changes(store: Store, caller: Caller, cursor: str | None, limit: int) -> MessageChanges:
    """In the order in which they were stored."""
    owner_id = caller.owner.id
    with store.reading() as tx:
        at, removed, reset = _resumed(tx, owner_id, cursor)
        row_ids = MessageRows(tx, owner_id).row_ids_after(at.row_id, limit + 1)
        messages = sorted(load_messages(tx, owner_id, row_ids[:limit]).items())
    at = at._replace(row_id=messages[-1][0]) if messages else at
    listed = [StoredMessage.of(message) for _, message in messages]
    return MessageChanges(removed, reset, str(at), len(row_ids) > limit, listed)


def entry_changes(ledgers: Ledgers, caller: Caller, cursor: str | None, limit: int) -> EntryChanges:
    """An entry that no longer counts, such as a duplicate, is among the removed."""
    with ledgers.open(caller.owner) as (tx, book):
        at, removed, reset = _resumed(tx, caller.owner.id, cursor)
        written = book.rows.changed_after(at.version, at.row_id, limit + 1)
        entries = decode_entries(book.rows.of_messages([row_id for _, row_id in written[:limit]]))
        counted = {row: entry for row, entry in entries.items() if entry.status == "counted"}
        if cursor and not reset:
            removed += [e.id for e in entries.values() if e.status != "counted"]
        at = _Cursor(at.era, at.removal, *written[:limit][-1]) if written else at
        return EntryChanges(removed, reset, str(at), len(written) > limit, as_listed(book, counted))


def fetch_message(store: Store, caller: Caller, message_id: str) -> StoredMessage:
    check_identifier("A message's id", message_id)
    with store.reading() as tx:
        return StoredMessage.of(message_with_id(tx, caller.owner.id, message_id)[1])


@dataclass(frozen=True, slots=True)
class EntryWithMessages(LedgerEntry):
    messages: list[StoredMessage]


def fetch_entry(ledgers: Ledgers, caller: Caller, message_id: str) -> EntryWithMessages:
    """By the id of any of its messages."""
    check_identifier("A message's id", message_id)
    owner_id = caller.owner.id
    with ledgers.open(caller.owner) as (tx, book):
        row_id, _ = message_with_id(tx, owner_id, message_id)
        around = ReadingRows(tx, owner_id).of_the_same_amount(row_id)
        entries = decode_entries(book.rows.of_messages(around)).items()
        found = {
            r: e
            for r, e in entries
            if e.status == "counted" and message_id in (e.id, *e.duplicates)
        }
        if not found:
            raise NotFound("That message gives no entry: it is no payment, or it is left out.")
        [entry] = as_listed(book, found)
        messages = [message_with_id(tx, owner_id, each)[1] for each in entry.message_ids]
    fields = {name: getattr(entry, name) for name in LedgerEntry.__dataclass_fields__}
    return EntryWithMessages(**fields, messages=list(map(StoredMessage.of, messages)))


@dataclass(frozen=True, slots=True)
class CorrectedMessage:
    id: str
    excluded: bool
    correction: Correction
    message: StoredMessage


def list_corrections(store: Store, caller: Caller) -> list[CorrectedMessage]:
    """The newest message first."""
    owner = caller.owner
    with store.reading() as tx:
        reports = [Report.of(row, owner.zone) for row in ReadingRows(tx, owner.id).corrected()]
        messages = load_messages(tx, owner.id, (report.row_id for report in reports))
    return [
        CorrectedMessage(
            *(report.record.id, bool(report.correction.excluded), report.correction),
            StoredMessage.of(messages[report.row_id]),
        )
        for report in reversed(reports)
    ]
