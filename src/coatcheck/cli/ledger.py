"""The commands of the ledger, and of the preferences that shape it."""

import sys
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text

from coatcheck.cli.accounts import HOW_TO_SETTLE, account, accounts, check, grouped
from coatcheck.cli.bills import bills, recurring
from coatcheck.cli.invocation import (
    DAY,
    Command,
    Invocation,
    date_order_option,
    json_option,
    notice,
    notices,
    owner_option,
    period_options,
    print_json,
    print_table,
    say,
    write_exactly,
)
from coatcheck.cli.messages import reindex

if TYPE_CHECKING:
    from coatcheck.ledger.book import By
    from coatcheck.ledger.listing import LedgerEntry, Summary

_BAR_WIDTH = 28
_USUAL_ROWS = 50


@click.group()
def ledger() -> None:
    """List, total and correct your payments."""


ledger.add_command(reindex, "rebuild")
for command in (accounts, account, check, bills, recurring):
    ledger.add_command(command)


def _amount(context: click.Context, option: click.Parameter, value: str | None) -> Decimal | None:
    try:
        return None if value is None else Decimal(value)
    except InvalidOperation:
        raise click.BadParameter("write it with a point and no commas, as 1250.50.") from None


def filter_options(command: Command) -> Command:
    for name in ("under", "over", "max", "min"):
        command = click.option(f"--{name}", metavar="AMOUNT", callback=_amount)(command)
    for name in (
        "weekday",
        "except-category",
        "except-party",
        "account-kind",
        "currency",
        "category",
        "account",
        "bank",
        "party",
    ):
        command = click.option(f"--{name}")(command)
    direction = click.option("--direction", type=click.Choice(["out", "in", "own", "refund"]))
    return direction(period_options(owner_option(command)))


@ledger.command("list")
@filter_options
@click.option(
    "--limit", type=click.IntRange(1, 10**9), help=f"[default: {_USUAL_ROWS}; all with --json]"
)
@json_option
@click.pass_obj
def list_(invocation: Invocation, /, limit: int | None, as_json: bool, **filters: Any) -> None:
    """List entries, the newest first."""
    from coatcheck.ledger.listing import Filters, list_entries

    limit = limit or (None if as_json else _USUAL_ROWS)
    page = list_entries(invocation.services.ledgers, invocation.caller, Filters(**filters), limit)
    if as_json:
        print_json(page.entries)
    else:
        _print_entries(page.entries)
    if len(page.entries) < page.total:
        notice(f"These are {len(page.entries):,} of {page.total:,} entries; --limit shows more.")
    notices(page.warnings)


@ledger.command()
@click.option(
    "--by",
    type=click.Choice("category party bank account day week weekday month year".split()),
    default="category",
    show_default=True,
)
@filter_options
@json_option
@click.pass_obj
def summary(invocation: Invocation, /, by: "By", as_json: bool, **filters: Any) -> None:
    """Total your spending, or with --direction your income."""
    from coatcheck.ledger.listing import Filters, summarise

    result = summarise(invocation.services.ledgers, invocation.caller, Filters(**filters), by)
    if as_json:
        print_json(result)
    else:
        print_summary(result)
    notices(result.warnings)


@ledger.command()
@filter_options
@click.pass_obj
def export(invocation: Invocation, /, **filters: Any) -> None:
    """Write entries as CSV that is safe to open in a spreadsheet."""
    from coatcheck.ledger.listing import Filters, as_csv, export_entries

    page = export_entries(invocation.services.ledgers, invocation.caller, Filters(**filters))
    write_exactly(as_csv(page.entries))
    notices(page.warnings)


@ledger.command()
@owner_option
@json_option
@click.pass_obj
def unread(invocation: Invocation, as_json: bool) -> None:
    """List the messages that hold money and could not be read, with the reason."""
    from coatcheck.ledger.listing import list_unread

    messages = list_unread(invocation.services.ledgers, invocation.caller)
    if as_json:
        print_json(messages)
    elif messages:
        print_table(
            ("Id", "Date", "Sender", "Message", "Reason"),
            ((m.id, m.date, m.sender, m.text, m.reason) for m in messages),
        )
        notice(HOW_TO_SETTLE)
    else:
        say("Every message that holds money was read.")


@ledger.command()
@click.argument("message_id", metavar="ID")
@click.option("--direction", type=click.Choice(["out", "in", "own"]))
@click.option("--amount", callback=_amount)
@click.option("--currency")
@click.option("--party")
@click.option("--category")
@click.option("--date", "day", type=DAY)
@click.option("--refund/--no-refund", "is_refund", default=None)
@click.option("--exclude/--include", "excluded", default=None, help="It was no payment.")
@click.option("--separate/--no-separate", default=None, help="It is no duplicate of another.")
@click.option("--whole-wording", is_flag=True, help="Likewise for every message like it.")
@click.option("--undo", is_flag=True, help="Drop this message's corrections.")
@owner_option
@click.pass_obj
def correct(
    invocation: Invocation, /, message_id: str, undo: bool, whole_wording: bool, **fields: Any
) -> None:
    """Correct an entry, or enter a message that was not read."""
    from coatcheck.ledger.listing import correct_entry
    from coatcheck.ledger.records import Correction

    change = None if undo else Correction(**fields)
    services, caller = invocation.services, invocation.caller
    if entry := correct_entry(
        services.ledgers, caller, message_id, change, whole_wording=whole_wording
    ):
        _print_entries([entry])
    else:
        say("That message now gives no entry of its own.")
    if whole_wording and not undo:
        notice("Every message of this wording is read so, later ones too. --undo takes that back.")


@ledger.command()
@owner_option
@json_option
@click.pass_obj
def corrections(invocation: Invocation, as_json: bool) -> None:
    """List the messages that you have corrected or excluded."""
    from dataclasses import asdict

    from coatcheck.ledger.syncing import list_corrections

    found = list_corrections(invocation.services.store, invocation.caller)
    if as_json:
        print_json(found)
    elif found:
        changes = ({k: v for k, v in asdict(c.correction).items() if v is not None} for c in found)
        rows = (
            (c.id, c.message.text, _worded(said)) for c, said in zip(found, changes, strict=True)
        )
        print_table(("Id", "Message", "Correction"), rows)
        notice("`coatcheck ledger correct ID --undo` drops one.")
    else:
        say("Nothing is corrected.")


@ledger.command()
@click.argument("party")
@click.argument("into", required=False)
@owner_option
@click.pass_obj
def merge(invocation: Invocation, party: str, into: str | None) -> None:
    """Count PARTY as INTO, now and in later imports. Without INTO, part them again."""
    from coatcheck.ingest.preferences import merge_party

    merge_party(invocation.services.ledgers, invocation.caller, party, into)
    say("Merged." if into else "Parted.")


@ledger.command()
@click.argument("words")
@click.argument("name", metavar="[CATEGORY]", required=False)
@owner_option
@click.pass_obj
def category(invocation: Invocation, words: str, name: str | None) -> None:
    """Give parties whose name holds WORDS a category, also a new one. With none, drop the rule."""
    from coatcheck.ingest.preferences import set_category_rule

    set_category_rule(invocation.services.ledgers, invocation.caller, words, name)
    say("Rule set." if name else "Rule dropped.")


def print_summary(result: "Summary") -> None:
    block = "█" if "utf" in (sys.stdout.encoding or "").lower() else "#"
    for total in result.totals:
        lines = [line for line in result.lines if line.currency == total.currency]
        largest = max(Decimal(line.amount) for line in lines)
        bars = [
            round(_BAR_WIDTH * Decimal(line.amount) / largest) if largest > 0 else 0
            for line in lines
        ]
        rows = [
            (line.name, grouped(line.amount), line.entries, Text(block * bar, "cyan"))
            for line, bar in zip([*lines, total], [*bars, 0], strict=True)
        ]
        print_table((result.by.title(), f">{total.currency}", ">Entries", ""), rows)
        say()
    if not result.totals:
        say("No entry matches.")
    elif result.direction == "out":
        say("Spending is net of refunds, and leaves out fees, own transfers and card bills.")
    if result.assurance:
        say(result.assurance)


def _print_entries(entries: "list[LedgerEntry]") -> None:
    rows = (
        (
            e.id,
            e.date,
            "refund" if e.is_refund else e.direction,
            e.amount,
            e.currency,
            e.party,
            e.category,
            e.account,
            "yes" if e.verified else "",
        )
        for e in entries
    )
    print_table(
        ("Id", "Date", "Direction", ">Amount", "", "Party", "Category", "Account", "Verified"), rows
    )


@click.command()
@click.option("--timezone", metavar="ZONE", help="Where days are counted, such as Asia/Karachi.")
@click.option(
    "--currency",
    "currencies",
    metavar="CODE",
    multiple=True,
    help="What Rs, $ or kr means, such as PKR. May be repeated.",
)
@date_order_option
@click.option(
    "--share-chat/--no-share-chat", default=None, help="Let masked personal chat be sent."
)
@click.option(
    "--share-otp/--no-share-otp", default=None, help="Let masked one-time-code messages be sent."
)
@owner_option
@json_option
@click.pass_obj
def preferences(
    invocation: Invocation, /, currencies: tuple[str, ...], as_json: bool, **given: Any
) -> None:
    """Show or change an owner's time zone, currencies and sharing."""
    from dataclasses import asdict

    from coatcheck.ingest.preferences import PreferenceChange, change_preferences

    change = PreferenceChange(currencies=tuple(map(str.upper, currencies)) or None, **given)
    chosen = change_preferences(invocation.services.intake(), invocation.caller, change)
    if as_json:
        print_json(chosen)
    else:
        print_table(("Preference", "Value"), ((n, _worded(v)) for n, v in asdict(chosen).items()))


def _worded(value: object) -> object:
    if isinstance(value, dict):
        return "\n".join(f"{name} → {target}" for name, target in value.items())
    return ", ".join(value) if isinstance(value, tuple) else value
