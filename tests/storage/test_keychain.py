"""The master key in a real Secret Service, on a bus of the test's own."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
import secretstorage

from tests.support.gateway import wait_until

COMMAND = [sys.executable, "-c", "from coatcheck.cli.main import main; main()"]


class Desktop:
    def __init__(self, folder):
        self.home = folder / ".coatcheck"
        self.variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(
                ("COATCHECK_HOME", "PYTHON_KEYRING", "XDG_", "DISPLAY", "WAYLAND")
            )
        } | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}

    def run(self, *arguments, stdin="", exits=0, **variables):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=stdin,
            env=self.variables | variables,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == exits, done.stderr
        return " ".join((done.stdout + done.stderr).split())

    def lock(self):
        with secretstorage.dbus_init() as bus:
            secretstorage.get_default_collection(bus).lock()


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    if not (shutil.which("dbus-daemon") and shutil.which("gnome-keyring-daemon")):
        stop = pytest.fail if os.environ.get("REQUIRE_KEYCHAIN") else pytest.skip
        stop("These tests need dbus-daemon and gnome-keyring-daemon.")
    # With no services to start by itself, the bus has only the one that is started here.
    (config := tmp_path / "bus.conf").write_text(
        f"""<busconfig><type>session</type><listen>unix:abstract={tmp_path}</listen>
        <policy context="default"><allow own="*"/><allow send_destination="*"/>
        <allow receive_sender="*"/></policy></busconfig>"""
    )
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, text=True, **options))
            stack.callback(process.kill)
            return process

        bus = start("dbus-daemon", f"--config-file={config}", "--print-address", stdout=-1)
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        desktop = Desktop(tmp_path)
        daemon = ("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        with start(*daemon, stdin=-1, stdout=-3, stderr=-3, env=desktop.variables).stdin as typed:
            typed.write("passphrase")
        with secretstorage.dbus_init() as connection:
            wait_until(lambda: secretstorage.check_service_availability(connection))
        yield desktop


def test_a_new_store_keeps_its_key_in_the_keychain_and_a_copy_recovers_it(desktop, tmp_path):
    assert "master-key save" in desktop.run("keys", "create", "--role", "app", "--label", "phone")
    assert "master-key save" not in desktop.run("rotate-key").split("Save a new")[0]
    desktop.run("master-key", "save", copy := tmp_path / "recovery")
    key = copy.read_bytes().strip()
    assert not any(key in path.read_bytes() for path in desktop.home.iterdir())
    assert all(path.suffix == ".keychain" for path in desktop.home.glob("master.key*"))

    desktop.lock()
    assert "keychain is locked" in desktop.run("keys", "list", exits=1)
    shutil.copy(copy, desktop.home / "master.key")
    assert "phone" in desktop.run("keys", "list")


def test_a_locked_keychain_begins_no_store(desktop):
    desktop.lock()
    assert "keychain is locked" in desktop.run("keys", "list", exits=1)
    assert [path.name for path in desktop.home.iterdir() if path.suffix != ".lock"] == []


def test_with_no_keychain_it_is_a_file_that_can_move_there(desktop, tmp_path):
    away = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/none"}
    desktop.run("keys", "create", "--role", "app", "--label", "phone", **away)
    desktop.run("--home", tmp_path / "named", "keys", "list")
    assert (tmp_path / "named/master.key").exists()
    assert "No keychain" in desktop.run("master-key", "to-keychain", exits=1, **away)
    assert (desktop.home / "master.key").exists()

    desktop.run("master-key", "to-keychain")

    assert not (desktop.home / "master.key").exists()
    assert "phone" in desktop.run("keys", "list")
    assert "No keychain" in desktop.run("keys", "list", exits=1, **away)
