"""import, search, delete and reindex."""

import gc
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from coatcheck.cli.accounts import print_standing
from coatcheck.cli.invocation import (
    Invocation,
    date_order_option,
    json_option,
    notice,
    notices,
    owner_option,
    period_options,
    print_json,
    print_table,
    progress_bar,
    say,
    scoping_options,
)
from coatcheck.formats.rows import DateOrder
from coatcheck.prompts.plurals import counted

if TYPE_CHECKING:
    from coatcheck.formats.documents.model import Priority
    from coatcheck.ingest.imports import TakeAs
    from coatcheck.ingest.inbox import ImportReport, TakenFile
    from coatcheck.retrieval.documents.catalogue import ChunkMatch
    from coatcheck.retrieval.matches import Match

_MOST_SHOWN_PROBLEMS = 20
_MOST_SHOWN_FILES = 20
_LONGEST_SHOWN_CHUNK = 240
_TAKEN_AS = {"messages": "messages", "statement": "a bank statement", "contacts": "contacts"}


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--as",
    "take_as",
    type=click.Choice(["messages", "documents"]),
    help="How to take every file.  [default: by its content, or as a document if it has details]",
)
@scoping_options
@click.option("--version", metavar="NAME", help="The documents' version. It retires the last.")
@click.option("--priority", type=click.IntRange(1, 3), help="1 ranks first.  [default: 3]")
@click.option("--source-url", metavar="URL", help="Where they are from. It is never fetched.")
@click.option("--last-verified-at", metavar="DAY", help="When they were last checked.")
@date_order_option
@owner_option
@json_option
@click.pass_obj
def import_(
    invocation: Invocation,
    paths: tuple[Path, ...],
    take_as: "TakeAs | None",
    version: str | None,
    priority: "Priority | None",
    source_url: str | None,
    last_verified_at: str | None,
    date_order: DateOrder | None,
    as_json: bool,
) -> None:
    """Import messages, bank statements, contacts or documents."""
    from coatcheck.formats.documents.model import Details, read_time
    from coatcheck.ingest.imports import import_files

    details = Details(
        *(invocation.project, invocation.doc_type, invocation.audience, version),
        source_url=source_url,
        last_verified_at=read_time("--last-verified-at", last_verified_at)
        if last_verified_at
        else None,
        priority=priority,
    )
    services, caller = invocation.services, invocation.caller
    gc.set_threshold(100_000)  # An import makes millions of objects and few cycles.
    with progress_bar() as progress:
        report = import_files(
            services.intake(),
            caller,
            paths,
            date_order,
            progress,
            details=details,
            take_as=take_as,
            every_core=True,
        )
    _print_report(report, as_json)
    if report.added and not as_json:
        print_standing(services, caller)
    if report.refused_files or (report.skipped and not (report.added or report.duplicates)):
        raise SystemExit(1)


def _print_report(report: "ImportReport", as_json: bool) -> None:
    if not as_json:
        notices(map(_how_taken, report.files[:_MOST_SHOWN_FILES]))
        if len(report.files) > _MOST_SHOWN_FILES:
            notice("More files were imported; --json lists them all.")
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


def _how_taken(file: "TakenFile") -> str:
    if file.taken_as != "document":
        return f"{file.name}: taken as {_TAKEN_AS[file.taken_as]}."
    return (
        f"{file.name}: taken as a document ({file.format}), in project {file.project}, of type "
        f"{file.doc_type}. {str(file.outcome).capitalize()}: {counted(file.chunks, 'chunk')}, "
        f"{file.new_chunks:,} new."
    )


@click.command()
@click.argument("query")
@click.option("--limit", default=10, show_default=True)
@scoping_options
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
    """Search your messages and documents, on this machine alone."""
    from coatcheck.retrieval import matches

    result = matches.search(
        invocation.services.finder,
        invocation.caller,
        query,
        limit,
        since,
        until,
        invocation.scoping(),
    )
    notices(result.warnings)
    if as_json:
        print_json(result.matches)
    elif result.matches:
        print_matches(result.matches)
    else:
        notice(f"No {'document' if invocation.scoping().is_narrowed else 'message'} matches.")


@click.command()
@click.argument("message_id", metavar="ID")
@owner_option
@click.pass_obj
def delete(invocation: Invocation, message_id: str) -> None:
    """Delete a message from the store, the indexes and the ledger."""
    from coatcheck.ingest.inbox import delete_message

    delete_message(invocation.services.ledgers, invocation.caller, message_id)
    say("Deleted.")


@click.command()
@owner_option
@click.pass_obj
def reindex(invocation: Invocation) -> None:
    """Rebuild the ledger and fill in missing vectors. Corrections stay."""
    from coatcheck.ingest import imports

    with progress_bar() as progress:
        count = imports.reindex(invocation.services.intake(), invocation.caller, progress)
    say(f"{count:,} messages read again.")


def print_matches(matches: Sequence["Match | ChunkMatch"]) -> None:
    """Numbered as they were given, with a table for messages and one for chunks."""
    from coatcheck.retrieval.matches import Match

    numbered = list(enumerate(matches, start=1))
    if messages := [(number, m) for number, m in numbered if isinstance(m, Match)]:
        _print_messages(messages)
    if chunks := [(number, m) for number, m in numbered if not isinstance(m, Match)]:
        _print_chunks(chunks)


def _print_chunks(chunks: Sequence[tuple[int, "ChunkMatch"]]) -> None:
    rows = ((number, c.id, c.source, c.section, c.page, _shortened(c.text)) for number, c in chunks)
    print_table((">#", "Id", "Document", "Section", "Page", "Text"), rows)


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_SHOWN_CHUNK else f"{line[:_LONGEST_SHOWN_CHUNK]}…"


def _print_messages(messages: Sequence[tuple[int, "Match"]]) -> None:
    rows = (
        (
            number,
            m.id,
            m.received_at and f"{m.received_at:%Y-%m-%d}",
            m.sender,
            " ".join(m.text.split()),
        )
        for number, m in messages
    )
    print_table((">#", "Id", "Received", "Sender", "Message"), rows)
