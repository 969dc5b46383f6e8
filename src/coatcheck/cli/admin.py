"""The commands of an operator: setting up, serving, backups and the master key."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.text import Text

from coatcheck.cli.invocation import (
    Invocation,
    json_option,
    notice,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from coatcheck.admin.health import Check

_STYLES = {"ok": "green", "limited": "yellow", "broken": "bold red"}


@click.command()
@click.pass_obj
def setup(invocation: Invocation) -> None:
    """Fetch the models. No other command downloads."""
    from coatcheck.admin.health import set_up

    checks = list(set_up(invocation.settings, lambda what: notice(f"{what} …")))
    _print_checks(checks)
    if any(check.state != "ok" for check in checks):
        raise SystemExit(1)


@click.command()
@json_option
@click.pass_obj
def doctor(invocation: Invocation, as_json: bool) -> None:
    """Say what works, and how to mend the rest."""
    from coatcheck.admin.health import examine

    checks = list(examine(invocation.settings))
    if as_json:
        print_json(checks)
    else:
        _print_checks(checks)
    if any(check.state == "broken" for check in checks):
        raise SystemExit(1)


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="[default: 8700]")
@click.option("--workers", type=int, help="Processes.  [default: 1]")
@click.option("--tls-cert", type=Path, help="Serve HTTPS with this certificate chain, in PEM.")
@click.option("--tls-key", type=Path, help="The certificate's private key, in PEM.")
@click.pass_obj
def serve(invocation: Invocation, /, **flags: object) -> None:
    """Serve the HTTP API and the console."""
    from coatcheck.server.processes import run_server

    invocation.flags |= flags
    run_server(invocation.settings, notice)


def _print_checks(checks: Iterable["Check"]) -> None:
    rows = ((c.part, Text(c.state, _STYLES[c.state]), c.detail) for c in checks)
    print_table(("Part", "State", ""), rows)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def backup(invocation: Invocation, file: Path) -> None:
    """Write an encrypted copy of the store. The server may keep running."""
    from coatcheck.admin.backups import back_up
    from coatcheck.storage.master_key import MasterKey

    back_up(invocation.services.store, "cli", file)
    say(f"Wrote {file}.")
    key = MasterKey(invocation.settings.master_key_path)
    notice(f"It opens only with the master key in {key}. Keep a copy of that apart from it.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--old-folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The store's earlier data folder, whose mark says what was revoked and erased since.",
)
@click.pass_obj
def restore(invocation: Invocation, file: Path, old_folder: Path | None) -> None:
    """Check a backup, and put it into an empty data folder."""
    from coatcheck.admin import backups

    has_mark = backups.restore(invocation.settings, file, old_folder)
    say(f"Restored into {invocation.settings.home}; its audit log verifies.")
    notice(
        "Whatever was forgotten or revoked since that backup is so again."
        if has_mark
        else "The store's mark was not found, so whatever was forgotten or revoked since that "
        "backup is back. Do it again, or restore anew with --old-folder."
    )


@click.command("move-to-postgres")
@click.pass_obj
def move_to_postgres(invocation: Invocation) -> None:
    """Copy the data folder's store into the empty database at COATCHECK_DATABASE_URL."""
    from coatcheck.admin import backups

    settings = invocation.settings
    backups.move_to_postgres(settings, "cli", lambda part: notice(f"Copying {part} …"))
    say("Moved to PostgreSQL. The copy matches its original, and its audit log verifies.")
    notice(
        f"Every gateway needs the URL and {settings.master_key_path}. The store in {settings.home} "
        "refuses to open. Delete its coatcheck.db when you are content: no erasure reaches it."
    )


@click.command("rotate-key")
@click.option(
    "--new-key-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Move to the key in this file, made if missing, and leave the old file alone.",
)
@click.pass_obj
def rotate_key(invocation: Invocation, new_key_file: Path | None) -> None:
    """Replace the master key. The server may keep running."""
    from coatcheck.admin.backups import rotate_master_key
    from coatcheck.storage.master_key import MasterKey

    if retired := rotate_master_key(invocation.services, "cli", new_key_file):
        new, old = MasterKey(invocation.settings.master_key_path), MasterKey(retired)
        say(f"A new key is in {new}.")
        notice(f"Older backups need the old one, now in {old}. Destroy it when they are gone.")
        if new.is_in_keychain:
            notice("Save a new recovery copy: `coatcheck master-key save FILE`.")
    else:
        say(f"Only {new_key_file} opens the store now. Point COATCHECK_MASTER_KEY_FILE at it.")
    if invocation.settings.database_url:
        notice("Every other gateway keeps running, and needs the new key at its next start.")


@click.group("master-key")
def master_key() -> None:
    """Save a recovery copy of the master key, or move it to the system's keychain."""


@master_key.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def save(invocation: Invocation, file: Path) -> None:
    """Write the master key to a new file. Keep that away from the store and its backups."""
    from coatcheck.admin.backups import save_master_key

    save_master_key(invocation.services, "cli", file)
    say(f"Wrote {file}. To recover, put it at {invocation.settings.master_key_path}.")


@master_key.command("to-keychain")
@click.pass_obj
def to_keychain(invocation: Invocation) -> None:
    """Move the master key out of the data folder, into the system's keychain."""
    from coatcheck.admin.backups import move_master_key_to_keychain
    from coatcheck.storage.opening import RECOVERY_ADVICE

    move_master_key_to_keychain(invocation.services, "cli")
    say(RECOVERY_ADVICE)
