"""Inboxes with a known truth, from banks that write in languages made up on the spot.

    python -m benchmarks.made_up_banks [BANKS]

No word of theirs is in the lexicon, so only the arithmetic of their balances can read them.
"""

import random
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

from coatcheck.admin.services import Services
from coatcheck.ingest.imports import post_messages
from coatcheck.ledger.listing import Filters, list_entries, list_unread
from coatcheck.ledger.standing import check_ledger, list_accounts
from coatcheck.settings import Settings

ALPHABETS = [
    ("bdfgklmnprstvz", "aeiou"),
    ("bdfgklmnprstvz", "aeiou"),
    ("бвгджзклмнпрстфш", "аеиоуя"),
    ("βγδζθκλμνπρστφ", "αεηιου"),
    ("ბგდვზთკლმნპრსტ", "აეიოუ"),
    ("कगचजटडतदनपबमरलस", "ािीुे"),
]
FIELDS = [
    "{verb} {amount} {to} {party}. {fee}{left} {balance}",
    "{card} *{digits}; {verb}; {sum}: {amount}; {party}; {fee}{left}: {balance}; {day:%d.%m.%Y}",
    "{amount} {verb} {to} {party}, {card} XX{digits}. {fee}{left} {balance}. {thanks}",
    "{thanks}, {party}: {verb} {amount}\n{fee}{left} {balance}\n{day:%d/%m/%y}",
    "{left} {balance}. {verb} {amount} ({party}) {fee}{sum} {reference}",
    "{day:%H:%M} {card}*{digits} {verb} {amount} {party} {fee}{left}:{balance}",
]


@dataclass(frozen=True)
class Truth:
    """One payment, and the messages that tell of it: none if it was lost, two if repeated."""

    direction: str
    amount: Decimal
    fee: Decimal
    party: str
    balance: Decimal
    moment: datetime
    messages: list[dict[str, str]]


class MadeUpBank:
    def __init__(self, seed: int) -> None:
        self._chance = chance = random.Random(seed)
        self._consonants, self._vowels = chance.choice(ALPHABETS)
        self.sender = f"BANK{seed}"
        self._seed = seed
        self._template = chance.choice(FIELDS)
        names = ("to", "left", "card", "sum", "thanks", "charge")
        self._words = {name: self._word().capitalize() for name in names}
        self._words["to"] = self._words["to"].lower()
        self._verbs = {kind: self._word().capitalize() for kind in ("buy", "send", "receive")}
        self._unit = chance.choice(["EUR", "KZT", "MNT", "", self._word()[:3]])
        self._marks = chance.choice([",.", " ,", ".,", "_.", "_,"])
        self._cents = chance.choice([100, 100, 1])
        self._digits = chance.randrange(1000, 9999)
        spell = chance.choice([str.upper, str.title])
        sizes = (chance.choice([1, 2, 2]) for _ in range(12))
        self._parties = [spell(" ".join(self._word() for _ in range(size))) for size in sizes]

    def history(
        self,
        count: int,
        kinds: tuple[str, ...] = ("buy", "buy", "send", "receive"),
        mess: float = 0,
    ) -> list[Truth]:
        """`mess` is the share of messages that is lost, that which is late, and that repeated."""
        chance, moment = self._chance, datetime(2026, 1, 5, 9)
        balance = self._money(400_000, 900_000)
        truths = []
        for number in range(count):
            kind, party = chance.choice(kinds), chance.choice(self._parties)
            amount = self._money(50, 9000)
            fee = Decimal(chance.choice([5, 10, 25]) if kind == "send" else 0)
            balance += amount if kind == "receive" else -amount - fee
            moment += timedelta(minutes=chance.randrange(20, 1500))
            text = self._template.format(
                **self._words,
                verb=self._verbs[kind],
                amount=self._written(amount),
                balance=self._written(balance),
                fee=f"{self._words['charge']} {self._written(fee)}. " if fee else "",
                party=party,
                digits=self._digits,
                day=moment,
                reference=chance.randrange(10**11, 10**12),
            )
            delay = timedelta(minutes=chance.randrange(30, 2000))
            fates = [[], [moment + delay], [moment, moment + delay], [moment]]
            (times,) = chance.choices(fates, [mess, mess, mess, 1 - 3 * mess])
            messages = [
                {
                    "id": f"{self._seed}-{number}-{copy}",
                    "sender": self.sender,
                    "received_at": time.isoformat(),
                    "text": text,
                }
                for copy, time in enumerate(times)
            ]
            direction = "in" if kind == "receive" else "out"
            truths.append(Truth(direction, amount, fee, party, balance, moment, messages))
        return truths

    def _word(self) -> str:
        letters = (self._consonants, self._vowels) * self._chance.choice([3, 3, 4])
        return "".join(map(self._chance.choice, letters))

    def _money(self, least: int, most: int) -> Decimal:
        return (
            Decimal(self._chance.randrange(least * self._cents, most * self._cents)) / self._cents
        )

    def _written(self, amount: Decimal) -> str:
        grouped = f"{amount:,.2f}" if self._cents > 1 else f"{amount:,f}"
        digits = grouped.translate(str.maketrans(",.", self._marks)).replace("_", "")
        return f"{digits} {self._unit}".strip()


def messages_of(truths: list[Truth]) -> list[dict[str, str]]:
    return sorted((m for truth in truths for m in truth.messages), key=lambda m: m["received_at"])


def score(services: Services, owner: str, truths: list[Truth]) -> Counter[str]:
    caller = services.caller(owner, "benchmark")
    post_messages(services.intake(), caller, messages_of(truths))
    entries = {
        entry.id: entry for entry in list_entries(services.ledgers, caller, Filters()).entries
    }
    doubts = {message.id for message in list_unread(services.ledgers, caller)}
    count: Counter[str] = Counter()
    for truth in (truth for truth in truths if truth.messages):
        ids = [message["id"] for message in truth.messages]
        found = [entries[i] for i in ids if i in entries]
        read = [(e.direction, Decimal(e.amount), Decimal(e.fee or 0)) for e in found]
        is_right = read == [(truth.direction, truth.amount, truth.fee)]
        count["payments"] += 1
        count["right" if is_right else "a doubt" if doubts & set(ids) else "wrong"] += 1
        count["party right"] += is_right and found[0].party == truth.party
        count["verified"] += is_right and found[0].verified
    accounts, check = (
        list_accounts(services.ledgers, caller),
        check_ledger(services.ledgers, caller),
    )
    closing = next(truth.balance for truth in reversed(truths) if truth.messages)
    count["inboxes"] += 1
    count["one account, true balance"] += [Decimal(a.balance or 0) for a in accounts] == [closing]
    count["wrong and not flagged"] += count["wrong"] > 0 and not (check.gaps or check.doubts)
    return count


def main() -> None:
    banks = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    trials = {
        "six messages of one wording": lambda bank, seed: bank.history(
            6, (("buy", "send", "receive")[seed % 3],)
        ),
        "100 messages, in order": lambda bank, seed: bank.history(100),
        "100 messages, 3% each lost, late and repeated": lambda bank, seed: bank.history(
            100, mess=0.03
        ),
    }
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder), embedding_model="none", timezone="UTC")
        with closing(Services(settings)) as services:
            for trial, (title, history) in enumerate(trials.items()):
                count: Counter[str] = Counter()
                for seed in range(banks):
                    count += score(services, f"{trial}-{seed}", history(MadeUpBank(seed), seed))
                print(f"{title}: {count['payments']:,} payments from {banks} banks")
                for name in ("right", "a doubt", "wrong", "party right", "verified"):
                    print(f"  {name:28}{count[name] / count['payments']:7.1%}")
                for name in ("one account, true balance", "wrong and not flagged"):
                    print(f"  {name:28}{count[name]:4} inboxes")


if __name__ == "__main__":
    main()
