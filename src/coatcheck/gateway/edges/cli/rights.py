"""export and forget."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from coatcheck.gateway.edges.cli.invocation import Command, Invocation, json_option, owner_option
from coatcheck.gateway.edges.cli.terminal import print_json, print_table, write_exactly

if TYPE_CHECKING:
    from coatcheck.gateway.flows.erasure.eraser import Forgotten


@click.command()
@owner_option
@click.pass_obj
def export(invocation: Invocation) -> None:
    """Write all of an owner's data, unmasked, as JSON Lines."""
    from coatcheck.gateway.flows.portability import export_owner

    for line in export_owner(invocation.runtime, invocation.caller):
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
    from coatcheck.gateway.flows.erasure.forgetting import forget_message

    _report(forget_message(invocation.runtime, invocation.caller, message_id), as_json)


@forget.command()
@click.argument("text")
@owner_option
@forget_options
@click.pass_obj
def value(invocation: Invocation, text: str, as_json: bool) -> None:
    """A name, a number or any value, and every message and document that holds it."""
    from coatcheck.gateway.flows.erasure.forgetting import forget_value

    _report(forget_value(invocation.runtime, invocation.caller, text), as_json)


@forget.command()
@click.argument("name")
@owner_option
@forget_options
@click.pass_obj
def session(invocation: Invocation, name: str, as_json: bool) -> None:
    """A session's values, history and audit bodies."""
    from coatcheck.gateway.flows.erasure.forgetting import forget_session

    _report(forget_session(invocation.runtime, invocation.caller, name), as_json)


@forget.command()
@click.argument("name")
@forget_options
@click.pass_obj
def owner(invocation: Invocation, name: str, as_json: bool) -> None:
    """All that is held about an owner. Their keys are revoked."""
    from coatcheck.gateway.flows.erasure.forgetting import forget_owner

    _report(forget_owner(invocation.runtime, invocation.runtime.known_caller(name, "cli")), as_json)


def _report(forgotten: "Forgotten", as_json: bool) -> None:
    if as_json:
        print_json(forgotten)
    else:
        print_table(
            ("Erased", ">"), ((n.replace("_", " "), c) for n, c in asdict(forgotten).items())
        )
