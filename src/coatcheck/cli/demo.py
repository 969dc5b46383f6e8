"""The command that runs the whole job on invented messages."""

from typing import TYPE_CHECKING

import click
from rich.text import Text

from coatcheck.cli.accounts import print_standing
from coatcheck.cli.ask import ask_now
from coatcheck.cli.invocation import Invocation
from coatcheck.cli.ledger import print_summary
from coatcheck.cli.terminal import console, notice, print_table, say, with_placeholders
from coatcheck.errors import SettingsError

if TYPE_CHECKING:
    from coatcheck.admin.demo import Demo
    from coatcheck.gateway.ask.question import Answer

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
