"""The functions over the ledger that a formula may call."""

import calendar
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import get_args

from coatcheck.ledger.accounts import Account, Spelling, Standing
from coatcheck.ledger.book import PERIOD_NAMES, Book, By, Total, net_of_refunds, tally, tally_by
from coatcheck.ledger.formulas.obligations import bills, recurring
from coatcheck.ledger.formulas.query import FLOW_WORDS, MOST_LINES, NOTHING, Query, gap_in_words
from coatcheck.ledger.reading.facts import as_quantity, to_units
from coatcheck.ledger.records import FAILURES, UNMATCHED, Entry, decode_entries
from coatcheck.ledger.table import EntryFilter, Order
from coatcheck.owners.owner import Owner
from coatcheck.plurals import counted
from coatcheck.prompts.formulas.quantities import (
    Amount,
    Arguments,
    Coverage,
    Lookup,
    LookupFunction,
    Quantity,
    Result,
    amount_of,
    calculate,
    show,
)
from coatcheck.prompts.formulas.syntax import FormulaError
from coatcheck.retrieval.message import Message
from coatcheck.storage.store import Store

_USUAL_GROUPS = 20
_MORE_REFUNDED = (
    "Refunds exceed payments here. Their payments may be from before the period, or a refund may "
    "be counted twice: see `coatcheck ledger list --direction refund`."
)
_FEES = ("excluded", "included", "only")
_FIRST_DAYS = 7
# Of each period, the share that one day is.
_SHARE_OF: dict[str, Callable[[date], Fraction]] = {
    "day": lambda day: Fraction(1),
    "week": lambda day: Fraction(1, 7),
    "month": lambda day: Fraction(1, calendar.monthrange(day.year, day.month)[1]),
    "year": lambda day: Fraction(1, 365 + calendar.isleap(day.year)),
}


def total(query: Query, arguments: Arguments) -> Lookup:
    fees = arguments.choice("fees", _FEES) or "excluded"
    _one_flow(query.read(arguments))
    query.which = net_of_refunds(query.which)
    found = tally(query.book, query.which)
    if min(found.amounts.values(), default=0) < 0:
        query.warnings.append(_MORE_REFUNDED)
    subject = _subject(query, found, fees)
    return query.lookup(_amount(query, found, fees), found.entries, subject=subject, total=found)


def count(query: Query, arguments: Arguments) -> Lookup:
    entries = query.book.table.count(query.read(arguments).which)
    return query.lookup(Quantity(Fraction(entries)), entries)


def net(query: Query, arguments: Arguments) -> Lookup:
    """What came in less what went out. Fees count, since they are not kept either."""
    if query.read(arguments).flow:
        raise FormulaError("net takes no direction")
    query.which = replace(query.which, flows=["out", "in", "refund", UNMATCHED])
    left: Counter[str] = Counter()
    for part in (parts := query.book.table.sums(query.which)):
        left[part.currency] += (-part.amount if part.flow == "out" else part.amount) - part.fee
    sums = [as_quantity(units, currency) for currency, units in left.items()]
    subject = "income and refunds, less spending and fees"
    entries = sum(part.count for part in parts)
    return query.lookup(amount_of(sums or [as_quantity(0, None)]), entries, subject=subject)


def _per_period(query: Query, per: str) -> Lookup:
    """Over the days that the records cover, so a period with no payment counts as zero."""
    which, (first, last) = query.which, query.book.table.span()
    query.which = net_of_refunds(which)
    found = tally(query.book, query.which)
    if not (first and last and found.entries):
        return query.lookup(NOTHING, 0)
    since = max(which.since or first, first)
    until = min(which.until, query.book.owner.today()) if which.until else last
    if per == "month":  # A month that has begun counts by the share of it that has passed.
        since = since if which.since and which.since >= first else _month_start_near(since)
    days = [since + timedelta(n) for n in range((until - since).days + 1)]
    weights = (
        _SHARE_OF[per](day)
        for day in days
        if per != "day" or which.weekdays is None or day.weekday() in which.weekdays
    )
    if not (periods := sum(weights, Fraction(0))):
        return query.lookup(NOTHING, 0)
    if periods < 1:
        raise FormulaError(f"the records cover less than one {per} of that period")
    query.which = replace(query.which, since=since, until=until)
    found = tally(query.book, query.which)
    mean = calculate("/", _amount(query, found, "excluded"), Quantity(periods))
    subject = f"{_subject(query, found, 'excluded')}, over {float(periods):.1f} {per}s"
    return query.lookup(mean, found.entries, subject=subject, total=found)


def _month_start_near(day: date) -> date:
    """Records whose first payment is on the 2nd cover that month."""
    return day.replace(day=1) if day.day <= _FIRST_DAYS else day


def average(query: Query, arguments: Arguments) -> Lookup:
    per = arguments.choice("per", _SHARE_OF)
    _one_flow(query.read(arguments))
    if per:
        return _per_period(query, per)
    found = tally(query.book, query.which)
    if not found.entries:
        return query.lookup(NOTHING, 0)
    sums = ((as_quantity(found.amounts[c], c), found.counts[c]) for c in found.currencies)
    means = [replace(added, value=added.value / entries) for added, entries in sums]
    return query.lookup(amount_of(means), found.entries)


def breakdown(query: Query, arguments: Arguments) -> Lookup:
    by: By = arguments.choice("by", get_args(By)) or "category"
    order = arguments.choice("order", ("largest", "smallest", "count"))
    asked = arguments.whole_number("limit", MOST_LINES)
    limit = asked or (MOST_LINES if by in PERIOD_NAMES else _USUAL_GROUPS)
    _one_flow(query.read(arguments))
    query.which = net_of_refunds(query.which)
    groups = list(tally_by(query.book, query.which, by, by_size=bool(order)).items())
    if order == "count":
        groups.sort(key=lambda group: -group[1].counts.total())
    groups = groups[::-1] if order == "smallest" else groups
    lines = [
        f"- {name}: {show(_amount(query, group, 'excluded'))} ({group.entries})"
        for name, group in groups[:limit]
    ]
    if len(groups) > limit and not (asked and order):
        lines.append(f"- and {len(groups) - limit:,} more")
    found, other = tally(query.book, query.which), dict(groups).get("other", Total())
    if by == "category" and any(2 * size > found.amounts[c] for c, size in other.amounts.items()):
        query.warnings.append("Most of it has no category, so the categories' totals may be low.")
    elif by == "category" and "other" in dict(groups[limit:]):
        hidden = show(_amount(query, other, "excluded"))
        query.warnings.append(f"{hidden} has no category (`other`), and could belong to these.")
    subject = _subject(query, found, "excluded")
    return query.lookup("\n".join(lines) or NOTHING, found.entries, subject=subject, total=found)


def _one_flow(query: Query) -> None:
    """Without a direction, the entries must all go one way: spending plus income means nothing."""
    if query.flow:
        return
    present = {
        part.flow.replace(UNMATCHED, "refund") for part in query.book.table.sums(query.which)
    }
    if len(present - {"refund"}) > 1:
        raise FormulaError("its entries go both ways, so it needs a direction")
    query.choose_flow(next((flow for flow in FLOW_WORDS if flow in present), "out"))


def _amount(query: Query, found: Total, fees: str) -> Amount:
    def units(currency: str) -> int:
        fee = found.fees[currency]
        if fees == "only":
            return fee
        # A fee adds to what was paid, and comes off what was received.
        fee = -fee if query.flow in ("in", "refund") else fee
        return found.amounts[currency] + (fee if fees == "included" else 0)

    parts = [as_quantity(units(currency), currency) for currency in found.currencies]
    zero = parts[0] if parts else as_quantity(0, query.which.currency)
    return amount_of([part for part in parts if part.value] or [zero])


def _subject(query: Query, found: Total, fees: str) -> str:
    subject = FLOW_WORDS[query.flow or "out"]
    if fees == "only":
        return f"the fees on {subject}"
    if found.refunds:
        subject += f", net of {counted(found.refunds, 'refund')}"
    charged = [as_quantity(fee, currency) for currency, fee in found.fees.items() if fee]
    of_which = f" of {show(amount_of(charged))}" if charged else ""
    return f"{subject}, fees{of_which} {fees}"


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
    is_sum = arguments.choice("show", ("amount",))
    which = query.read(arguments).which
    accounts = EntryFilter(
        None, until=which.until, bank_ids=which.bank_ids, account_ids=which.account_ids
    )
    if replace(which, statuses=None, currency=None) != accounts:
        raise FormulaError("balance takes only bank, account, account_kind, currency and until")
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
        if later := account.moved_since(standing, which.until):
            query.warnings.append(
                f"Since its last stated balance, entries have moved {account.name} by "
                f"{show(as_quantity(later, account.currency))}."
            )
    entries = decode_entries(query.book.rows.of_messages([standing.row_id for _, standing in held]))
    # A stated balance is the bank's own figure, so only what came after it could change it.
    query.which = replace(which, since=held[-1][1].as_of)
    return query.lookup(
        amount_of([as_quantity(units, currency) for currency, units in added.items()]),
        len(held),
        ids=[entry.id for entry in entries.values()],
        wording=None if is_sum else "; ".join(_balance_phrase(*pair) for pair in held),
        subject=subject,
    )


def gaps(query: Query, arguments: Arguments) -> Lookup:
    found = query.book.omissions(query.read(arguments).which).gaps
    lines = [f"- {gap_in_words(*pair)}" for pair in found[:MOST_LINES]]
    subject = "the moves of a balance that no entry explains"
    return query.lookup("\n".join(lines) or NOTHING, len(found), ids=[], subject=subject)


def declined(query: Query, arguments: Arguments) -> Lookup:
    which = query.read(arguments).which
    failures = (replace(which, statuses=["notice"], category=kind) for kind in FAILURES)
    found = [entry for each in failures for entry in query.book.entries(each, limit=MOST_LINES)]
    # Without an account, it is as likely a coupon that has expired.
    found = sorted(
        (e for e in found if e.digits and e.amount), key=lambda e: e.day or date.min, reverse=True
    )
    lines = "\n".join(f"- {_phrase(entry)}" for entry in found)
    ids = [entry.id for entry in found]
    return query.lookup(lines or NOTHING, len(found), ids=ids, subject="payments that failed")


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


_LedgerFunction = Callable[[Query, Arguments], Lookup]

_FUNCTIONS: dict[str, _LedgerFunction] = {
    "total": total,
    "count": count,
    "net": net,
    "bills": bills,
    "recurring": recurring,
    "average": average,
    "breakdown": breakdown,
    "list": listing,
    "balance": balance,
    "gaps": gaps,
    "declined": declined,
    **{order: partial(pick, order) for order in get_args(Order)},
}


def ledger_functions(store: Store, owner: Owner) -> dict[str, LookupFunction]:
    def call(function: _LedgerFunction, given: Mapping[str, Result]) -> Lookup:
        with store.reading() as tx:
            return function(Query(Book(tx, owner)), Arguments(given))

    return {name: partial(call, function) for name, function in _FUNCTIONS.items()}


def message_functions(retrieved: Sequence[Message], owner: Owner) -> dict[str, LookupFunction]:
    """The time and the sender of a retrieved message, which cleaning kept from the model."""

    def received(message: Message) -> str | None:
        time = message.received_at
        return f"{time.astimezone(owner.zone):%Y-%m-%d %H:%M}" if time else None

    def sender(message: Message) -> str | None:
        return "you" if message.outgoing else message.contact_name or message.sender

    def call(read: Callable[[Message], str | None], given: Mapping[str, Result]) -> Lookup:
        arguments = Arguments(given)
        number = arguments.whole_number("message", len(retrieved))
        arguments.finish()
        if number is None:
            raise FormulaError("it needs the number of a retrieved message")
        message = retrieved[number - 1]
        return Lookup(read(message) or "unknown", Coverage(f"message {number}", 1, [message.id]))

    return {"received": partial(call, received), "sender": partial(call, sender)}
