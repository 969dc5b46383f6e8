import base64
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage import owners
from coatcheck.storage.embedded import open_embedded
from coatcheck.storage.keyring import BrokenSeal, Cipher


@pytest.fixture
def home(tmp_path):
    with (
        closing(open_embedded(tmp_path / "data", tmp_path / "keys/master")) as store,
        store.writing() as tx,
    ):
        owners.add(tx, "ilse", b"{}")
    return tmp_path / "data"


@pytest.fixture
def key(home):
    return home.parent / "keys/master"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_what_was_committed_is_there_after_reopening(home, key):
    with closing(open_embedded(home, key)) as store, store.reading() as tx:
        assert owners.find(tx, "ilse").preferences == b"{}"


def test_only_their_owner_can_read_the_files(home, key):
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (key, *home.iterdir())}
    assert (modes, stat.S_IMODE(home.stat().st_mode)) == ({0o600}, 0o700)


@pytest.mark.parametrize(
    ("content", "says"), [(None, "is missing"), ("ab" * 32, "wrong one"), ("hunter2", "32 bytes")]
)
def test_a_bad_master_key_is_named_and_changes_nothing(home, key, content, says):
    before = contents(home)
    key.unlink()
    if content:
        key.write_text(content)

    with pytest.raises(KeyProblem, match=says):
        open_embedded(home, key)

    assert contents(home) == before
    assert key.exists() == bool(content)


def test_a_lost_keyring_never_starts_a_new_store(home, key):
    (home / "keyring.json").unlink()
    before = contents(home)

    with pytest.raises(KeyProblem, match=r"keyring\.json is missing"):
        open_embedded(home, key)
    assert contents(home) == before


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_database_never_starts_a_new_store(home, key, lose):
    lose(home / "coatcheck.db")
    before = contents(home)

    with pytest.raises(StoreError, match="missing or empty"):
        open_embedded(home, key)
    assert contents(home) == before


def test_a_first_start_that_stopped_before_it_had_a_database_is_finished(tmp_path):
    home, key = tmp_path / "data", tmp_path / "master"
    (home / "coatcheck.db-wal").mkdir(parents=True)
    with pytest.raises(StoreError):
        open_embedded(home, key)
    (home / "coatcheck.db-wal").rmdir()
    (home / "coatcheck.db").unlink()

    open_embedded(home, key).close()

    assert set(contents(home)) == {"coatcheck.db", "keyring.json", "opening.lock"}


def test_a_master_key_may_be_in_base64_with_windows_line_ends(home, key):
    key.write_bytes(base64.b64encode(bytes.fromhex(key.read_text())) + b"\r\n")
    with closing(open_embedded(home, key)) as store, store.reading() as tx:
        assert owners.find(tx, "ilse")


def test_a_damaged_database_is_a_clear_error(home, key):
    (home / "coatcheck.db").write_bytes(b"x" * 8192)
    with pytest.raises(StoreError, match="damaged"):
        open_embedded(home, key)


def test_one_damaged_page_does_not_stop_what_has_no_need_of_it(home, key):
    with closing(open_embedded(home, key)) as store, store.reading() as tx:
        page = tx.db.scalar(text("SELECT rootpage FROM sqlite_master WHERE name = 'turns'"))
    with (home / "coatcheck.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"damage")

    with closing(open_embedded(home, key)) as store:
        with pytest.raises(StoreError, match="damaged"), store.reading() as tx:
            tx.db.execute(text("SELECT * FROM turns"))
        with store.writing() as tx:
            owners.add(tx, "orenzo", b"{}")


def test_a_newer_schema_is_refused(home, key):
    with closing(open_embedded(home, key)) as store, store.writing() as tx:
        tx.db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer Coatcheck"):
        open_embedded(home, key)


def test_a_failed_transaction_leaves_nothing(home, key):
    def fail_halfway(store):
        with store.writing() as tx:
            owners.add(tx, "orenzo", b"{}")
            owners.add(tx, "ilse", b"{}")

    with closing(open_embedded(home, key)) as store:
        with pytest.raises(StoreError) as raised:
            fail_halfway(store)
        with store.reading() as tx:
            assert owners.find(tx, "orenzo") is None
    assert "ilse" not in str(raised.value)


def test_several_first_starts_at_once_make_one_store(tmp_path):
    def start(name):
        with (
            closing(open_embedded(tmp_path / "new", tmp_path / "key")) as store,
            store.writing() as tx,
        ):
            return owners.add(tx, name, b"{}").id

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(start, "abcd")) == [1, 2, 3, 4]


def test_a_sealed_value_cannot_be_moved_to_another_purpose():
    cipher = Cipher(b"d" * 32, b"l" * 32, b"s" * 32)
    sealed = cipher.seal("vault #amount_1", b"500")

    assert cipher.unseal("vault #amount_1", sealed) == b"500"
    with pytest.raises(BrokenSeal):
        cipher.unseal("vault #amount_2", sealed)
    assert cipher.lookup("ab", "c") != cipher.lookup("a", "bc")
