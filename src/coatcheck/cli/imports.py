"""import, and imports list and undo."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coatcheck.cli.accounts import print_standing
from coatcheck.cli.invocation import (
    Invocation,
    date_order_option,
    json_option,
    notice,
    notices,
    owner_option,
    print_json,
    print_table,
    progress_bar,
    say,
    scoping_options,
)
from coatcheck.formats.rows import Choices
from coatcheck.plurals import counted

if TYPE_CHECKING:
    from coatcheck.formats.documents.model import Priority
    from coatcheck.ingest.imports import TakeAs
    from coatcheck.ingest.reports import ImportReport, StatementSummary, TakenFile

_MOST_SHOWN_PROBLEMS = 20
_MOST_SHOWN_FILES = 20
_TAKEN_AS = {"messages": "messages", "statement": "a bank statement", "contacts": "contacts"}
_VERDICTS = {
    True: "It reconciles with its balances.",
    False: "It does not reconcile with its balances.",
    None: "It states too few balances to be reconciled.",
}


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
@click.option(
    "--columns",
    metavar="ROLES",
    help="A statement's columns from the left, such as date,narration,-,amount.",
)
@click.option(
    "--positive",
    type=click.Choice(["in", "out"]),
    help="Which way an amount without a minus went: out, on most cards.",
)
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="How to read 1,234 and 1.234.")
@click.option("--minor-units/--whole-units", default=None, help="Whether amounts are in cents.")
@click.option("--currency", metavar="CODE", help="That of a statement which names none.")
@click.option(
    "--account", metavar="NAME", help="A statement's account: its last digits, or a name."
)
@click.option("--encoding", metavar="NAME", help="That of a text file, such as cp1257.")
@click.option("--restore-deleted", is_flag=True, help="Add again the messages that were deleted.")
@owner_option
@json_option
@click.pass_obj
def import_(
    invocation: Invocation,
    /,
    paths: tuple[Path, ...],
    take_as: "TakeAs | None",
    version: str | None,
    priority: "Priority | None",
    source_url: str | None,
    last_verified_at: str | None,
    restore_deleted: bool,
    as_json: bool,
    **chosen: Any,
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
            Choices.of(**chosen),
            progress,
            details=details,
            take_as=take_as,
            every_core=True,
            restore_deleted=restore_deleted,
        )
    _print_report(report, as_json)
    if report.added and not as_json:
        print_standing(services, caller)
    if report.refused_files or (report.skipped and not (report.added or report.duplicates)):
        raise SystemExit(1)


def _print_report(report: "ImportReport", as_json: bool) -> None:
    if not as_json:
        for file in report.files[:_MOST_SHOWN_FILES]:
            notices([_how_taken(file), *map(_summary, file.statements[:_MOST_SHOWN_FILES])])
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
        undoable = {file.import_id for file in report.files if file.import_id}
        if report.added and len(undoable) == 1:
            notice(f"`coatcheck imports undo {undoable.pop()}` takes it out again.")


def _how_taken(file: "TakenFile") -> str:
    if file.taken_as != "document":
        kind = _TAKEN_AS[file.taken_as] + (f" ({file.format})" if file.format else "")
        again = " It replaces the earlier reading of this file." if file.outcome else ""
        return f"{file.name}: taken as {kind}.{again}"
    return (
        f"{file.name}: taken as a document ({file.format}), in project {file.project}, of type "
        f"{file.doc_type}. {str(file.outcome).capitalize()}: {counted(file.chunks, 'chunk')}, "
        f"{file.new_chunks:,} new."
    )


def _summary(part: "StatementSummary") -> str:
    currency = f"{part.currency} " if part.currency else ""
    fees = f", {currency}{part.fees:,f} in fees" if part.fees else ""
    return (
        f"  Account {' '.join(filter(None, (part.bank, part.account)))}, {part.since} to "
        f"{part.until}: {counted(part.rows, 'row')}, {currency}{part.money_in:,f} in, "
        f"{currency}{part.money_out:,f} out{fees}. {_VERDICTS[part.reconciles]}"
    )


@click.group()
def imports() -> None:
    """List imports, and undo them."""


@imports.command("list")
@owner_option
@json_option
@click.pass_obj
def list_(invocation: Invocation, as_json: bool) -> None:
    """List what each import added, the newest first."""
    from coatcheck.ingest.history import list_imports

    found = list_imports(invocation.services.store, invocation.caller)
    if as_json:
        print_json(found)
    elif found:
        rows = (
            (
                *(each.id, f"{each.imported_at.astimezone(invocation.caller.owner.zone):%Y-%m-%d}"),
                *(each.name, each.taken_as, f"{each.added:,}"),
                "; ".join(f"{a.account}, {a.since} to {a.until}" for a in each.accounts),
            )
            for each in found
        )
        print_table(("Id", "Imported", "File", "Taken as", ">Added", "Accounts"), rows)
    else:
        notice("There are no imports. `coatcheck import` adds one.")


@imports.command()
@click.argument("import_id", metavar="ID")
@owner_option
@json_option
@click.pass_obj
def undo(invocation: Invocation, import_id: str, as_json: bool) -> None:
    """Take out what an import added. What another import has too, stays."""
    from coatcheck.ingest.history import undo_import

    undone = undo_import(invocation.services.ledgers, invocation.caller, import_id)
    if as_json:
        print_json(undone)
    elif undone.documents:
        say(f"Took out {counted(undone.documents, 'document')}.")
    else:
        say(f"Took out {counted(undone.messages, 'message')}.")
