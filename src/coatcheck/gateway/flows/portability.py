"""All that is held about one owner, as JSON Lines."""

import json
from collections.abc import Iterator

import msgspec

from coatcheck.gateway.audit.reading import header_of, record_of
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.events import record_now
from coatcheck.gateway.flows.ledger import as_listed, bring_up_to_date
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ledger.book import Book
from coatcheck.ledger.entry_filter import EntryFilter
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.records import Report
from coatcheck.retrieval.documents.ownership import export_documents
from coatcheck.retrieval.message import each_message
from coatcheck.retrieval.owner import Owner
from coatcheck.storage.queries import audit, names, turns, vault
from coatcheck.storage.store import Transaction


def export_owner(runtime: Runtime, caller: Caller) -> Iterator[str]:
    """Each line is `{"type", "data"}`, and none is masked."""
    bring_up_to_date(runtime, caller)
    record_now(runtime.store, "export", caller.attribution("export"), what="owner")

    def lines() -> Iterator[str]:
        with runtime.store.reading() as tx:
            for line_type, data in _everything(tx, caller.owner):
                yield json.dumps({"type": line_type, "data": msgspec.to_builtins(data)}) + "\n"

    return lines()


def _everything(tx: Transaction, owner: Owner) -> Iterator[tuple[str, object]]:
    yield "owner", {"name": owner.name, "alias": owner.alias, "preferences": owner.preferences}
    for _, message in each_message(tx, owner.id):
        yield "message", message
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
    for turn in turns.every(tx, owner.id):
        yield "turn", json.loads(turn)
    for record in audit.records(tx):
        if header_of(record)["owner"] == owner.alias:
            yield "audit", {"header": header_of(record), "body": record_of(tx, record).body}
