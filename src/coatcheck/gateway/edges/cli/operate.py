"""setup, doctor and serve."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.text import Text

from coatcheck.gateway.edges.cli.invocation import Invocation, json_option
from coatcheck.gateway.edges.cli.terminal import notice, print_json, print_table

if TYPE_CHECKING:
    from coatcheck.gateway.flows.health import Check

_STYLES = {"ok": "green", "limited": "yellow", "broken": "bold red"}


@click.command()
@click.pass_obj
def setup(invocation: Invocation) -> None:
    """Fetch the models. No other command downloads."""
    from coatcheck.gateway.flows.health import set_up

    _print_checks(list(set_up(invocation.settings, lambda what: notice(f"{what} …"))))


@click.command()
@json_option
@click.pass_obj
def doctor(invocation: Invocation, as_json: bool) -> None:
    """Say what works, and how to mend the rest."""
    from coatcheck.gateway.flows.health import examine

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
    from coatcheck.gateway.edges.http.serving.server import run_server

    invocation.flags |= flags
    run_server(invocation.settings, notice)


def _print_checks(checks: Iterable["Check"]) -> None:
    rows = ((c.part, Text(c.state, _STYLES[c.state]), c.detail) for c in checks)
    print_table(("Part", "State", ""), rows)
