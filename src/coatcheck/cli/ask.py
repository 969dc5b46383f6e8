"""The commands that ask a question, and that run the whole job on invented messages."""

from contextlib import aclosing
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.text import Text

from coatcheck.cli.accounts import print_standing
from coatcheck.cli.invocation import (
    Invocation,
    console,
    json_option,
    notice,
    notices,
    owner_option,
    period_options,
    print_json,
    print_table,
    say,
    scoping_options,
    session_option,
    with_placeholders,
)
from coatcheck.cli.ledger import print_summary
from coatcheck.cli.messages import print_matches
from coatcheck.errors import SettingsError
from coatcheck.plurals import counted

if TYPE_CHECKING:
    from coatcheck.admin.demo import Demo
    from coatcheck.admin.services import Services
    from coatcheck.gateway.ask.question import Answer, Question
    from coatcheck.owners.owner import Caller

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

    from coatcheck.audit.log import record_refusal
    from coatcheck.errors import CoatcheckError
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

    try:
        return anyio.run(run)
    except CoatcheckError as error:
        if error.cause and not question.dry_run:
            record_refusal(services.store, caller.attribution("ask"), error.code, error.cause)
        raise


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


_SHOWN_MESSAGES = 4


@click.command()
@click.option("--send", is_flag=True, help="Send the demo's masked prompts to your provider.")
@click.pass_obj
def demo(invocation: Invocation, send: bool) -> None:
    """Run the whole job on invented messages, in a throwaway data folder."""
    from coatcheck.admin.demo import MAIN_QUESTION, MORE_QUESTIONS, open_demo
    from coatcheck.gateway.egress.upstreams import upstream_for_asking
    from coatcheck.ledger.listing import Filters, summarise

    if send and not upstream_for_asking(invocation.settings):
        raise SettingsError("--send needs a provider. `coatcheck doctor` says how to set one.")
    notice("Importing a year of invented messages …")
    with open_demo(invocation.settings, with_provider=send) as opened:
        if not opened.services.finder.embedder:
            notice("Searching by keyword only. `coatcheck setup` fetches the embedding model.")
        answer = _ask(opened, MAIN_QUESTION)
        _heading(f"1. {opened.messages} messages are in an encrypted store. You ask a question.")
        _show_both_sides(MAIN_QUESTION, answer)
        _heading("2. What comes back")
        _show_answer(opened, answer)
        _heading("3. Totals cover every message, not only those in the prompt")
        rows = [(question, _ask(opened, question).answer) for question in MORE_QUESTIONS]
        print_table(("You ask", "What comes back"), rows, lines=True)
        _heading("4. The ledger: coatcheck ledger summary --currency INR")
        print_summary(
            summarise(opened.services.ledgers, opened.caller, Filters(currency="INR"), "category")
        )
        _heading("5. The banks' own balances check it: coatcheck ledger accounts")
        print_standing(opened.services, opened.caller)
    _heading("Now with your own messages")
    say('coatcheck import sms-backup.xml\ncoatcheck ask "How much did I spend last month?"')


def _ask(opened: "Demo", question: str) -> "Answer":
    from coatcheck.gateway.ask.question import Question

    return ask_now(opened.services, opened.caller, Question(question), echo=False)


def _heading(title: str) -> None:
    say()
    console().rule(Text(title, "bold"), align="left")


def _show_both_sides(question: str, answer: "Answer") -> None:
    lines = answer.prompt.split("\n")
    rows = [(question, with_placeholders("\n".join(lines[:2])))]
    for number, source in enumerate(answer.sources[:_SHOWN_MESSAGES]):
        masked = lines[4 + number] if number else "\n".join(lines[3:5])
        rows.append((source.text, with_placeholders(masked)))
    print_table(("What you have", "What the provider would see"), rows, lines=True)
    say(f"\nThese are the first of {len(answer.sources)} messages in the prompt.")


def _show_answer(opened: "Demo", answer: "Answer") -> None:
    from coatcheck.admin.demo import formula_example

    if answer.masked_answer:
        rows = [(with_placeholders(answer.masked_answer), answer.answer)]
        print_table(("What the model wrote", "What you read"), rows)
        return
    say(f"No model was called (--send calls yours), so the ledger answers:\n\n{answer.answer}\n")
    say("A model cannot add hidden numbers. It writes a formula, which is worked out here:\n")
    formula, result = formula_example(opened, answer)
    print_table(
        ("An example of a formula", "What you read"), [(with_placeholders(formula), result)]
    )
