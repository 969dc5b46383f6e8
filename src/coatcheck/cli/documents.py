"""sources and citations: looking after the knowledge base."""

from pathlib import Path

import click

from coatcheck.cli.invocation import (
    Invocation,
    json_option,
    notice,
    owner_option,
    print_json,
    print_table,
    say,
    scoping_options,
)
from coatcheck.cli.messages import print_matches
from coatcheck.plurals import counted

_retired_option = click.option("--all", "with_retired", is_flag=True, help="Retired versions too.")


@click.group()
def sources() -> None:
    """List, delete, export and look up documents."""


@sources.command("list")
@scoping_options
@_retired_option
@owner_option
@json_option
@click.pass_obj
def list_(invocation: Invocation, with_retired: bool, as_json: bool) -> None:
    """List the documents in the knowledge base."""
    from coatcheck.retrieval.documents.catalogue import list_sources

    found = list_sources(
        invocation.services.store, invocation.caller, invocation.scoping(with_retired)
    )
    if as_json:
        print_json(found)
    elif found:
        print_table(
            ("Id", "Name", "Project", "Type", "Audience", "Version", "Status", ">Chunks"),
            (
                (s.id, s.name, s.project, s.doc_type, s.audience, s.version, s.status, s.chunks)
                for s in found
            ),
        )
    else:
        notice("There are no such documents. `coatcheck import` adds them.")


@sources.command()
@click.argument("source_id", metavar="ID")
@owner_option
@click.pass_obj
def delete(invocation: Invocation, source_id: str) -> None:
    """Delete a document from the store and from every index."""
    from coatcheck.retrieval.documents.catalogue import delete_source

    delete_source(invocation.services.store, invocation.caller, source_id)
    say("Deleted.")


@sources.command()
@click.argument("folder", type=Path)
@click.option("--simple", is_flag=True, help="Only the content in each chunk's file.")
@scoping_options
@_retired_option
@owner_option
@click.pass_obj
def export(invocation: Invocation, folder: Path, simple: bool, with_retired: bool) -> None:
    """Write documents, unmasked, to a new rag_content folder."""
    from coatcheck.retrieval.documents.catalogue import export_folder

    scoping = invocation.scoping(with_retired)
    count = export_folder(
        invocation.services.store, invocation.caller, folder, scoping, is_full=not simple
    )
    say(f"{counted(count, 'chunk')} written to {folder}, in plain text.")


@sources.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@json_option
def check(folder: Path, as_json: bool) -> None:
    """Name each disagreement between a rag_content folder's manifest and its files."""
    from coatcheck.retrieval.documents.catalogue import check_folder

    found = check_folder(folder)
    if as_json:
        print_json(found)
    else:
        say("\n".join(f"{each.place}: {each.problem}" for each in found) or "All agrees.")
    if found:
        raise SystemExit(1)


@sources.command()
@click.argument("row", metavar="TABLE.ID")
@scoping_options
@owner_option
@json_option
@click.pass_obj
def chunks(invocation: Invocation, row: str, as_json: bool) -> None:
    """Show the chunks that are linked to a database row, such as customers.101."""
    from coatcheck.retrieval.documents.catalogue import chunks_about

    found = chunks_about(invocation.services.store, invocation.caller, row, invocation.scoping())
    if as_json:
        print_json(found)
    elif found:
        print_matches(found)
    else:
        notice("No chunk is linked to that row.")


@sources.command()
@click.argument("chunk")
@scoping_options
@owner_option
@json_option
@click.pass_obj
def rows(invocation: Invocation, chunk: str, as_json: bool) -> None:
    """Show the database rows of a chunk, such as sales_report/chunk_002."""
    from coatcheck.retrieval.documents.catalogue import rows_of

    found = rows_of(invocation.services.store, invocation.caller, chunk, invocation.scoping())
    if as_json:
        print_json(found)
    elif found:
        say("\n".join(found))
    else:
        notice("That chunk is linked to no row.")


@click.command()
@click.argument("audit_id")
@owner_option
@click.pass_obj
def citations(invocation: Invocation, audit_id: str) -> None:
    """Print the chunks that an answer used, as CSL JSON."""
    from coatcheck.retrieval.documents.catalogue import references

    print_json(references(invocation.services.store, invocation.caller, audit_id))
