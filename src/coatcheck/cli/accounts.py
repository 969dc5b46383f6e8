"""The ledger's commands for accounts, gaps and doubts."""

from decimal import Decimal
from typing import TYPE_CHECKING

import click

from coatcheck.cli.invocation import (
    Invocation,
    json_option,
    notice,
    owner_option,
    print_json,
    print_table,
    say,
)
from coatcheck.plurals import counted

if TYPE_CHECKING:
    from coatcheck.admin.services import Services
    from coatcheck.ledger.standing import LedgerAccount
    from coatcheck.owners.owner import Caller

_MOST_SHOWN_ACCOUNTS = 12
HOW_TO_SETTLE = (
    "Settle one with `ledger correct ID --direction out` or --exclude. With --whole-wording, that "
    "settles every message like it."
)


@click.command()
@owner_option
@json_option
@click.pass_obj
def check(invocation: Invocation, as_json: bool) -> None:
    """Check the entries against the banks' own balances, and list the gaps and doubts."""
    from coatcheck.ledger.standing import check_ledger

    result = check_ledger(invocation.services.ledgers, invocation.caller)
    if as_json:
        print_json(result)
        return
    entries = counted(result.entries, "entry")
    say(f"The banks' own balances confirm {result.verified:,} of {entries}.")
    if result.gaps:
        say(f"\n{counted(len(result.gaps), 'gap')}, where a balance moved and no entry says why:\n")
        rows = ((g.account, g.since, g.until, grouped(g.amount), g.currency) for g in result.gaps)
        print_table(("Account", "From", "To", ">Amount", ""), rows)
        say("\nImporting a statement of those days fills a gap.")
    if result.doubts:
        say(f"\n{counted(len(result.doubts), 'wording')} that could not be read:\n")
        examples = (
            (d.count, d.example.id, d.example.text, d.example.reason) for d in result.doubts
        )
        print_table((">Messages", "Id", "Example", "Reason"), examples)
        notice(HOW_TO_SETTLE)
    if not (result.gaps or result.doubts):
        say("There are no gaps and no doubts.")
    if named := ", ".join(f"{name} {count:,}" for name, count in result.non_payments.items()):
        say(f"\nMessages that hold money and move none: {named}.")


@click.command()
@owner_option
@json_option
@click.pass_obj
def accounts(invocation: Invocation, as_json: bool) -> None:
    """List your accounts, each with its last balance."""
    from coatcheck.ledger.standing import list_accounts

    found = list_accounts(invocation.services.ledgers, invocation.caller)
    if as_json:
        print_json(found)
    elif found:
        print_accounts(found)
    else:
        say("There are no accounts yet. `coatcheck import` brings messages in.")


@click.command()
@click.argument("account_id", metavar="ID")
@click.option("--name", help='What to call it. "" goes back to the usual name.')
@click.option("--into", metavar="ID", help="Count it as a part of this account.")
@click.option("--part", is_flag=True, help="Undo the merges into it.")
@click.option("--close/--reopen", "closed", default=None, help="A closed one holds nothing.")
@owner_option
@click.pass_obj
def account(
    invocation: Invocation,
    account_id: str,
    name: str | None,
    into: str | None,
    part: bool,
    closed: bool | None,
) -> None:
    """Name, merge or close an account."""
    from coatcheck.ledger.standing import AccountChange, change_account

    change = AccountChange(name, closed, into or ("" if part else None))
    print_accounts(
        change_account(invocation.services.ledgers, invocation.caller, account_id, change)
    )


def print_standing(services: "Services", caller: "Caller") -> None:
    """The accounts, and how much of the ledger their balances bear out."""
    from coatcheck.ledger.standing import check_ledger, list_accounts

    found, result = list_accounts(services.ledgers, caller), check_ledger(services.ledgers, caller)
    if not (found or result.doubts):
        return
    say()
    if found:
        print_accounts(found[:_MOST_SHOWN_ACCOUNTS])
    entries = counted(result.entries, "entry")
    doubts = counted(sum(doubt.count for doubt in result.doubts), "doubt")
    say(
        f"\nThe banks' own balances confirm {result.verified:,} of {entries}. "
        f"`coatcheck ledger check` lists {counted(len(result.gaps), 'gap')} and {doubts}."
    )


def print_accounts(accounts: "list[LedgerAccount]") -> None:
    rows = (
        (a.id, a.name, a.kind, _holding(a), a.currency, _age(a), f"{a.verified:,} of {a.entries:,}")
        for a in accounts
    )
    print_table(("Id", "Account", "Kind", ">Balance", "", "As of", ">Verified"), rows)


def _holding(account: "LedgerAccount") -> str:
    sums = ((account.balance, ""), (account.owed, " owed"), (account.limit_left, " of limit"))
    return next((grouped(amount) + kind for amount, kind in sums if amount), "")


def _age(account: "LedgerAccount") -> str:
    return "closed" if account.closed else f"{account.as_of or ''}{' (stale)' * account.stale}"


def grouped(amount: str) -> str:
    return f"{Decimal(amount):,f}"
