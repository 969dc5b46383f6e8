"""Payments that come round: subscriptions, rent, instalments and salary."""

import calendar
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_low
from typing import Any, Final, Literal, NamedTuple

from coatcheck.ledger.book import Book
from coatcheck.ledger.reading.facts import as_decimal
from coatcheck.ledger.table import EntryFilter
from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY

Every = Literal["week", "fortnight", "month", "quarter", "year"]
RecurringKind = Literal["subscription", "rent", "instalment", "salary", "bill", "other"]

# The usual number of days between two, and by how many one may be early or late.
INTERVALS: Final[dict[Every, tuple[float, int]]] = {
    "week": (7, 1),
    "fortnight": (14, 3),
    "month": (30.4, 6),
    "quarter": (91.3, 8),
    "year": (365.2, 12),
}
_MONTHS: Final = {"month": 1, "quarter": 3, "year": 12}
_KINDS: Final[dict[str, RecurringKind]] = {
    "rent": "rent",
    "loans": "instalment",
    "salary": "salary",
    **dict.fromkeys(("bills", "airtime", "insurance"), "bill"),
    **dict.fromkeys(("transfers", "investments", "interest", "fees", "cash"), "other"),
}
# Their amounts may vary, and two of them are enough.
_EXPECTED: Final = ("rent", "loans", "salary", "bills", "insurance")
_HABITS: Final = ("food", "groceries", "fuel", "transport", "cash")
_LOOK_BACK: Final = timedelta(days=3 * 366)
_LEAST_REGULAR_SHARE: Final = 0.75


@dataclass(frozen=True, slots=True)
class Recurring:
    """Money is a decimal string."""

    party: str | None
    amount: str
    """Of the last payment."""
    currency: str | None
    every: Every
    next: date
    kind: RecurringKind
    direction: Literal["out", "in"]
    category: str
    last: date
    payments: int
    previous_amount: str | None
    """If the price has changed. One that varies from time to time has no price."""
    changed_on: date | None
    varies: bool
    active: bool
    """False if the ledger goes on well past a payment that did not come."""


class _Paid(NamedTuple):
    day: date
    amount: int
    category: str


def recurring_of(book: Book) -> list[Recurring]:
    """The next one first."""
    _, newest = book.table.span()
    if newest is None:
        return []
    groups: dict[tuple[Any, ...], list[_Paid]] = defaultdict(list)
    which = EntryFilter(flows=["out", "in"], since=newest - _LOOK_BACK)
    columns = ("party_id", "flow", "currency", "day", "amount", "category")
    for party, flow, currency, day, amount, category in book.table.values(which, columns):
        if party is not None or category not in _HABITS:
            # With no name, only what it is for tells one payee from another.
            key = party, flow, currency, category if party is None else None
            groups[key].append(_Paid(date.fromordinal(day), amount, category))
    names = book.names("party").by_id
    found = [
        _described(names.get(party), flow, currency, series, every, newest)
        for (party, flow, currency, _), paid in groups.items()
        for series, every in _series_in(paid, is_named=party is not None)
    ]
    return sorted(found, key=lambda each: (not each.active, each.next))


def _series_in(paid: list[_Paid], *, is_named: bool) -> Iterator[tuple[list[_Paid], Every]]:
    """All of a party's payments; or else those of one price, among its other charges."""
    is_expected = paid[-1].category in _EXPECTED
    changes = sum(a.amount != b.amount for a, b in pairwise(paid))
    has_price = changes <= max((len(paid) - 1) // 3, len(paid) > 2)
    if (is_expected or (has_price and is_named)) and (every := _interval(paid, is_expected)):
        yield paid, every
        return
    by_amount: dict[int, list[_Paid]] = defaultdict(list)
    for payment in paid:
        by_amount[payment.amount].append(payment)
    for series in by_amount.values():
        # Among many payments to one shop, some are bound to be equal and evenly apart.
        least = 4 if series[0].category in _HABITS or len(paid) > 4 * len(series) else 3
        if len(series) >= least and (every := _interval(series, is_expected)):
            yield series, every


def _interval(paid: Sequence[_Paid], is_expected: bool) -> Every | None:
    gaps = [(later.day - earlier.day).days for earlier, later in pairwise(paid)]
    if not gaps:
        return None
    for every, (days, slack) in INTERVALS.items():
        if abs(median_low(gaps) - days) > slack:
            continue
        regular = sum(abs(gap - days * max(round(gap / days), 1)) <= slack for gap in gaps)
        is_to_the_day = every in _MONTHS and abs(paid[0].day.day - paid[1].day.day) <= 1
        is_habit = paid[-1].category in (*_HABITS, "shopping", "transfers")
        least = 1 if is_expected or (is_to_the_day and not is_habit) else 2
        least = least if every in _MONTHS else 3 - is_expected
        return every if regular >= max(least, _LEAST_REGULAR_SHARE * len(gaps)) else None
    return None


def _described(
    party: str | None,
    flow: Literal["out", "in"],
    currency: str,
    paid: list[_Paid],
    every: Every,
    newest: date,
) -> Recurring:
    last, due = paid[-1], _next(paid, every)
    changes = [(a, b) for a, b in pairwise(paid) if a.amount != b.amount]
    varies = len(changes) > max((len(paid) - 1) // 3, 1)
    change = changes[-1] if changes and not varies else None
    usual: RecurringKind = "subscription" if flow == "out" and party else "other"
    return Recurring(
        party=party,
        amount=as_decimal(last.amount, currency),
        currency=None if currency == UNKNOWN_CURRENCY else currency,
        every=every,
        next=due,
        kind=_KINDS.get(last.category, usual),
        direction=flow,
        category=last.category,
        last=last.day,
        payments=len(paid),
        previous_amount=as_decimal(change[0].amount, currency) if change else None,
        changed_on=change[1].day if change else None,
        varies=varies,
        active=(newest - due).days <= INTERVALS[every][1] + 4,
    )


def _next(paid: Sequence[_Paid], every: Every) -> date:
    """On its usual day of the month, although the last one came early or late."""
    last = paid[-1].day
    if every not in _MONTHS:
        return last + timedelta(days=INTERVALS[every][0])
    roughly = last + timedelta(days=round(INTERVALS[every][0]))
    # The last day of any month stands for that of every month.
    usual = median_low(31 if (p.day + timedelta(1)).day == 1 else p.day.day for p in paid[-5:])
    months = (divmod(roughly.year * 12 + roughly.month - 1 + shift, 12) for shift in (-1, 0, 1))
    days = (date(y, m + 1, min(usual, calendar.monthrange(y, m + 1)[1])) for y, m in months)
    return min(days, key=lambda day: abs(day - roughly))
