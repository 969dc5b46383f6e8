import json
from contextlib import closing

import pytest

from coatcheck.admin import moving
from coatcheck.admin.erasure import forget
from coatcheck.admin.keys import Role, authenticate, create_key
from coatcheck.errors import StoreError
from coatcheck.formats.documents.model import Details
from coatcheck.ingest.documents import ingest_text
from coatcheck.ingest.imports import post_messages
from coatcheck.retrieval.matches import search
from coatcheck.storage import owners
from coatcheck.storage.embedded import open_embedded
from coatcheck.storage.postgres.database import open_postgres
from tests.support.inbox import PAYMENTS
from tests.support.stores import unpack_released


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def target(postgres, run, monkeypatch):
    """Sets the URL of an empty database. Until it is called, the commands use the folder."""
    monkeypatch.delenv("COATCHECK_DATABASE_URL")

    def choose():
        url = postgres.empty_database()
        monkeypatch.setenv("COATCHECK_DATABASE_URL", url)
        return url

    return choose


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def tables(postgres, url):
    return postgres.admin("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", url)


def test_everything_arrives_and_the_source_is_untouched(target, open_services, run, home):
    def found(services):
        return {
            (owner, query): [
                m.id for m in search(services.finder, services.caller(owner, "t"), query).matches
            ]
            for owner in ("me", "orenzo")
            for query in ("88392017", "evening meal", "money back", "ten days")
        }

    with closing(open_services()) as before:
        me = before.caller("me", "test")
        post_messages(before.intake(), me, PAYMENTS)
        post_messages(before.intake(), before.caller("orenzo", "test"), PAYMENTS[1:])
        ingest_text(
            before.intake(), me, "Refunds", "Refunds are paid in ten days.", Details(), embed=True
        )
        secret = create_key(before, Role.APP).key
        masked = run("mask", stdin="a@example.org, b@example.org").stdout
        forget(before.ledgers, me, "value", "b@example.org")
        matches = found(before)
    ledger, records = run("ledger", "list", "--json").stdout, run("audit", "export").stdout
    files = contents(home)
    target()

    run("move-to-postgres")

    assert contents(home)["coatcheck.db"] == files["coatcheck.db"]
    assert run("unmask", stdin=masked).stdout == "a@example.org, #email_2"
    assert run("mask", stdin="c@example.org a@example.org").stdout == "#email_3 #email_1"
    assert run("ledger", "list", "--json").stdout == ledger
    assert run("audit", "export").stdout.startswith("".join(records.splitlines(True)[:-1]))
    assert "Verified" in run("audit", "verify").stdout
    after = open_services()
    assert authenticate(after.store, secret).owner == "me"
    assert found(after) == matches
    assert matches["me", "evening meal"]
    post_messages(after.intake(), after.caller("new", "test"), PAYMENTS)
    assert len(json.loads(run("ledger", "list", "--json", "--owner", "new").stdout)) == 2
    assert "holds a store already" in run("move-to-postgres", exits=1).stderr


def test_the_old_folder_refuses_and_says_where_the_store_went(target, run, monkeypatch):
    run("mask", stdin="a@example.org")
    url = target()
    run("move-to-postgres")

    monkeypatch.delenv("COATCHECK_DATABASE_URL")
    for command in (["mask"], ["forget", "value", "a@example.org", "--yes"]):
        assert url.rpartition("/")[2] in run(*command, stdin="b@example.org", exits=1).stderr
    target()
    assert "was moved" in run("move-to-postgres", exits=1).stderr


def test_a_store_that_is_in_use_is_not_moved(target, run, home, postgres):
    with closing(open_embedded(home, home / "master.key")) as idle:
        url = target()

        assert "Stop it" in run("move-to-postgres", exits=1).stderr

        assert tables(postgres, url) == []
        with idle.writing() as tx:
            owners.add(tx, "ilse", b"{}")
    run("move-to-postgres")


def test_nobody_can_write_to_the_source_meanwhile(target, run, home, monkeypatch):
    run("keys", "create", "--role", "app")
    monkeypatch.setattr("coatcheck.storage.embedded.LOCK_WAIT_SECONDS", 0.1)

    def start_a_gateway(tx):
        with pytest.raises(StoreError, match="locked"):
            open_embedded(home, home / "master.key")

    moving.move_to_postgres(home, home / "master.key", target(), print, start_a_gateway)


def test_an_interrupted_move_leaves_nothing(target, run, home, postgres):
    run("keys", "create", "--role", "app")
    url = target()

    def interrupt(tx):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        moving.move_to_postgres(home, home / "master.key", url, print, interrupt)

    assert tables(postgres, url) == []
    assert "key_" not in run("keys", "list").stdout  # Which leaves a keyring, and no data.
    run("move-to-postgres")
    assert "key_" in run("keys", "list").stdout


def test_a_copy_that_differs_is_refused(target, run, postgres):
    run("keys", "create", "--role", "app")
    url = target()
    run("keys", "list")
    postgres.admin(
        "CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN NEW.label = NEW.role; RETURN NEW; END';"
        "CREATE TRIGGER meddle BEFORE INSERT ON api_keys FOR EACH ROW EXECUTE FUNCTION meddle()",
        url,
    )

    assert "`api_keys` differs" in run("move-to-postgres", exits=1).stderr
    assert postgres.admin("SELECT * FROM api_keys", url) == []


def test_a_broken_audit_log_is_not_moved(target, run, home, postgres):
    run("keys", "create", "--role", "app")
    with closing(open_embedded(home, home / "master.key")) as store, store.writing() as tx:
        tx.db.exec_driver_sql("UPDATE audit_records SET header = replace(header, 'app', 'ppa')")
    url = target()

    assert "ecord 1" in run("move-to-postgres", exits=1).stderr
    assert tables(postgres, url) == []


def test_a_store_of_an_older_release_moves_and_stays_as_old(target, run, home):
    key = unpack_released(home)
    with moving.leaving(home, key):
        pass  # A backup has no write-ahead log until it is first opened.
    before, url = (home / "coatcheck.db").read_bytes(), target()

    run("move-to-postgres")

    assert (home / "coatcheck.db").read_bytes() == before
    assert run("unmask", stdin="#receiver_1").stdout.strip() == "Ilse Varga"
    with closing(open_postgres(url, key)) as store, store.writing() as tx:
        assert owners.add(tx, "orenzo", b"{}").id == 3


def test_it_needs_a_source_and_a_target(target, run, home):
    assert "Set COATCHECK_DATABASE_URL" in run("move-to-postgres", exits=1).stderr
    target()
    assert "holds no store" in run("move-to-postgres", exits=1).stderr
    assert not home.exists()
