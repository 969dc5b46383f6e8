"""Questions about a generated inbox, each with the reply that a model would write and the truth."""

import itertools
import random
from bisect import bisect_left, bisect_right
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from benchmarks.inbox import DAYS, TODAY, Inbox, Payment
from benchmarks.ledger_exactness import Figures, by_currency, mean

_CATEGORIES = ("food", "groceries", "health", "fuel", "entertainment")
_ACCOUNTS = ("4410", "2268", "7315", "5081", "6643", "1937")
_TOPICS = ("a declined card", "an EMI that is due", "a UPI dispute", "a card bill", "a refund")


@dataclass(frozen=True)
class Asked:
    question: str
    reply: str
    """A `?` stands for the question's first placeholder."""
    truth: Figures


def varied_questions(inbox: Inbox, count: int) -> list[Asked]:
    """No two are the same. Parties are asked about as often as they are paid."""
    chance = random.Random(1)
    found: dict[str, Asked] = {}
    for turn in itertools.count():
        period, since, until = _period(chance, turn)
        first = bisect_left(inbox.payments, since or date.min, key=lambda p: p.time.date())
        last = bisect_right(inbox.payments, until or date.max, key=lambda p: p.time.date())
        days = "".join(f', {n}="{day}"' for n, day in (("since", since), ("until", until)) if day)
        for start, call, truth in _about(inbox.payments[first:last], chance):
            question, reply = f"{start}{period}?", f"That comes to {{{{ {call}{days}) }}}} in all."
            found.setdefault(question, Asked(question, reply, truth))
        if len(found) >= count:
            break
    return list(found.values())[:count]


def _period(chance: random.Random, turn: int) -> tuple[str, date | None, date | None]:
    day = TODAY - timedelta(days=chance.randrange(30, DAYS - 30))
    month = day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])
    later = min(day + timedelta(days=chance.randrange(7, 200)), TODAY)
    return [
        ("", None, None),
        (f" in {day:%B %Y}", *month),
        (f" since {day}", day, None),
        (f" between {day.day} {day:%B %Y} and {later.day} {later:%B %Y}", day, later),
        (f" in {day.year}", date(day.year, 1, 1), date(day.year, 12, 31)),
    ][turn % 5]


def _about(payments: list[Payment], chance: random.Random) -> Iterator[tuple[str, str, Figures]]:
    """A question without its period, a formula without its end, and the truth."""
    out, income = ([p for p in payments if p.flow == flow] for flow in ("out", "in"))
    net = [p for p in payments if p.flow in ("out", "refund")]
    party, other, payer = (chance.choice(among).party for among in (out, out, income))
    category, account = chance.choice(_CATEGORIES), chance.choice(_ACCOUNTS)
    bound, last = chance.randrange(1, 9) * 1000, next(p for p in out[::-1] if p.party == other)

    def total(among: list[Payment], **wanted: str) -> Figures:
        ((name, value),) = wanted.items()
        return by_currency([p for p in among if getattr(p, name) == value], sum)

    yield "How much did I spend", 'total(direction="out"', by_currency(net, sum)
    yield (
        f"How much did I spend on {category}",
        f'total(direction="out", category="{category}"',
        total(net, category=category),
    )
    yield (
        f"How much did I pay {party.lower()}",
        'total(direction="out", party=?',
        total(net, party=party),
    )
    yield (
        f"How much did I spend from account {account}",
        'total(direction="out", account=?',
        total(net, account=account),
    )
    yield (
        f"How much did {payer} send me",
        'total(direction="in", party=?',
        total(income, party=payer),
    )
    yield (
        f"How many payments over Rs {bound:,} did I make",
        'count(direction="out", over=?',
        {None: Decimal(sum(p.currency == "INR" and p.amount > bound for p in out))},
    )
    yield "What was my biggest payment", 'largest(direction="out"', by_currency(out, max)
    yield (
        f"What was my average payment on {category}",
        f'average(direction="out", category="{category}"',
        by_currency([p for p in out if p.category == category], mean),
    )
    yield (
        f"What was my last payment to {other.title()}",
        'latest(direction="out", party=?',
        {last.currency: last.amount},
    )
    yield (
        f"Is there a message about {chance.choice(_TOPICS)}, and what came in",
        'total(direction="in"',
        by_currency(income, sum),
    )
