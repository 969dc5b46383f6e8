"""search, delete and reindex."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

import click

from coatcheck.cli.invocation import (
    Invocation,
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

if TYPE_CHECKING:
    from coatcheck.retrieval.documents.catalogue import ChunkMatch
    from coatcheck.retrieval.matches import Match

_LONGEST_SHOWN_CHUNK = 240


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
