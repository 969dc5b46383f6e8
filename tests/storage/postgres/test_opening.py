from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from coatcheck.errors import KeyProblem, SettingsError, StoreError
from coatcheck.storage import owners
from coatcheck.storage.postgres.database import open_postgres
from tests.support.postgres import PASSWORD


def add_owner(store, name):
    with store.writing() as tx:
        return owners.add(tx, name, b"{}").id


def test_replicas_that_start_together_migrate_once_and_share_their_keys(postgres, key):
    url = postgres.empty_database()

    def start(name):
        with closing(open_postgres(url, key)) as store, store.writing() as tx:
            return owners.add(tx, name, b"{}").id, tx.cipher.lookup("the same")

    with ThreadPoolExecutor(4) as pool:
        ids, lookups = zip(*pool.map(start, "abcd"), strict=True)

    assert (sorted(ids), len(set(lookups))) == ([1, 2, 3, 4], 1)


def test_a_second_replica_never_makes_up_a_master_key(store, database_url, tmp_path):
    other = tmp_path / "other.key"
    with pytest.raises(KeyProblem, match="is missing"):
        open_postgres(database_url, other)
    assert not other.exists()

    other.write_text("ab" * 32)
    with pytest.raises(KeyProblem, match="wrong one"):
        open_postgres(database_url, other)


def test_a_lost_keyring_never_starts_a_new_store(store, postgres, database_url, key):
    add_owner(store, "ilse")
    postgres.admin("DELETE FROM keyring", database_url)

    with pytest.raises(KeyProblem, match="`keyring` is empty"):
        open_postgres(database_url, key)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer Coatcheck"),
        ("UPDATE keyring SET id = gen_random_uuid()", "no longer the store"),
    ],
)
def test_a_running_gateway_stops_writing_to_a_store_that_is_not_its_own(
    store, postgres, database_url, change, says
):
    postgres.admin(change, database_url)

    with pytest.raises(StoreError, match=says):
        add_owner(store, "ilse")
    with pytest.raises(StoreError, match=says):
        store.check()


def test_a_newer_schema_is_refused(store, postgres, database_url, key):
    postgres.admin("UPDATE alembic_version SET version_num = '9999'", database_url)
    with pytest.raises(StoreError, match="newer Coatcheck"):
        open_postgres(database_url, key)


def test_a_role_that_may_not_add_pgvector_is_told_whom_to_ask(postgres, key):
    with pytest.raises(StoreError, match="CREATE EXTENSION vector"):
        open_postgres(postgres.empty_database("template0"), key)
    assert not key.exists()


def test_a_read_only_database_is_refused(postgres, database_url, key):
    name = database_url.rpartition("/")[2]
    postgres.admin(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    with pytest.raises(StoreError, match="read-only"):
        open_postgres(database_url, key)


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (
            lambda url: url.replace(PASSWORD, f"{PASSWORD}x"),
            "refused the user name or the password",
        ),
        (lambda url: f"{url}_gone", "no such database"),
        (lambda url: f"{url}?sslmode=require", "does not offer TLS"),
        (lambda url: f"{url}?sslmode={PASSWORD}", "option in DATABASE_URL"),
        (lambda url: f"{url}?connect_timeout={PASSWORD}x", "must look like"),
        (lambda url: f"{url}?{PASSWORD}", "must look like"),
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}%zz"), "percent-encoded"),
        (lambda url: url.replace("postgresql:", "mysql:"), "must look like"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(postgres, database_url, key, spoil, says):
    with pytest.raises((StoreError, SettingsError), match=says) as raised:
        open_postgres(spoil(database_url), key)
    assert PASSWORD not in str(raised.value)


def test_the_commands_need_no_data_folder(postgres, run, key, tmp_path, monkeypatch):
    monkeypatch.setenv("COATCHECK_MASTER_KEY_FILE", str(key))
    monkeypatch.setenv("COATCHECK_EMBEDDING_MODEL", "none")
    monkeypatch.setenv("COATCHECK_HOME", str(key / "cannot be made"))

    assert run("unmask", stdin=run("mask", stdin="Rs 500").stdout).stdout == "Rs 500"
    report = " ".join(run("doctor").output.split())

    assert "in PostgreSQL" in report
    assert "fsync" in report
    assert "cannot be written" in report
    assert PASSWORD not in report
    assert "pg_dump" in run("backup", tmp_path / "backup", exits=1).stderr
    assert "pg_restore" in run("restore", key, exits=1).stderr
    assert list(tmp_path.iterdir()) == [key]
