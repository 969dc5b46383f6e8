"""The commands for an owner's rights: export and forget."""

from typing import TYPE_CHECKING

import click

from coatcheck.cli.invocation import (
    Command,
    Invocation,
    json_option,
    notice,
    owner_option,
    print_json,
    print_table,
    write_exactly,
)
from coatcheck.plurals import counted

if TYPE_CHECKING:
    from coatcheck.admin.erasure import Forgotten, What
    from coatcheck.owners.owner import Caller

_NOTHING = "Nothing matched: no message, document, value or audit body holds it."
_LONGEST_EXAMPLE = 160


@click.command()
@owner_option
@click.pass_obj
def export(invocation: Invocation) -> None:
    """Write all of an owner's data, unmasked, as JSON Lines."""
    from coatcheck.admin.export import export_owner

    for line in export_owner(invocation.services.ledgers, invocation.caller):
        write_exactly(line)


@click.group()
def forget() -> None:
    """Erase a message, a value, a session or an owner, everywhere and for good."""


def forget_options(command: Command) -> Command:
    yes = click.option("--yes", is_flag=True, help="Do not show what will go, and do not ask.")
    dry_run = click.option("--dry-run", is_flag=True, help="Only show what would go.")
    return yes(dry_run(json_option(click.pass_obj(command))))  # type: ignore[return-value]


@forget.command()
@click.argument("message_id", metavar="ID")
@owner_option
@forget_options
def message(invocation: Invocation, /, message_id: str, **flags: bool) -> None:
    """A message, and the values that only it holds."""
    _forget(invocation, invocation.caller, "message", message_id, **flags)


@forget.command()
@click.argument("text")
@owner_option
@forget_options
def value(invocation: Invocation, /, text: str, **flags: bool) -> None:
    """A name, a number or any value in every spelling, and each message and document with it."""
    _forget(invocation, invocation.caller, "value", text, **flags)


@forget.command()
@click.argument("name")
@owner_option
@forget_options
def session(invocation: Invocation, /, name: str, **flags: bool) -> None:
    """A session's values, history and audit bodies."""
    _forget(invocation, invocation.caller, "session", name, **flags)


@forget.command()
@click.argument("name")
@forget_options
def owner(invocation: Invocation, /, name: str, **flags: bool) -> None:
    """All that is held about an owner. Their keys are revoked."""
    _forget(invocation, invocation.services.known_caller(name, "cli"), "owner", name, **flags)


def _forget(
    invocation: Invocation,
    caller: "Caller",
    what: "What",
    which: str,
    *,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    from coatcheck.admin import erasure

    if dry_run or not yes:
        found = erasure.preview(invocation.services.store, caller, what, which)
        if dry_run and as_json:
            print_json(found)
            return
        _announce(found, what)
        if dry_run:
            return
        click.confirm("This cannot be undone. Go on?", abort=True, err=True)
    forgotten = erasure.forget(invocation.services.ledgers, caller, what, which)
    if as_json:
        print_json(forgotten)
    elif forgotten.matched:
        print_table(("Erased", ">"), _counts(forgotten).items())
    if not forgotten.matched and what != "owner":
        notice(f"{_NOTHING} Nothing was erased.")


def _announce(found: "Forgotten", what: "What") -> None:
    parts = [counted(count, noun.removesuffix("s")) for noun, count in _counts(found).items()]
    notice(f"This erases {', '.join(parts)}." if found.matched or what == "owner" else _NOTHING)
    for example in found.examples:
        notice(f"  {' '.join(example.split())[:_LONGEST_EXAMPLE]}")
    if more := found.messages + found.documents - len(found.examples):
        notice(f"  and {more:,} more")


def _counts(found: "Forgotten") -> dict[str, int]:
    names = ("messages", "documents", "values", "audit_segments")
    return {name.replace("_", " "): getattr(found, name) for name in names}
