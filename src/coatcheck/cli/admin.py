"""The commands of an operator: setting up, serving, keys, backups and erasure."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.text import Text

from coatcheck.cli.invocation import (
    Command,
    Invocation,
    json_option,
    notice,
    owner_option,
    print_json,
    print_table,
    say,
    write_exactly,
)

if TYPE_CHECKING:
    from coatcheck.admin.erasure import Forgotten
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

    back_up(invocation.services.store, "cli", file)
    say(f"Wrote {file}.")
    notice(
        f"It opens only with {invocation.settings.master_key_path}. Keep that key apart from it."
    )


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.pass_obj
def restore(invocation: Invocation, file: Path) -> None:
    """Check a backup, and put it into an empty data folder."""
    from coatcheck.admin import backups

    backups.restore(invocation.settings, "cli", file)
    say(f"Restored into {invocation.settings.home}; its audit log verifies.")
    notice("Whatever was forgotten or revoked since that backup is back. Do it again.")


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
        "is as it was. Do not use it again: it would give the same placeholders to other values."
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

    if retired := rotate_master_key(invocation.services, "cli", new_key_file):
        say(f"{invocation.settings.master_key_path} holds a new key.")
        notice(f"Older backups need the old one, now in {retired}. Destroy it when they are gone.")
    else:
        say(f"Only {new_key_file} opens the store now. Point COATCHECK_MASTER_KEY_FILE at it.")
    if invocation.settings.database_url:
        notice("Every other gateway keeps running, and needs the new key at its next start.")


@click.command()
@owner_option
@click.pass_obj
def export(invocation: Invocation) -> None:
    """Write all of an owner's data, unmasked, as JSON Lines."""
    from coatcheck.admin.erasure import export_owner

    for line in export_owner(invocation.services.ledgers, invocation.caller):
        write_exactly(line)


@click.group()
def forget() -> None:
    """Erase a message, a value, a session or an owner, everywhere and for good."""


def _confirm(context: click.Context, option: click.Parameter, is_confirmed: bool) -> None:
    if not is_confirmed:
        click.confirm("This cannot be undone. Go on?", abort=True, err=True)


def forget_options(command: Command) -> Command:
    yes = click.option(
        "--yes", is_flag=True, expose_value=False, callback=_confirm, help="Do not ask."
    )
    return yes(json_option(command))


@forget.command()
@click.argument("message_id", metavar="ID")
@owner_option
@forget_options
@click.pass_obj
def message(invocation: Invocation, message_id: str, as_json: bool) -> None:
    """A message, and the values that only it holds."""
    from coatcheck.admin.erasure import forget_message

    _report(forget_message(invocation.services.ledgers, invocation.caller, message_id), as_json)


@forget.command()
@click.argument("text")
@owner_option
@forget_options
@click.pass_obj
def value(invocation: Invocation, text: str, as_json: bool) -> None:
    """A name, a number or any value, and every message and document that holds it."""
    from coatcheck.admin.erasure import forget_value

    _report(forget_value(invocation.services.ledgers, invocation.caller, text), as_json)


@forget.command()
@click.argument("name")
@owner_option
@forget_options
@click.pass_obj
def session(invocation: Invocation, name: str, as_json: bool) -> None:
    """A session's values, history and audit bodies."""
    from coatcheck.admin.erasure import forget_session

    _report(forget_session(invocation.services.ledgers, invocation.caller, name), as_json)


@forget.command()
@click.argument("name")
@forget_options
@click.pass_obj
def owner(invocation: Invocation, name: str, as_json: bool) -> None:
    """All that is held about an owner. Their keys are revoked."""
    from coatcheck.admin.erasure import forget_owner

    _report(
        forget_owner(invocation.services.store, invocation.services.known_caller(name, "cli")),
        as_json,
    )


def _report(forgotten: "Forgotten", as_json: bool) -> None:
    if as_json:
        print_json(forgotten)
    else:
        print_table(
            ("Erased", ">"), ((n.replace("_", " "), c) for n, c in asdict(forgotten).items())
        )
