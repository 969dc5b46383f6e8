"""preferences."""

from typing import Any

import click

from coatcheck.gateway.edges.cli.invocation import (
    Invocation,
    date_order_option,
    json_option,
    owner_option,
)
from coatcheck.gateway.edges.cli.terminal import print_json, print_table


@click.command()
@click.option("--timezone", metavar="ZONE", help="Where days are counted, such as Asia/Karachi.")
@click.option(
    "--currency",
    "currencies",
    metavar="CODE",
    multiple=True,
    help="What Rs, $ or kr means, such as PKR. May be repeated.",
)
@date_order_option
@click.option(
    "--share-chat/--no-share-chat", default=None, help="Let masked personal chat be sent."
)
@click.option(
    "--share-otp/--no-share-otp", default=None, help="Let masked one-time-code messages be sent."
)
@owner_option
@json_option
@click.pass_obj
def preferences(
    invocation: Invocation, /, currencies: tuple[str, ...], as_json: bool, **given: Any
) -> None:
    """Show or change an owner's time zone, currencies and sharing."""
    from dataclasses import asdict

    from coatcheck.gateway.flows.preferences import PreferenceChange, change_preferences

    change = PreferenceChange(currencies=tuple(map(str.upper, currencies)) or None, **given)
    chosen = change_preferences(invocation.runtime, invocation.caller, change)
    if as_json:
        print_json(chosen)
    else:
        print_table(("Preference", "Value"), ((n, _worded(v)) for n, v in asdict(chosen).items()))


def _worded(value: object) -> object:
    if isinstance(value, dict):
        return "\n".join(f"{name} → {target}" for name, target in value.items())
    return ", ".join(value) if isinstance(value, tuple) else value
