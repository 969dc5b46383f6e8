"""The command that asks a question."""

from contextlib import aclosing
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from coatcheck.cli.invocation import (
    Invocation,
    json_option,
    owner_option,
    period_options,
    scoping_options,
    session_option,
)
from coatcheck.cli.messages import print_matches
from coatcheck.cli.terminal import console, notices, print_json, say, with_placeholders
from coatcheck.prompts.plurals import counted

if TYPE_CHECKING:
    from coatcheck.admin.services import Services
    from coatcheck.gateway.ask.question import Answer, Question
    from coatcheck.owners.caller import Caller

_MOST_SHOWN_SOURCES = 5


@click.command()
@click.argument("question")
@click.option("--dry-run", is_flag=True, help="Show the masked prompt, and send nothing.")
@click.option("--conversation", metavar="ID", help="Follow up in this conversation, or begin it.")
@click.option("--model", help="The provider's model.")
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Ask about this file or folder, without importing it.",
)
@scoping_options
@click.option("--top-k", type=int, help="How many chunks of documents to use.  [default: 3]")
@period_options
@owner_option
@session_option
@json_option
@click.pass_obj
def ask(
    invocation: Invocation,
    question: str,
    dry_run: bool,
    conversation: str | None,
    model: str | None,
    files: tuple[Path, ...],
    top_k: int | None,
    since: date | None,
    until: date | None,
    as_json: bool,
) -> None:
    """Ask about your messages or documents. Only a masked prompt leaves."""
    from coatcheck.gateway.ask.question import Question
    from coatcheck.ingest.documents import attachments_at

    invocation.flags["model"] = model
    asked = Question(
        question,
        conversation,
        dry_run,
        since,
        until,
        invocation.scoping(),
        attachments_at(files),
        top_k,
    )
    answer = ask_now(invocation.services, invocation.caller, asked, echo=not as_json)
    if as_json:
        print_json(answer)
        return
    if answer.answer is None:
        _print_unsent(answer)
    elif answer.answered_by == "model":
        _print_grounds(answer)
    notices(answer.warnings)


def ask_now(
    services: "Services", caller: "Caller", question: "Question", *, echo: bool
) -> "Answer":
    import anyio

    from coatcheck.gateway.ask.answer import ask_streaming
    from coatcheck.gateway.ask.question import Answer, Delta

    async def run() -> Answer:
        answers, has_written = [], False
        try:
            async with (
                aclosing(services.egress),
                aclosing(ask_streaming(services.gateway(), caller, question)) as events,
            ):
                async for event in events:
                    if isinstance(event, Delta) and echo:
                        say(event.text, end="")
                        has_written = True
                    elif isinstance(event, Answer):
                        answers.append(event)
        finally:
            if has_written:
                say()
        return answers[0]

    return anyio.run(run)


def _print_unsent(answer: "Answer") -> None:
    from coatcheck.prompts.layout import holds_blocks

    say("The masked prompt that a provider would get:\n")
    console().print(with_placeholders(answer.prompt), soft_wrap=True)
    if answer.sources:
        say(f"\nThe matching {'text' if holds_blocks(answer.prompt) else 'messages'}:\n")
        print_matches(answer.sources)


def _print_grounds(answer: "Answer") -> None:
    say()
    for calculation in answer.calculations:
        for coverage in calculation.covers:
            entries = counted(coverage.entries, "entry")
            say(f"Worked out here from {entries}: {coverage.description}.")
            if coverage.assurance:
                say(coverage.assurance)
    if answer.sources:
        shown = answer.sources[:_MOST_SHOWN_SOURCES]
        say(f"Sources ({len(shown)} of {len(answer.sources)} in the prompt):")
        print_matches(shown)
    say(f"Audit record {answer.audit_id}. To follow up: --conversation {answer.conversation_id}")
