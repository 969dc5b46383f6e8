"""The formulas' functions over bills and recurring payments."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar, get_args

from coatcheck.ledger.bills import LedgerBill, bills_of
from coatcheck.ledger.categories import category_called
from coatcheck.ledger.formulas.query import MOST_IDS, MOST_LINES, NOTHING, Query
from coatcheck.ledger.parties import NameMatch, Names, party_key
from coatcheck.ledger.reading.bills import SERVICES
from coatcheck.ledger.reading.facts import as_quantity, to_units
from coatcheck.ledger.recurring import Recurring, RecurringKind, recurring_of
from coatcheck.prompts.formulas.quantities import (
    Amount,
    Arguments,
    Coverage,
    Lookup,
    Quantity,
    amount_of,
    show,
)
from coatcheck.prompts.formulas.syntax import FormulaError

Item = TypeVar("Item", LedgerBill, Recurring)

_A_MONTH = {
    "week": Fraction(52, 12),
    "fortnight": Fraction(26, 12),
    "month": Fraction(1),
    "quarter": Fraction(1, 3),
    "year": Fraction(1, 12),
}
_ONLY_FROM_MESSAGES = (
    "Only bills that a message announced are known, and one counts as unpaid until its payment is "
    "in the ledger."
)


def bills(query: Query, arguments: Arguments) -> Lookup:
    """Their sum in arithmetic, and a line for each on its own."""
    status = arguments.choice("status", ("unpaid", "overdue", "paid", "all")) or "unpaid"
    wanted = arguments.choice("show", ("amount", "count"))
    is_card = arguments.choice("account_kind", ("card",))
    service = arguments.choice("service", SERVICES)
    since, until = arguments.day("since"), arguments.day("until")
    limit = arguments.whole_number("limit", MOST_LINES)
    today = query.book.owner.today()
    found = [
        bill
        for bill in _narrowed(bills_of(query.book), "bill", query, arguments)
        if _has_status(bill, status, today) and (bill.card is not None or not is_card)
        if service in (None, bill.service)
        if not (since or until)
        or (bill.due and (since or date.min) <= bill.due <= (until or date.max))
    ]
    found = (found[::-1] if status in ("unpaid", "overdue") else found)[:limit]
    owed = _sum(_money(b.amount, b.currency, less=b.part_paid) for b in found)
    ids = [message for bill in found for message in bill.message_ids][:MOST_IDS]
    coverage = Coverage(", ".join([f"{status} bills", *query.phrases]), len(found), ids)
    lines = _lines(_bill_in_words(bill, today) for bill in found)
    result = Quantity(Fraction(len(found))) if wanted == "count" else owed
    return Lookup(result, coverage, None if wanted else lines, [_ONLY_FROM_MESSAGES])


def recurring(query: Query, arguments: Arguments) -> Lookup:
    """What they come to in a month in arithmetic, and a line for each on its own."""
    kind = arguments.choice("kind", get_args(RecurringKind))
    status = arguments.choice("status", ("active", "ended", "changed", "all")) or "active"
    direction = arguments.choice("direction", ("out", "in"))
    wanted = arguments.choice("show", ("amount", "count"))
    is_narrowed = kind or arguments.has("party") or arguments.has("category")
    direction = direction or (None if is_narrowed else "out")
    found = [
        each
        for each in _narrowed(recurring_of(query.book), "recurring payment", query, arguments)
        if kind in (None, each.kind) and direction in (None, each.direction)
        if status == "all" or each.active == (status != "ended")
        if status != "changed" or each.previous_amount
    ]
    prices = ((_money(each.amount, each.currency), _A_MONTH[each.every]) for each in found)
    monthly = _sum(replace(price, value=price.value * times) for price, times in prices)
    subject = f"{status} recurring payments" + (f" of the kind {kind}" if kind else "")
    coverage = Coverage(", ".join([subject, *query.phrases]), len(found))
    result = Quantity(Fraction(len(found))) if wanted == "count" else monthly
    return Lookup(result, coverage, None if wanted else _lines(map(_recurring_in_words, found)))


def _narrowed(items: list[Item], noun: str, query: Query, arguments: Arguments) -> list[Item]:
    """A biller need not be a party of the ledger, since it may never have been paid."""
    party, word = arguments.text("party"), arguments.text("category")
    arguments.finish()
    if party:
        parties = {at: each.party for at, each in enumerate(items) if each.party}
        match: NameMatch = Names(parties, party_key).match(party)
        holding = {*match.found.values(), *match.near}
        if not (items := [item for item in items if item.party in holding]):
            near = ", ".join(sorted(set(parties.values()))[:MOST_LINES])
            raise FormulaError(
                f"no {noun} of that party is known",
                private_hint=f"there are {near}" if near else "",
            )
        query.phrases.append(f"party {', '.join(sorted(holding))}")
    if word:
        if not (category := category_called(word, query.book.categories)):
            raise FormulaError("there is no such category")
        query.phrases.append(f"category {category}")
        items = [item for item in items if item.category == category]
    return items


def _has_status(bill: LedgerBill, status: str, today: date) -> bool:
    if status in ("all", "paid"):
        return status == "all" or bill.paid
    is_late = bill.due is not None and bill.due < today
    return not (bill.paid or bill.superseded) and (status == "unpaid" or is_late)


def _money(amount: str, currency: str | None, less: str | None = None) -> Quantity:
    return as_quantity(to_units(Decimal(amount) - Decimal(less or 0)), currency)


def _sum(amounts: Iterable[Quantity]) -> Amount:
    sums: dict[str | None, Quantity] = {}
    for amount in amounts:
        so_far = sums.get(amount.currency)
        sums[amount.currency] = replace(
            amount, value=amount.value + (so_far.value if so_far else 0)
        )
    return amount_of(list(sums.values()) or [Quantity(Fraction(0))])


def _lines(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in list(items)[:MOST_LINES]) or NOTHING


def _bill_in_words(bill: LedgerBill, today: date) -> str:
    party = bill.party or "A bill"
    if bill.card is not None:
        party += f" card {bill.card and f'…{bill.card}'}".rstrip()
    elif bill.service or bill.category not in (None, "bills"):
        party += f" ({bill.service or bill.category})"
    parts = [show(_money(bill.amount, bill.currency))]
    if bill.minimum:
        parts[0] += f" (at least {show(_money(bill.minimum, bill.currency))})"
    parts.append(f"due {bill.due}" if bill.due else "no due date")
    if bill.paid:
        parts.append(f"paid on {bill.paid_on}" if bill.paid_on else "paid")
    elif bill.part_paid:
        parts.append(f"{show(_money(bill.part_paid, bill.currency))} paid")
    else:
        parts.append(
            "overdue"
            if bill.due and bill.due < today and not bill.superseded
            else "no payment seen"
        )
    return f"{party}: {', '.join(parts)}"


def _recurring_in_words(each: Recurring) -> str:
    price = show(_money(each.amount, each.currency))
    parts = [f"{'last ' if each.varies else ''}{price} every {each.every}"]
    if each.previous_amount:
        parts.append(
            f"{show(_money(each.previous_amount, each.currency))} before {each.changed_on}"
        )
    parts.append(f"next on {each.next}" if each.active else f"not seen since {each.last}")
    return f"{each.party or each.category} ({each.kind}): {', '.join(parts)}"
