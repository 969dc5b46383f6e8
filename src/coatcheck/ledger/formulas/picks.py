"""The functions that pick entries out: largest, latest, list, balance and gaps."""

from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import get_args

from coatcheck.ledger.accounts import Account, Spelling, Standing
from coatcheck.ledger.entry import Entry, decode_entries
from coatcheck.ledger.entry_filter import EntryFilter
from coatcheck.ledger.formulas.query import Query, gap_in_words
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
        return query.lookup(
            " and ".join(_field(query, entry, wanted) for entry in picked), among, ids=ids
        )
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
        (account, standing)
        for account in query.book.accounts_in(which)
        if which.currency in (None, account.currency)
        and (standing := account.standing(which.until))
    ]
    if which.account_ids is None:
        held = [
            (a, s) for a, s in held if a.balance_kind == "held" and (which.until or not a.is_closed)
        ]
    held.sort(key=lambda pair: pair[1].as_of or date.min, reverse=True)
    subject = "the last balance that each account's messages gave"
    if not held:
        return query.lookup(NOTHING, 0, ids=[], subject=subject)
    today = which.until or query.book.owner.today()
    added: Counter[str | None] = Counter()
    for account, standing in held:
        is_money = account.balance_kind == "held" and (which.until or not account.is_closed)
        added[account.currency] += standing.amount if is_money else 0
        if standing.is_stale(today):
            query.warnings.append(
                f"The balance of {account.name} is stale: it is from {standing.as_of}."
            )
    entries = decode_entries(query.book.rows.of_messages([standing.row_id for _, standing in held]))
    # A stated balance is the bank's own figure, so only what came after it could change it.
    query.which = replace(which, since=held[-1][1].as_of)
    return query.lookup(
        amount_of([as_quantity(units, currency) for currency, units in added.items()]),
        len(held),
        ids=[entry.id for entry in entries.values()],
        wording="; ".join(_balance_phrase(*pair) for pair in held),
        subject=subject,
    )


def gaps(query: Query, arguments: Arguments) -> Lookup:
    found = query.book.omissions(query.read(arguments).which).gaps
    lines = [f"- {gap_in_words(*pair)}" for pair in found[:MOST_LINES]]
    subject = "the moves of a balance that no entry explains"
    return query.lookup("\n".join(lines) or NOTHING, len(found), ids=[], subject=subject)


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


def _field(query: Query, entry: Entry, name: str) -> str:
    if name == "account":
        accounts = query.book.accounts.all
        return next(
            a.name for a in accounts if Spelling.parse(entry.spelling or "") in a.spellings.values()
        )
    return str(getattr(entry, "day" if name == "date" else name) or "unknown")


def _balance_phrase(account: Account, standing: Standing) -> str:
    amount = -standing.amount if account.balance_kind == "owed" else standing.amount
    kind = {"held": "", "available": " of its limit left", "owed": " owed"}[account.balance_kind]
    when = f"on {standing.as_of}" if standing.as_of else "no date"
    closed = ", closed since" if account.is_closed else ""
    return f"{show(as_quantity(amount, account.currency))}{kind} ({account.name}, {when}{closed})"
