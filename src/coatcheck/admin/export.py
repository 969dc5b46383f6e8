"""All of an owner's data, for them to keep."""

import json
from collections.abc import Iterator

import msgspec

from coatcheck.audit.log import header_of, record_now, record_of
from coatcheck.audit.queries import audit
from coatcheck.gateway.queries import every_turn
from coatcheck.ingest.history import records_of
from coatcheck.ledger.book import Book
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.listing import as_listed
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.records import Report
from coatcheck.ledger.table import EntryFilter
from coatcheck.masking.queries import names, vault
from coatcheck.owners.owner import Caller, Owner
from coatcheck.retrieval.documents.library import export_documents
from coatcheck.retrieval.message import each_message
from coatcheck.storage.store import Transaction


def export_owner(ledgers: Ledgers, caller: Caller) -> Iterator[str]:
    """Each line is `{"type", "data"}`, and none is masked."""
    ledgers.bring_up_to_date(caller.owner)
    record_now(ledgers.store, "export", caller.attribution("export"), what="owner")

    def lines() -> Iterator[str]:
        with ledgers.store.reading() as tx:
            for line_type, data in _everything(tx, caller.owner):
                yield json.dumps({"type": line_type, "data": msgspec.to_builtins(data)}) + "\n"

    return lines()


def _everything(tx: Transaction, owner: Owner) -> Iterator[tuple[str, object]]:
    yield "owner", {"name": owner.name, "alias": owner.alias, "preferences": owner.preferences}
    for _, message in each_message(tx, owner.id):
        yield "message", message
    for imported in records_of(tx, owner.id).values():
        yield "import", imported
    book = Book(tx, owner)
    for entry in as_listed(book, book.page(EntryFilter(), "earliest")):
        yield "entry", entry
    for reading in ReadingRows(tx, owner.id).corrected():
        report = Report.of(reading, owner.zone)
        yield "correction", {"id": report.record.id, "correction": report.correction}
    yield from export_documents(tx, owner.id)
    for _, name, kind in names.added_after(tx, owner.id, 0):
        yield "name", {"name": name, "kind": kind}
    for row in vault.every(tx, owner.id):
        place = {"scope": vault.scope_alias(row.scope), "placeholder": row.placeholder}
        yield "value", place | json.loads(row.content)
    for turn in every_turn(tx, owner.id):
        yield "turn", json.loads(turn)
    for record in audit.records(tx):
        if header_of(record)["owner"] == owner.alias:
            yield "audit", {"header": header_of(record), "body": record_of(tx, record).body}
