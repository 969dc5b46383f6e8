"""ledger bills and ledger recurring."""

from typing import TYPE_CHECKING

import click

from coatcheck.cli.accounts import grouped
from coatcheck.cli.invocation import (
    Invocation,
    json_option,
    owner_option,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from coatcheck.ledger.bills import LedgerBill
    from coatcheck.ledger.recurring import Recurring


@click.command()
@owner_option
@json_option
@click.pass_obj
def bills(invocation: Invocation, as_json: bool) -> None:
    """List the bills that your messages announced, and whether each is paid."""
    from coatcheck.ledger.standing import list_bills

    found = list_bills(invocation.services.ledgers, invocation.caller)
    if as_json:
        print_json(found)
    elif found:
        rows = ((b.due, b.party, b.card, grouped(b.amount), b.currency, _state(b)) for b in found)
        print_table(("Due", "Party", "Card", ">Amount", "", "Paid"), rows)
    else:
        say("No message announces a bill.")


def _state(bill: "LedgerBill") -> str:
    if bill.paid:
        return str(bill.paid_on or "yes")
    return f"only {grouped(bill.part_paid)}" if bill.part_paid else "no payment seen"


@click.command()
@click.option("--all", "with_ended", is_flag=True, help="Those that have stopped too.")
@owner_option
@json_option
@click.pass_obj
def recurring(invocation: Invocation, with_ended: bool, as_json: bool) -> None:
    """List subscriptions, rent, instalments and salary, with the next date of each."""
    from coatcheck.ledger.standing import list_recurring

    found = list_recurring(invocation.services.ledgers, invocation.caller, with_ended=with_ended)
    if as_json:
        print_json(found)
    elif found:
        rows = (
            (
                r.party,
                r.kind,
                grouped(r.amount),
                r.currency,
                r.every,
                r.next if r.active else "stopped",
                _change(r),
            )
            for r in found
        )
        print_table(("Party", "Kind", ">Amount", "", "Every", "Next", "Price"), rows)
    else:
        say("No payment comes round regularly.")


def _change(each: "Recurring") -> str:
    if each.previous_amount:
        return f"{grouped(each.previous_amount)} before {each.changed_on}"
    return "varies" if each.varies else ""
