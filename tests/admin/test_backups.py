import json
import os
import shutil
import threading
from contextlib import closing

import pytest

from coatcheck.errors import KeyProblem
from coatcheck.settings import load_settings
from coatcheck.storage import keyring
from coatcheck.storage.embedded import KeyringFile, check_every_page, open_embedded
from coatcheck.storage.opening import open_store
from tests.support.inbox import leaked


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.mark.embedded
def test_a_backup_made_while_serving_restores_whole(asked, run, home, tmp_path, monkeypatch):
    stop = threading.Event()

    def keep_writing():
        while not stop.is_set():
            asked.post("/v1/ask", json={"question": "And now?"})

    writer = threading.Thread(target=keep_writing)
    writer.start()
    run("backup", tmp_path / "backup")
    stop.set()
    writer.join()
    value = run("unmask", stdin="#amount_1").stdout

    assert leaked((tmp_path / "backup").read_bytes().decode("latin-1")) == []
    assert "exists already" in run("backup", tmp_path / "backup", exits=1).stderr
    assert "already holds a store" in run("restore", tmp_path / "backup", exits=1).stderr
    monkeypatch.setenv("COATCHECK_HOME", str(tmp_path / "new"))
    assert "is missing" in run("restore", tmp_path / "backup", exits=1).stderr
    shutil.copy(home / "master.key", tmp_path / "new")
    run("restore", tmp_path / "backup")
    assert run("unmask", stdin="#amount_1").stdout == value != "#amount_1"
    assert len(json.loads(run("ledger", "list", "--json").stdout)) == 2
    assert json.loads(run("search", "dinner", "--json").stdout)[0]["id"] == "dinner"
    assert "Verified" in run("audit", "verify").stdout


@pytest.mark.embedded
def test_an_erasure_removes_the_copy_that_a_killed_backup_left(run, home, asked):
    (home / ".backup").mkdir()
    shutil.copy(home / "coatcheck.db", home / ".backup")
    run("forget", "message", "dinner", "--yes")
    assert not (home / ".backup").exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:9000],
        lambda data: data[:30_000] + bytes([data[30_000] ^ 1]) + data[30_001:],
        lambda data: b"no",
    ],
)
@pytest.mark.embedded
def test_a_damaged_backup_restores_nothing(run, home, tmp_path, monkeypatch, damage):
    run("backup", tmp_path / "backup")
    (tmp_path / "damaged").write_bytes(damage((tmp_path / "backup").read_bytes()))
    monkeypatch.setenv("COATCHECK_MASTER_KEY_FILE", str(home / "master.key"))

    error = run("--home", tmp_path / "new", "restore", tmp_path / "damaged", exits=1).stderr

    assert "damaged" in error
    assert not (tmp_path / "new/coatcheck.db").exists()


def test_after_rotation_only_the_new_key_opens_the_store_and_the_server_goes_on(
    asked, run, home, tmp_path, database_url
):
    run("rotate-key")
    (retired,) = home.glob("master.key.retired-*")
    with pytest.raises(KeyProblem):
        open_store(load_settings({"master_key_file": retired}))

    run("rotate-key", "--new-key-file", tmp_path / "elsewhere")

    assert "wrong one" in run("keys", "list", exits=1).stderr
    open_store(load_settings({"master_key_file": tmp_path / "elsewhere"})).close()
    assert asked.get("/v1/ledger").json()["total"] == 2


class Killed(BaseException):
    pass


@pytest.mark.parametrize("syncs_before_the_kill", range(8))
@pytest.mark.embedded
def test_rotation_survives_a_kill_before_or_after_each_write(
    run, home, monkeypatch, syncs_before_the_kill
):
    run("mask", stdin="Rs 500")
    allowed = iter(range(syncs_before_the_kill))

    def sync_or_die(descriptor):
        if next(allowed, None) is None:
            raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(os, "fsync", sync_or_die)
        keyring.replace_master_key(KeyringFile(home), home / "master.key", home / "retired")

    with closing(open_embedded(home, home / "master.key")) as store, store.reading() as tx:
        check_every_page(tx.db)
    run("rotate-key")
    assert run("unmask", stdin="#amount_1").stdout == "500"
