import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from sqlalchemy.exc import IntegrityError

from coatcheck.audit import log
from coatcheck.audit.proof import verify_log
from coatcheck.errors import StoreError
from coatcheck.storage import owners
from coatcheck.storage.database import Reach
from coatcheck.storage.postgres import connections, database
from coatcheck.storage.postgres.database import open_postgres


def names(store):
    with store.reading() as tx:
        return sorted(owners.names_by_alias(tx).values())


def test_a_reader_keeps_its_snapshot(store):
    with store.reading() as earlier:
        assert owners.find(earlier, "ilse") is None
        with store.writing() as tx:
            owners.add(tx, "ilse", b"{}")
        assert owners.find(earlier, "ilse") is None
    assert names(store) == ["ilse"]


def test_writers_on_two_gateways_take_turns(store, database_url, key):
    with store.writing() as tx:
        owners.add(tx, "ilse", b"0")

    def count(on):
        with on.writing() as tx:
            owner = owners.find(tx, "ilse")
            owners.set_preferences(tx, owner.id, b"%d" % (int(owner.preferences) + 1))
        return int(owner.preferences)

    with closing(open_postgres(database_url, key)) as other, ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(count, [store, other] * 20)) == list(range(40))


def test_a_swallowed_failure_is_never_taken_for_a_commit(store):
    with pytest.raises(StoreError), store.writing() as tx:  # noqa: PT012
        owners.add(tx, "ilse", b"{}")
        with suppress(IntegrityError):
            owners.add(tx, "ilse", b"{}")

    assert (tx.committed, names(store)) == (False, [])


def test_a_commit_that_is_cut_off_counts_as_failed(store, postgres):
    with pytest.raises(StoreError), store.writing() as tx:  # noqa: PT012
        owners.add(tx, "ilse", b"{}")
        pid = tx.db.exec_driver_sql("SELECT pg_backend_pid()").scalar()
        postgres.admin(f"SELECT pg_terminate_backend({pid}, 10000)")

    assert not tx.committed
    with store.writing() as tx:
        owners.add(tx, "orenzo", b"{}")
    assert names(store) == ["orenzo"]


def test_a_full_disk_fails_the_check_until_a_write_succeeds_or_time_passes(store, monkeypatch):
    def fill_the_disk():
        with pytest.raises(StoreError, match="disk is full"), store.writing() as tx:
            tx.db.exec_driver_sql("DO 'BEGIN RAISE disk_full; END'")

    fill_the_disk()
    with pytest.raises(StoreError, match="disk is full"):
        store.check()
    with store.writing() as tx:
        owners.add(tx, "ilse", b"{}")
    store.check()

    monkeypatch.setattr("coatcheck.storage.store.DISK_FAULT_SECONDS", 0)
    fill_the_disk()
    store.check()


def test_commits_are_synchronous_whatever_the_default(postgres, database_url, key):
    postgres.admin(f"ALTER DATABASE {database_url.rpartition('/')[2]} SET synchronous_commit = off")
    with closing(open_postgres(database_url, key)) as store, store.writing() as tx:
        assert tx.db.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


def test_a_frozen_gateway_loses_the_write_lock(store, database_url, key, monkeypatch):
    monkeypatch.setattr(database, "IDLE_HOLDER_SECONDS", 1)
    with closing(open_postgres(database_url, key)) as frozen:
        with pytest.raises(StoreError), frozen.writing() as held:  # noqa: PT012
            owners.add(held, "ilse", b"{}")
            with store.writing() as tx:
                owners.add(tx, "orenzo", b"{}")
        assert names(frozen) == ["orenzo"]


def test_a_slow_statement_is_not_taken_for_a_hanging_server(store, monkeypatch):
    monkeypatch.setattr(connections, "_SUSPICION_SECONDS", 0.1)
    with store.reading() as tx:
        assert tx.db.exec_driver_sql("SELECT 7 FROM pg_sleep(0.6)").scalar() == 7


def test_readers_share_a_bounded_number_of_connections(store):
    def backend(_):
        with store.reading() as tx:
            time.sleep(0.05)
            return tx.db.exec_driver_sql("SELECT pg_backend_pid()").scalar()

    with ThreadPoolExecutor(30) as pool:
        assert 1 < len(set(pool.map(backend, range(60)))) <= database.MOST_READERS


def test_a_nul_finds_nothing(store):
    with store.writing() as tx:
        owners.add(tx, "ilse", b"{}")
        assert owners.find(tx, "ilse\0") is None


def test_one_owner_does_not_wait_for_another_and_the_chain_stays_whole(store, database_url, key):
    def record(tx):
        return log.append(tx, "refusal", log.Attribution.of_operator("test", "test"), {})

    def slowly(tx):
        record(tx)
        has_begun.set()
        assert may_end.wait(30)

    has_begun, may_end = threading.Event(), threading.Event()
    ilse, orenzo = Reach(frozenset({"ilse"})), Reach(frozenset({"orenzo"}))
    with closing(open_postgres(database_url, key)) as other, ThreadPoolExecutor(2) as pool:
        store.write_together(record)
        slow = pool.submit(store.write_together, slowly, ilse)
        assert has_begun.wait(30)
        other.write_together(record, orenzo)
        same_owner = pool.submit(other.write_together, record, ilse)
        with pytest.raises(TimeoutError):
            same_owner.result(0.3)
        may_end.set()
        slow.result(), same_owner.result()

    assert verify_log(store).records == 4
