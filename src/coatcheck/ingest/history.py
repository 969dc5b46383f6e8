"""The record of imports: what each brought, what was chosen for it, and undoing it."""

import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

import msgspec

from coatcheck.errors import NotFound, check_identifier
from coatcheck.formats.rows import Choices
from coatcheck.ingest.inbox import remove_messages
from coatcheck.ingest.queries import ImportRows
from coatcheck.ingest.reports import TakenAs
from coatcheck.ingest.series import Cover, shown_name
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.documents.library import Change, Library
from coatcheck.retrieval.queries.removals import RemovalRows
from coatcheck.storage.store import Store, Transaction

_STEP = 1000


@dataclass(slots=True, repr=False)
class ImportRecord:
    """Of one file of messages or payments, or of all the documents that came in together."""

    id: str
    name: str
    taken_as: TakenAs
    imported_at: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    format: str | None = None
    choices: Choices = field(default_factory=Choices)
    covers: list[Cover] = field(default_factory=list)
    documents: list[Change] = field(default_factory=list)

    def save(self, tx: Transaction, owner_id: int) -> int:
        content = msgspec.json.encode(self)
        return ImportRows(tx, owner_id).save(self.id, content, has_documents=bool(self.documents))


_DECODER = msgspec.json.Decoder(ImportRecord)


def records_of(tx: Transaction, owner_id: int) -> dict[int, ImportRecord]:
    """The oldest first."""
    return {
        row: _DECODER.decode(content) for row, content in ImportRows(tx, owner_id).every().items()
    }


def remembered_choices(records: Collection[ImportRecord]) -> dict[str, Choices]:
    """The latest that were made for each layout."""
    chosen = sorted((r for r in records if r.choices != Choices()), key=lambda r: r.imported_at)
    return {cover.layout: record.choices for record in chosen for cover in record.covers}


def record_documents(store: Store, caller: Caller, changes: Sequence[Change]) -> str:
    """Their names stay with the documents, and go when those do."""
    record = ImportRecord(f"imp_{secrets.token_hex(5)}", "", "document", documents=list(changes))
    with store.writing() as tx:
        record.save(tx, caller.owner.id)
    return record.id


@dataclass(frozen=True, slots=True)
class ImportedAccount:
    account: str
    bank: str | None
    since: date
    until: date


@dataclass(frozen=True, slots=True)
class Import:
    id: str
    name: str
    taken_as: TakenAs
    format: str | None
    imported_at: datetime
    added: int
    """The messages, rows or documents that it brought and that are still here."""
    duplicates: int
    """Those that an earlier import had brought."""
    accounts: list[ImportedAccount]


def list_imports(store: Store, caller: Caller) -> list[Import]:
    """The newest first."""
    with store.reading() as tx:
        records = records_of(tx, caller.owner.id)
        listed = [_listed(tx, caller.owner.id, *each) for each in reversed(records.items())]
    return [each for each in listed if each.added or each.duplicates]


def _listed(tx: Transaction, owner_id: int, row_id: int, record: ImportRecord) -> Import:
    name = record.name
    if record.documents:
        names = Library(tx, owner_id).names_of(change.source_id for change in record.documents)
        name = ", ".join([*names[:1], *[f"and {len(names) - 1:,} more"] * (len(names) > 1)])
        added = held = len(names)
    else:
        added, held = ImportRows(tx, owner_id).count_held(row_id)
    accounts = [ImportedAccount(shown_name(c), c.bank, c.since, c.until) for c in record.covers]
    return Import(
        *(record.id, name, record.taken_as, record.format, record.imported_at),
        *(added, held - added, accounts),
    )


@dataclass(slots=True)
class Undone:
    messages: int = 0
    documents: int = 0


def undo_import(ledgers: Ledgers, caller: Caller, import_id: str) -> Undone:
    """What another import or an app has brought too, stays. If it is cut short, run it again."""
    check_identifier("An import's id", import_id)
    with ledgers.store.reading() as tx:
        found = [r for r in records_of(tx, caller.owner.id).items() if r[1].id == import_id]
    if not found:
        raise NotFound("There is no import with that id. `coatcheck imports list` shows them.")
    undone = take_out(ledgers.store, caller.owner.id, *found[0])
    ledgers.tidy(caller.owner)
    return undone


def take_out(store: Store, owner_id: int, row_id: int, record: ImportRecord) -> Undone:
    """In short transactions, so that other writers get their turns."""
    undone, after = Undone(), 0
    while True:
        with store.writing() as tx:
            rows = ImportRows(tx, owner_id)
            messages = rows.held_alone(row_id, after, _STEP)
            remove_messages(tx, owner_id, messages)
            undone.messages += len(messages)
            if messages:
                RemovalRows(tx, owner_id).add()
            if len(messages) < _STEP:
                undone.documents = sum(map(Library(tx, owner_id).undo, record.documents[::-1]))
                rows.remove([row_id])
                # Its messages may have told the currency of others that name none.
                ReadingRows(tx, owner_id).unsettle_without_currency()
                return undone
        after = messages[-1]


def remove_imports_holding(tx: Transaction, owner_id: int, has_it: Callable[[str], bool]) -> None:
    """Their other messages stay, and can no longer be undone together."""

    def texts(record: ImportRecord) -> str:
        accounts = (part for c in record.covers for part in (c.series, c.account, c.bank))
        return "\n".join(filter(None, (record.name, record.choices.account, *accounts)))

    records = records_of(tx, owner_id).items()
    ImportRows(tx, owner_id).remove(row for row, record in records if has_it(texts(record)))
