"""import, search, delete and reindex."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from coatcheck.gateway.edges.cli.invocation import (
    Invocation,
    date_order_option,
    json_option,
    owner_option,
    period_options,
)
from coatcheck.gateway.edges.cli.terminal import (
    notice,
    notices,
    print_json,
    print_table,
    progress_bar,
    say,
)
from coatcheck.retrieval.readers.rows import DateOrder

if TYPE_CHECKING:
    from coatcheck.gateway.flows.searching import Match

_MOST_SHOWN_PROBLEMS = 20


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@date_order_option
@owner_option
@json_option
@click.pass_obj
def import_(
    invocation: Invocation, paths: tuple[Path, ...], date_order: DateOrder | None, as_json: bool
) -> None:
    """Import messages, bank statements or contacts."""
    from coatcheck.gateway.flows.importing import import_files

    with progress_bar() as progress:
        report = import_files(invocation.runtime, invocation.caller, paths, date_order, progress)
    for problem in report.problems[:_MOST_SHOWN_PROBLEMS]:
        where = (
            f"Skipped {problem.source}, {problem.place}"
            if problem.place
            else f"Refused {problem.source}"
        )
        notice(f"{where}: {problem.reason}")
    if len(report.problems) > _MOST_SHOWN_PROBLEMS:
        notice("More rows were skipped; --json lists the first thousand.")
    notices(report.warnings)
    if as_json:
        print_json(report)
    else:
        counts = f"{report.added:,} added, {report.duplicates:,} duplicates"
        contacts = f", {report.contacts:,} new contacts" if report.contacts else ""
        say(f"{counts}, {report.skipped:,} skipped{contacts}.")
    if report.refused_files or (report.skipped and not (report.added or report.duplicates)):
        raise SystemExit(1)


@click.command()
@click.argument("query")
@click.option("--limit", default=10, show_default=True)
@period_options
@owner_option
@json_option
@click.pass_obj
def search(
    invocation: Invocation,
    query: str,
    limit: int,
    since: date | None,
    until: date | None,
    as_json: bool,
) -> None:
    """Search your messages, on this machine alone."""
    from coatcheck.gateway.flows import searching

    result = searching.search(invocation.runtime, invocation.caller, query, limit, since, until)
    notices(result.warnings)
    if as_json:
        print_json(result.matches)
    elif result.matches:
        print_matches(result.matches)
    else:
        notice("No message matches.")


@click.command()
@click.argument("message_id", metavar="ID")
@owner_option
@click.pass_obj
def delete(invocation: Invocation, message_id: str) -> None:
    """Delete a message from the store, the indexes and the ledger."""
    from coatcheck.gateway.flows.searching import delete_message

    delete_message(invocation.runtime, invocation.caller, message_id)
    say("Deleted.")


@click.command()
@owner_option
@click.pass_obj
def reindex(invocation: Invocation) -> None:
    """Rebuild the ledger and fill in missing vectors. Corrections stay."""
    from coatcheck.gateway.flows import importing

    with progress_bar() as progress:
        count = importing.reindex(invocation.runtime, invocation.caller, progress)
    say(f"{count:,} messages read again.")


def print_matches(matches: Sequence["Match"]) -> None:
    rows = (
        (
            number,
            m.id,
            m.received_at and f"{m.received_at:%Y-%m-%d}",
            m.sender,
            " ".join(m.text.split()),
        )
        for number, m in enumerate(matches, start=1)
    )
    print_table((">#", "Id", "Received", "Sender", "Message"), rows)
