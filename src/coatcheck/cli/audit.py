"""The audit log's commands."""

import json
import os
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from coatcheck.cli.invocation import (
    Command,
    Invocation,
    json_option,
    notice,
    period_options,
    print_json,
    print_table,
    say,
    with_options,
    write_exactly,
)
from coatcheck.errors import InvalidInput
from coatcheck.plurals import counted

if TYPE_CHECKING:
    from coatcheck.audit.review import RecordFilter


@click.group()
def audit() -> None:
    """Review and prove what left this machine."""


def filter_options(command: Command) -> Command:
    options = (
        click.option("--owner"),
        click.option("--actor", help="A key's id or label, or cli."),
        click.option("--label", help="A key's label."),
        click.option("--route"),
        click.option("--model"),
        click.option("--outcome", help="Or why it was refused."),
        click.option("--kind", help="A kind of value that was masked."),
        click.option("--text", help="Words in the request, the reply or a note."),
        click.option("--flagged", is_flag=True),
        period_options,
    )
    return with_options(command, options)


def _wanted(since: date | None, until: date | None, **filters: Any) -> "RecordFilter":
    from coatcheck.audit.review import LogPeriod, RecordFilter

    return RecordFilter(LogPeriod(since, until), **filters)


@audit.command("list")
@click.option(
    "--type", default="request", show_default=True, help="Such as refusal or erasure; or all."
)
@filter_options
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@json_option
@click.pass_obj
def list_(invocation: Invocation, /, limit: int, as_json: bool, **filters: Any) -> None:
    """List records, the newest first. A filter may be a part of a word. Days are UTC's."""
    from coatcheck.audit.review import list_records

    filters["type"] = None if filters["type"] == "all" else filters["type"]
    records = list_records(invocation.services.store, _wanted(**filters), limit)
    if as_json:
        print_json(records)
        return
    rows = (
        (
            *(r.id, r.time[:19], r.type, r.owner, r.sender, r.route, r.detail or r.outcome),
            "flagged" * r.flagged,
        )
        for r in records
    )
    print_table(("Id", "Time (UTC)", "Type", "Owner", "Key", "Route", "Outcome", ""), rows)


@audit.command()
@period_options
@json_option
@click.pass_obj
def values(invocation: Invocation, since: date | None, until: date | None, as_json: bool) -> None:
    """List what each filter can be."""
    from coatcheck.audit.review import LogPeriod, filter_values

    found = filter_values(invocation.services.store, LogPeriod(since, until))
    if as_json:
        print_json(found)
    else:
        print_table(("Filter", "Values"), ((f"--{n}", "; ".join(its)) for n, its in found.items()))


@audit.command()
@click.argument("audit_id", metavar="ID")
@json_option
@click.pass_obj
def show(invocation: Invocation, audit_id: str, as_json: bool) -> None:
    """Show a request's exact bytes, the masked reply and any notes."""
    from coatcheck.audit.review import show_record

    records = show_record(invocation.services.store, audit_id)
    if as_json:
        print_json(records)
        return
    for record in records:
        fields = (record.header | {"label": record.label}).items()
        rows = ((n, json.dumps(it) if isinstance(it, dict | list) else it) for n, it in fields)
        print_table((record.header["type"].title(), ""), rows)
        say(f"\n{record.body}\n")


@audit.command()
@click.argument("audit_id", metavar="ID")
@click.argument("note")
@click.pass_obj
def flag(invocation: Invocation, audit_id: str, note: str) -> None:
    """Flag a record with a note."""
    from coatcheck.audit.review import flag_record

    flag_record(invocation.services.store, "cli", audit_id, note)
    say("Flagged.")


@audit.command()
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "html"]), default="jsonl", show_default=True
)
@filter_options
@click.pass_obj
def export(invocation: Invocation, /, form: str, **filters: Any) -> None:
    """Write the log as signed JSON Lines, which follow only the dates, or as a report."""
    from coatcheck.audit.proof import export_log
    from coatcheck.audit.report import html_report

    asked = invocation.services.store, "cli", _wanted(**filters)
    for piece in [html_report(*asked)] if form == "html" else export_log(*asked):
        write_exactly(piece)


@audit.command()
@click.pass_obj
def checkpoint(invocation: Invocation) -> None:
    """Print a signed statement of where the log stands. Keep it elsewhere."""
    from coatcheck.audit.proof import make_checkpoint

    say(make_checkpoint(invocation.services.store).line)


@audit.command("public-key")
@click.pass_obj
def public_key(invocation: Invocation) -> None:
    """Print the Ed25519 key that checks signatures."""
    from coatcheck.audit import proof

    say(proof.public_key(invocation.services.store))


@audit.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--public-key", "key", metavar="KEY", help="In hex, or a file that holds it.")
@click.option(
    "--checkpoint", "kept", type=click.File("rb"), multiple=True, help="Checkpoints kept elsewhere."
)
@click.pass_obj
def verify(
    invocation: Invocation, file: BinaryIO | None, key: str | None, kept: tuple[BinaryIO, ...]
) -> None:
    """Check the store's log, or an export. Exits non-zero on any change."""
    from coatcheck.audit.chain import read_checkpoints
    from coatcheck.audit.proof import verify_export, verify_log

    checkpoints = [checkpoint for lines in kept for checkpoint in read_checkpoints(lines)]
    if kept and not checkpoints:
        raise InvalidInput("The checkpoint file is empty.")
    if key and os.path.isfile(key):  # noqa: PTH113 - never raises
        key = Path(key).read_text(encoding="utf-8-sig", errors="replace").strip()
    if file:
        verified = verify_export(file, key, checkpoints)
    else:
        verified = verify_log(invocation.services.store, checkpoints, key)
    say("\n".join(verified.in_words()))
    if file and not key:
        notice(f"The file names its own key, {verified.public_key}. Pin yours with --public-key.")


@audit.command("accept-loss")
@click.pass_obj
def accept_loss(invocation: Invocation) -> None:
    """Record that you know of the records that the store has lost. The log keeps the loss."""
    from coatcheck.admin import recovery

    recovery.accept_loss(invocation.services.store, "cli")
    say("Accepted. `audit verify` passes again, and still names the loss.")


@audit.command()
@json_option
@click.pass_obj
def scan(invocation: Invocation, as_json: bool) -> None:
    """List past requests that hold something which would be masked today, and log the result."""
    from coatcheck.admin.retention import scan_log

    leaks = scan_log(invocation.services.scanner(), "cli")
    if as_json:
        print_json(leaks)
    elif leaks:
        rows = ((leak.id, leak.time[:19], ", ".join(leak.kinds)) for leak in leaks)
        print_table(("Id", "Time (UTC)", "Got through"), rows)
        notice("`audit redact --scanned` erases these bodies. The provider has seen them.")
    else:
        say("Nothing that would be masked today was found.")


@audit.command()
@click.argument("audit_ids", metavar="[ID]...", nargs=-1)
@click.option("--scanned", is_flag=True, help="Every record that `audit scan` lists.")
@click.pass_obj
def redact(invocation: Invocation, audit_ids: tuple[str, ...], scanned: bool) -> None:
    """Erase records' bodies for good. The log still verifies."""
    from coatcheck.admin.retention import redact_records, scan_log

    if not (audit_ids or scanned):
        raise click.UsageError("Name the records, or give --scanned.")
    scanner = invocation.services.scanner()
    leaks = scan_log(scanner, "cli") if scanned else None
    chosen = {*audit_ids, *(leak.id for leak in leaks or ())}
    erased = redact_records(scanner, "cli", chosen, leaks) if chosen else 0
    say(f"Erased {counted(erased, 'part')} of {counted(len(chosen), 'record')}.")


@audit.command()
@click.option(
    "--days", type=click.FloatRange(0, 36_500), help="[default: the retention_days setting]"
)
@click.pass_obj
def prune(invocation: Invocation, days: float | None) -> None:
    """Erase the bodies of records older than this. The log still verifies."""
    from coatcheck.admin.retention import prune_log

    days = invocation.settings.retention_days if days is None else days
    if days is None:
        raise click.UsageError("Give --days, or set retention_days.")
    erased = prune_log(invocation.services.store, "cli", days)
    say(f"Erased {counted(erased, 'part')} of old bodies.")
