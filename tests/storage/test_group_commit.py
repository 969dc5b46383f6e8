from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import insert, select

from coatcheck.errors import Blocked, StoreError
from coatcheck.storage.schema import counters
from tests.support.gateway import wait_until


def adding(kind, then=None):
    def work(tx):
        tx.db.execute(insert(counters).values(scope=b"s", kind=kind, last=1))
        if then:
            raise then
        return tx

    return work


def as_one_group(store, works):
    """They queue behind a writer."""
    with ThreadPoolExecutor(len(works)) as threads, store.writing():
        futures = []
        for work in works:
            futures.append(threads.submit(store.write_together, work))
            wait_until(lambda: len(store._together._waiting) == len(futures))
    return futures


def stored(store):
    with store.reading() as tx:
        return sorted(tx.db.scalars(select(counters.c.kind)))


def test_waiting_writes_share_a_commit_and_a_refusal_undoes_only_its_own(services):
    works = [adding("a"), adding("b", then=Blocked("No.")), adding("c")]
    first, refused, last = as_one_group(services.store, works)
    assert first.result() is last.result()
    assert first.result().committed
    assert isinstance(refused.exception(), Blocked)
    assert stored(services.store) == ["a", "c"]


def test_a_failure_of_the_database_fails_the_group_and_not_the_next(services):
    futures = as_one_group(services.store, [adding("a"), adding("a"), adding("c")])
    assert all(isinstance(future.exception(), StoreError) for future in futures)
    services.store.write_together(adding("d"))
    assert stored(services.store) == ["d"]


def test_more_writes_than_fit_in_a_group_are_all_made(services):
    futures = as_one_group(services.store, [adding(f"k{n:02}") for n in range(70)])
    assert len({id(future.result()) for future in futures}) == 3
    assert stored(services.store) == [f"k{n:02}" for n in range(70)]


def test_a_write_that_is_alone_is_undone_too(services):
    with pytest.raises(Blocked):
        services.store.write_together(adding("a", then=Blocked("No.")))
    assert stored(services.store) == []
