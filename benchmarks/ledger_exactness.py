"""Fifty questions over a generated inbox, against its known truth, and the size of their prompts.

python -m benchmarks.ledger_exactness 1000 100000
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from benchmarks.inbox import Inbox, Payment
from coatcheck.admin.services import Services
from coatcheck.gateway.ask.answer import prepare
from coatcheck.gateway.ask.question import Question
from coatcheck.ingest.imports import import_files
from coatcheck.settings import Settings

Figures = dict[str | None, Decimal]
Where = Callable[[Payment], bool]

PERIODS: dict[str, Where] = {
    "": lambda p: True,
    " in 2025": lambda p: p.time.year == 2025,
    " in March 2026": lambda p: (p.time.year, p.time.month) == (2026, 3),
    " since 2026-06-15": lambda p: p.time.isoformat() >= "2026-06-15",
    " between 10 January 2025 and 20 August 2025": lambda p: (
        "2025-01-10" <= p.time.isoformat() < "2025-08-21"
    ),
}


def by_currency(payments: list[Payment], figure: Callable[[list[Decimal]], Decimal]) -> Figures:
    amounts: dict[str, list[Decimal]] = {}
    for p in payments:
        amounts.setdefault(p.currency, []).append(-p.amount if p.flow == "refund" else p.amount)
    return {currency: figure(values) for currency, values in amounts.items() if figure(values)}


def mean(values: list[Decimal]) -> Decimal:
    return (sum(values) / len(values)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def questions(inbox: Inbox) -> Iterator[tuple[str, Figures]]:
    for turn, (period, within) in enumerate(PERIODS.items()):
        payments = [p for p in inbox.payments if within(p)]
        out, income = ([p for p in payments if p.flow == flow] for flow in ("out", "in"))
        net = [p for p in payments if p.flow in ("out", "refund")]
        party = inbox.parties[turn * 3][0]
        payer = Counter(p.party for p in income).most_common(1)[0][0]
        category = ("food", "groceries", "health", "fuel", "entertainment")[turn]
        asked = {
            "How much did I spend": by_currency(net, sum),
            f"How much did I spend on {category}": by_currency(
                [p for p in net if p.category == category], sum
            ),
            f"How much did I pay {party.lower()}": by_currency(
                [p for p in net if p.party == party], sum
            ),
            "How much did I spend from account 5081": by_currency(
                [p for p in net if p.account == "5081"], sum
            ),
            "How much did I receive": by_currency(income, sum),
            f"How much did {payer} send me": by_currency(
                [p for p in income if p.party == payer], sum
            ),
            "How many payments over Rs 5,000 did I make": {
                None: Decimal(sum(p.currency == "INR" and p.amount > 5000 for p in out))
            },
            "What was my biggest payment": by_currency(out, max),
            f"What was my average payment on {category}": by_currency(
                [p for p in out if p.category == category], mean
            ),
            "What was my last payment": {out[-1].currency: out[-1].amount},
        }
        yield from ((f"{question}{period}?", truth) for question, truth in asked.items())


def measure(size: int, folder: Path) -> None:
    inbox, export = Inbox(size), folder / "inbox.jsonl"
    with export.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(message) + "\n" for message in inbox.messages())
    with closing(Services(Settings(home=folder / "home", timezone="Asia/Kolkata"))) as services:
        services.warm_up()
        caller, began = services.caller("me", "benchmark"), time.perf_counter()
        import_files(services.intake(), caller, [export])
        imported = time.perf_counter() - began
        right, tokens, seconds = [], [], []
        for question, truth in questions(inbox):
            began = time.perf_counter()
            answer = prepare(services.gateway(), caller, Question(question))
            seconds.append(time.perf_counter() - began)
            tokens.append(services.tokens.count(answer.prompt))
            figures = [figure for c in answer.calculations for figure in c.figures]
            got = {f.currency: Decimal(f.value) for f in figures if Decimal(f.value)}
            right.append(bool(answer.calculations) and got == truth)
            if not right[-1]:
                print(f"  wrong: {question} {got} for {truth}")
    print(
        f"{size:,} messages: {sum(right)} of {len(right)} exact; largest prompt {max(tokens):,} "
        f"tokens; import {imported:.0f} s; median ask {statistics.median(seconds) * 1000:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(size, Path(folder))


if __name__ == "__main__":
    main()
