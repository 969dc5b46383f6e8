"""The functions that pick entries out: largest, latest, list and balance."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from typing import get_args

from coatcheck.ledger.entry import Entry
from coatcheck.ledger.entry_filter import EntryFilter
from coatcheck.ledger.formulas.query import Query
from coatcheck.ledger.formulas.sums import MOST_LINES, NOTHING
from coatcheck.ledger.table import Order
from coatcheck.ledger.totals import tally
from coatcheck.ledger.units import as_quantity, to_units
from coatcheck.prompts.formulas.arguments import Arguments
from coatcheck.prompts.formulas.display import show
from coatcheck.prompts.formulas.lookups import Lookup
from coatcheck.prompts.formulas.quantities import Quantity, amount_of
from coatcheck.prompts.formulas.syntax import FormulaError

_USUAL_LINES = 10
_FIELDS = ("amount", "party", "date", "category", "bank", "account", "reference")
_LINKS = {"out": "to", "in": "from", "refund": "refunded by", "own": "moved to"}


def pick(order: Order, query: Query, arguments: Arguments) -> Lookup:
    """The first entry in this order: an amount in arithmetic, and a phrase on its own."""
    wanted = arguments.choice("show", _FIELDS)
    query.read(arguments)
    picked, among = _first(query, order, 1), query.book.table.count(query.which)
    ids = [entry.id for entry in picked]
    if not picked:
        return query.lookup(NOTHING, 0)
    if wanted and wanted != "amount":
        return query.lookup(" and ".join(_field(entry, wanted) for entry in picked), among, ids=ids)
    amount = amount_of([_money(entry.amount, entry.currency) for entry in picked])
    wording = None if wanted else " and ".join(map(_phrase, picked))
    return query.lookup(amount, among, ids=ids, wording=wording)


def listing(query: Query, arguments: Arguments) -> Lookup:
    order: Order = arguments.choice("order", get_args(Order)) or "latest"
    asked = arguments.whole_number("limit", MOST_LINES)
    query.read(arguments)
    picked, among = _first(query, order, asked or _USUAL_LINES), query.book.table.count(query.which)
    lines = [f"- {_phrase(entry)}" for entry in picked]
    if among > len(picked) and not asked:
        lines.append(f"- and {among - len(picked):,} more")
    return query.lookup("\n".join(lines) or NOTHING, among, ids=[entry.id for entry in picked])


def balance(query: Query, arguments: Arguments) -> Lookup:
    which = query.read(arguments).which
    accounts = EntryFilter(
        None, until=which.until, bank_ids=which.bank_ids, account_ids=which.account_ids
    )
    if replace(which, statuses=None, currency=None) != accounts:
        raise FormulaError("balance takes only bank, account, currency and until")
    held = [
        (entry, entry.balance)
        for entry in query.book.balances(accounts)
        if entry.balance and which.currency in (None, entry.balance.currency)
    ]
    subject = "the last balance that each account's messages gave"
    if not held:
        return query.lookup(NOTHING, 0, ids=[], subject=subject)
    added: Counter[str | None] = Counter()
    for _, amount in held:
        added[amount.currency] += to_units(amount.amount)
    phrases = [f"{show(_money(b.amount, b.currency))} ({_where_and_when(e)})" for e, b in held]
    return query.lookup(
        amount_of([as_quantity(units, currency) for currency, units in added.items()]),
        len(held),
        ids=[entry.id for entry, _ in held],
        wording="; ".join(phrases),
        subject=subject,
    )


def _first(query: Query, order: Order, limit: int) -> list[Entry]:
    """Sizes in different currencies cannot be compared, so each has its own largest."""
    if order in ("latest", "earliest"):
        return query.book.entries(query.which, order, limit)
    return [
        entry
        for currency in tally(query.book, query.which).currencies
        for entry in query.book.entries(replace(query.which, currency=currency), order, limit)
    ]


def _money(amount: Decimal | None, currency: str | None) -> Quantity:
    return as_quantity(to_units(amount or Decimal(0)), currency)


def _phrase(entry: Entry) -> str:
    party = f" {_LINKS[entry.flow or 'out']} {entry.party}" if entry.party else ""
    day = f" on {entry.day}" if entry.day else " (no date)"
    return f"{show(_money(entry.amount, entry.currency))}{party}{day}"


def _field(entry: Entry, name: str) -> str:
    return str(getattr(entry, "day" if name == "date" else name) or "unknown")


def _where_and_when(entry: Entry) -> str:
    account = " ".join(filter(None, (entry.bank, entry.account and f"…{entry.account}")))
    return ", ".join(filter(None, (account, f"on {entry.day}" if entry.day else "no date")))
