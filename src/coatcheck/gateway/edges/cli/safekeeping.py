"""backup, restore, move-to-postgres and rotate-key."""

from pathlib import Path

import click

from coatcheck.gateway.edges.cli.invocation import Invocation
from coatcheck.gateway.edges.cli.terminal import notice, say


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def backup(invocation: Invocation, file: Path) -> None:
    """Write an encrypted copy of the store. The server may keep running."""
    from coatcheck.gateway.flows.safekeeping import back_up

    back_up(invocation.runtime, "cli", file)
    say(f"Wrote {file}.")
    notice(
        f"It opens only with {invocation.settings.master_key_path}. Keep that key apart from it."
    )


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.pass_obj
def restore(invocation: Invocation, file: Path) -> None:
    """Check a backup, and put it into an empty data folder."""
    from coatcheck.gateway.flows import safekeeping

    safekeeping.restore(invocation.settings, "cli", file)
    say(f"Restored into {invocation.settings.home}; its audit log verifies.")
    notice("Whatever was forgotten or revoked since that backup is back. Do it again.")


@click.command("move-to-postgres")
@click.pass_obj
def move_to_postgres(invocation: Invocation) -> None:
    """Copy the data folder's store into the empty database at COATCHECK_DATABASE_URL."""
    from coatcheck.gateway.flows import safekeeping

    settings = invocation.settings
    safekeeping.move_to_postgres(settings, "cli", lambda part: notice(f"Copying {part} …"))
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
    from coatcheck.gateway.flows.safekeeping import rotate_master_key

    if retired := rotate_master_key(invocation.runtime, "cli", new_key_file):
        say(f"{invocation.settings.master_key_path} holds a new key.")
        notice(f"Older backups need the old one, now in {retired}. Destroy it when they are gone.")
    else:
        say(f"Only {new_key_file} opens the store now. Point COATCHECK_MASTER_KEY_FILE at it.")
    if invocation.settings.database_url:
        notice("Every other gateway keeps running, and needs the new key at its next start.")
