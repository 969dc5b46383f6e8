"""A store that has lost commits, or was restored, says so and keeps its promises."""

import json
import shutil

import pytest

from coatcheck.audit import log

pytestmark = pytest.mark.embedded

INBOX = "Paid Rs 500 to Nuala Fennard\nPaid Rs 70 to Ilse Varga\n"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def later(run, home, tmp_path):
    """Takes a backup, and then does all that it lacks. Gives a placeholder from after it."""
    (tmp_path / "inbox.txt").write_text(INBOX)
    run("import", tmp_path / "inbox.txt")
    run("keys", "create", "--role", "app")
    run("mask", stdin="a@example.org")
    run("backup", tmp_path / "backup")
    shutil.copy(home / "coatcheck.db", tmp_path / "earlier.db")
    run("keys", "revoke", keys(run)[0]["id"])
    run("forget", "value", "Nuala Fennard", "--yes")
    return run("mask", stdin="b@example.org").stdout.strip()


def keys(run):
    return json.loads(run("keys", "list", "--json").stdout)


def assert_numbers_are_new(run, later):
    given = run("mask", stdin="c@example.org").stdout.strip()
    assert given != later
    unmasked = run("unmask", stdin=f"#email_1 {later} {given}").stdout.split()
    assert unmasked == ["a@example.org", later, "c@example.org"]
    return given


def assert_acts_hold(run):
    assert keys(run)[0]["revoked_at"]
    held = run("export").stdout
    assert ("Fennard" in held, "Varga" in held) == (False, True)


def test_lost_commits_are_reported_until_accepted_and_stay_in_the_log(
    run, home, tmp_path, later, caplog
):
    shutil.copy(tmp_path / "earlier.db", home / "coatcheck.db")

    assert "went back in time" in run("audit", "verify", exits=1).stderr
    assert "went back in time" in caplog.text
    assert "went back in time" in run("doctor", "--json", exits=1).stdout
    assert_acts_hold(run)
    assert_numbers_are_new(run, later)

    run("audit", "accept-loss")
    assert "it lost at least" in run("audit", "verify").stdout
    assert len(json.loads(run("audit", "list", "--type", "loss", "--json").stdout)) == 1
    run("audit", "accept-loss", exits=1)


def test_a_lost_placeholder_alone_is_noticed(run, home, tmp_path):
    run("mask", stdin="a@example.org")
    shutil.copy(home / "coatcheck.db", tmp_path / "earlier.db")
    later = run("mask", stdin="b@example.org").stdout.strip()
    shutil.copy(tmp_path / "earlier.db", home / "coatcheck.db")

    assert_numbers_are_new(run, later)
    assert "lost commits" in run("audit", "verify", exits=1).stderr


@pytest.mark.parametrize("where", ["in place", "beside the key", "named"])
def test_a_restore_with_the_mark_revokes_and_erases_again(
    run, home, tmp_path, later, monkeypatch, where
):
    options = ["--old-folder", home] if where == "named" else []
    if where == "in place":
        for name in ("coatcheck.db", "keyring.json"):
            (home / name).unlink()
    else:
        key = shutil.copy(home / "master.key", tmp_path) if options else home / "master.key"
        monkeypatch.setenv("COATCHECK_MASTER_KEY_FILE", str(key))
        monkeypatch.setenv("COATCHECK_HOME", str(tmp_path / "new"))

    assert "is so again" in run("restore", tmp_path / "backup", *options).stderr

    assert_acts_hold(run)
    assert_numbers_are_new(run, later)
    assert "restored from a backup" in run("audit", "verify").stdout


def test_without_the_mark_no_number_is_given_out_twice(run, home, tmp_path, later, monkeypatch):
    given = set()
    for name in ("first", "second", "copied by hand"):
        (new := tmp_path / name).mkdir()
        shutil.copy(home / "master.key", new)
        monkeypatch.setenv("COATCHECK_HOME", str(new))
        if name == "copied by hand":
            shutil.copy(home / "keyring.json", new)
            shutil.copy(tmp_path / "earlier.db", new / "coatcheck.db")
        else:
            assert "mark was not found" in run("restore", tmp_path / "backup").stderr
        given.add(assert_numbers_are_new(run, later))
        run("audit", "verify")
    assert len(given) == 3


def test_the_mark_holds_no_forgotten_value_and_a_damaged_one_loses_nothing(
    run, home, later, services
):
    assert b"nuala" not in b"".join(services.store.mark.acts()).lower()
    content = services.store.mark.path.read_bytes()
    services.store.mark.path.write_bytes(b"00" + content[2:])

    run("audit", "verify")
    assert run("unmask", stdin=later).stdout == "b@example.org"
    assert len(services.store.mark.acts()) == 2


def test_a_mark_that_cannot_be_written_is_reported_once(run, services, caplog):
    mark = services.store.mark
    mark.path.unlink()
    mark.path.mkdir()

    for _ in range(2):
        log.record_now(services.store, "scan", log.Attribution.of_operator("test", "scan"))

    assert caplog.text.count("cannot be written (Is a directory)") == 1
    assert "may not be noticed" in " ".join(run("doctor").stdout.split())
