"""audit list, show, export and verify."""

from typing import BinaryIO

import click

from coatcheck.errors import AuditBroken
from coatcheck.gateway.edges.cli.invocation import Invocation, json_option
from coatcheck.gateway.edges.cli.terminal import print_json, print_table, say, write_exactly


@click.group()
def audit() -> None:
    """Review what left this machine."""


@audit.command("list")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@json_option
@click.pass_obj
def list_(invocation: Invocation, limit: int, as_json: bool) -> None:
    """List requests, the newest first."""
    from coatcheck.gateway.flows.auditing import list_requests

    requests = list_requests(invocation.runtime, limit)
    if as_json:
        print_json(requests)
        return
    rows = (
        (r.id, r.time[:19], r.owner, r.actor, r.route, r.model, sum(r.kinds.values()), r.outcome)
        for r in requests
    )
    print_table(
        ("Id", "Time (UTC)", "Owner", "Actor", "Route", "Model", ">Masked", "Outcome"), rows
    )


@audit.command()
@click.argument("audit_id", metavar="ID")
@json_option
@click.pass_obj
def show(invocation: Invocation, audit_id: str, as_json: bool) -> None:
    """Show a request's exact bytes, and the masked reply."""
    from coatcheck.gateway.flows.auditing import show_request

    records = show_request(invocation.runtime, audit_id)
    if as_json:
        print_json(records)
        return
    for record in records:
        print_table((record.header["type"].title(), ""), record.header.items())
        say(f"\n{record.body}\n")


@audit.command()
@click.pass_obj
def export(invocation: Invocation) -> None:
    """Write the whole log as JSON Lines."""
    from coatcheck.gateway.flows.auditing import export_log

    for line in export_log(invocation.runtime):
        write_exactly(line + "\n")


@audit.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.pass_obj
def verify(invocation: Invocation, file: BinaryIO | None) -> None:
    """Check the store's log, or an export. Exits non-zero on any change."""
    from coatcheck.gateway.audit import verification
    from coatcheck.gateway.audit.export import exported_records
    from coatcheck.gateway.flows.auditing import verify_log

    verified = (
        verification.verify(exported_records(file)) if file else verify_log(invocation.runtime)
    )
    if file and not verified.records:
        raise AuditBroken("The file holds no records.")
    say(f"{verified.records:,} records verify. The last digest is {verified.head}.")
