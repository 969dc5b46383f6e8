"""A new process starts from an owner's snapshots, and sees just what the rows would give it."""

import json

import pytest
from sqlalchemy import delete, select, update

from benchmarks.inbox import Inbox
from coatcheck.admin.erasure import forget
from coatcheck.admin.retention import keep_house
from coatcheck.ingest import snapshots
from coatcheck.ingest.imports import import_files, post_messages
from coatcheck.ingest.inbox import delete_message
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.table import EntryFilter
from coatcheck.retrieval.queries.filters import Selection
from coatcheck.storage import schema
from coatcheck.storage.snapshots import Snapshot

MESSAGES = list(Inbox(90).messages())


@pytest.fixture
def services(open_services, monkeypatch, tmp_path):
    monkeypatch.setattr(snapshots, "MOST_BEHIND", 40)
    services, export = open_services(embedding_model="none"), tmp_path / "inbox.jsonl"
    export.write_text("".join(json.dumps(message) + "\n" for message in MESSAGES[:70]))
    import_files(services.intake(), services.caller("me", "test"), [export])
    return services


@pytest.fixture
def seen_anew(open_services):
    def seen():
        services = open_services(embedding_model="none")
        owner = services.caller("me", "test").owner
        with services.ledgers.open(owner) as (tx, book):
            rows = book.table.values(EntryFilter(statuses=None), list(book.table.columns))
            hits = services.finder.search.search(tx, owner.id, "upi sent", Selection(), 50, 2).hits
            gaps = {account.id: account.gaps for account in book.accounts.all}
            return list(rows), gaps, [hit.message.id for hit in hits]

    return seen


def stored(services):
    with services.store.reading() as tx:
        return dict(tx.db.execute(select(schema.snapshots.c["name", "position"])).all())


def change(services, statement):
    with services.store.writing() as tx:
        tx.db.execute(statement)


def test_after_an_import_no_entry_is_read_again(services, seen_anew, monkeypatch):
    monkeypatch.delattr(EntryRows, "written_after")
    rows, _, hits = seen_anew()
    assert len(rows) > 50
    assert hits


def test_what_came_since_is_added_to_it(services, caller, seen_anew):
    before = stored(services)
    post_messages(services.intake(), caller, MESSAGES[70:])
    keep_house(services)
    assert stored(services) == before != {}

    from_snapshots = seen_anew()
    change(services, delete(schema.snapshots))
    assert from_snapshots == seen_anew()


def test_a_damaged_one_is_passed_over(services, seen_anew):
    sound = seen_anew()
    change(services, update(schema.snapshots).values(position=schema.snapshots.c.position + 1))
    assert seen_anew() == sound


def test_they_go_with_a_message_and_a_server_takes_them_again(services, caller, seen_anew):
    delete_message(services.ledgers, caller, MESSAGES[0]["id"])
    assert stored(services) == {}
    without = seen_anew()

    keep_house(services)
    assert stored(services)
    assert seen_anew() == without

    forget(services.ledgers, caller, "owner", "me")
    keep_house(services)
    assert stored(services) == {}


def test_none_is_saved_that_holds_what_went_meanwhile(services, caller, monkeypatch):
    change(services, delete(schema.snapshots))
    packed, going = Snapshot.packed, iter(MESSAGES)

    def deleting(snapshot):
        delete_message(services.ledgers, caller, next(going)["id"])
        return packed(snapshot)

    monkeypatch.setattr(Snapshot, "packed", deleting)
    snapshots.refresh_snapshots(services.store, "me")
    assert stored(services) == {}
