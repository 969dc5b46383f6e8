import pytest
from sqlalchemy import bindparam, insert, select

from coatcheck.errors import StoreError
from coatcheck.storage.prepared import KEYS, Prepared
from coatcheck.storage.schema import counters

ADD = Prepared(insert(counters))
OF_SCOPE = select(counters.c.kind, counters.c.last).where(counters.c.scope == bindparam("scope"))


@pytest.fixture
def store(services):
    with services.store.writing() as tx:
        ADD.run_each(tx, [{"scope": b"\0a", "kind": f"k{n}", "last": n} for n in range(600)])
        ADD.run(tx, scope=b"\0b", kind="k1", last=-1)
    return services.store


@pytest.mark.parametrize("count", [0, 1, 3, 256, 257, 600])
def test_any_number_of_keys_finds_each_row_once(store, count):
    query = Prepared(OF_SCOPE.where(counters.c.kind.in_(KEYS)))
    with store.reading() as tx:
        found = query.among(tx, (f"k{n}" for n in range(count)), scope=b"\0a")
    assert sorted(last for _, last in found) == list(range(count))


def test_a_statement_keeps_its_own_constants(store):
    query = Prepared(OF_SCOPE.where(counters.c.last < 9).order_by(counters.c.last.desc()).limit(2))
    with store.reading() as tx:
        assert query.rows(tx, scope=b"\0a") == [("k8", 8), ("k7", 7)]
        assert query.first(tx, scope=b"\0c") is None


def test_a_failure_quotes_no_value(store):
    with pytest.raises(StoreError) as failure, store.writing() as tx:
        ADD.run(tx, scope=b"\0a", kind="k599", last=1)
    assert "k599" not in str(failure.value)
