"""The columns in memory: against plain Python, and following the database."""

import gc
import random
import weakref
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pytest

from coatcheck.admin.erasure import forget
from coatcheck.ingest.inbox import delete_message
from coatcheck.ledger.book import Book
from coatcheck.ledger.listing import correct_entry
from coatcheck.ledger.reading.facts import LARGEST, PER_UNIT
from coatcheck.ledger.records import Correction
from coatcheck.ledger.table import EntryFilter, EntryTable
from tests.support.ledger import Ledger

DAYS = [date(2025, 1, 25) + timedelta(days=n) for n in range(12)]
VALUES = {
    "status": ["counted", "counted", "duplicate"],
    "day": [None, *DAYS],
    "received_at": [None, -5, 0, 7],
    "flow": ["out", "in", "refund"],
    "amount": [0, 1, 50, 2**32 - 1, 2**32, LARGEST * PER_UNIT],
    "fee": [0, 0, 3],
    "currency": ["INR", "USD"],
    "category": ["food", "fuel"],
    "party_id": [None, 1, 2, 900],
    "bank_id": [None, 3, 4],
    "account_id": [None, 5, 6],
    "balance": [None, None, -4, 0],
    "move": [None, -4, 0],
}
FILTERS = {
    "statuses": [None, ["duplicate"]],
    "flows": [["out"], ["out", "refund"], ["own"]],
    "since": DAYS,
    "until": DAYS,
    "only_undated": [True],
    "party_ids": [[], [1], [2, 900, 77]],
    "bank_ids": [[3]],
    "account_ids": [[5, 6]],
    "category": ["food", "rent"],
    "currency": ["USD"],
    "least": [0, 50],
    "most": [0, 2**32],
}


def block(rows):
    return {name: [row[name] for row in rows] for name in rows[0]}


def is_wanted(row, which):
    among = {
        "status": which.statuses,
        "flow": which.flows,
        "party_id": which.party_ids,
        "bank_id": which.bank_ids,
        "account_id": which.account_ids,
    }
    day = row["day"]
    return (
        all(choices is None or row[name] in choices for name, choices in among.items())
        and which.category in (None, row["category"])
        and which.currency in (None, row["currency"])
        and (not which.since or (day and day >= which.since))
        and (not which.until or (day and day <= which.until))
        and not (which.only_undated and day)
        and (which.least is None or row["amount"] >= which.least)
        and (which.most is None or row["amount"] <= which.most)
    )


def time_of(row):
    received = row["received_at"]
    return row["day"] or date.min, -99 if received is None else received, row["message_id"]


@pytest.mark.parametrize("seed", range(5))
def test_the_columns_give_what_plain_python_gives(seed):
    chance, table, rows = random.Random(seed), EntryTable(), {}
    for _ in range(3):
        new = [
            {"message_id": row_id} | {name: chance.choice(its) for name, its in VALUES.items()}
            for row_id in chance.sample(range(1, 300), 120)
        ]
        table = table.updated([block(new[:50]), block(new[50:])])
        rows |= {row["message_id"]: row for row in new}
    for _ in range(100):
        names = chance.sample(sorted(FILTERS), chance.randrange(4))
        which = EntryFilter(**{name: chance.choice(FILTERS[name]) for name in names})
        latest = sorted((r for r in rows.values() if is_wanted(r, which)), key=time_of)[::-1]
        assert table.count(which) == len(latest)

        by, sums = chance.choice([None, "party_id", "category"]), defaultdict(list)
        for row in latest:
            sums[row.get(by), row["flow"], row["currency"]].append(row)
        assert {
            (s.group, s.flow, s.currency): (s.amount, s.fee, s.count) for s in table.sums(which, by)
        } == {
            key: (sum(r["amount"] for r in its), sum(r["fee"] for r in its), len(its))
            for key, its in sums.items()
        }

        limit = chance.choice([None, 0, 1, 7])
        for order, expected in {
            "latest": latest,
            "earliest": sorted(latest, key=lambda r: (not r["day"], time_of(r))),
            "largest": sorted(latest, key=lambda r: -r["amount"]),
            "smallest": sorted(latest, key=lambda r: r["amount"]),
        }.items():
            assert table.first(which, order, limit) == [r["message_id"] for r in expected[:limit]]


def test_a_sum_past_64_bits_is_exact():
    largest = {name: its[-1] for name, its in VALUES.items()}
    table = EntryTable().updated([block([largest | {"message_id": n} for n in range(2000)])])

    assert table.sums(EntryFilter(None))[0].amount == 2000 * LARGEST * PER_UNIT


def paid(name, amount):
    return name, "HDFCBK", "2025-10-05T13:00", f"Paid Rs {amount} to {name.upper()} from a/c XX4417"


@pytest.fixture
def two_processes(open_services):
    here, there = (Ledger(open_services(embedding_model="none")) for _ in range(2))
    there.add(paid("swiggy", 100), paid("myntra", 20))
    assert here.result("total()") == "INR 120.00"
    return here, there


def test_another_processs_changes_are_in_the_next_total(two_processes):
    here, there = two_processes

    there.add(paid("zomato", 3))
    assert here.result('total(party="zomato")') == "INR 3.00"
    correct_entry(there.services.ledgers, there.caller, "swiggy", Correction(party="Kesari"))
    assert here.result('total(party="kesari")') == "INR 100.00"
    assert "no such party" in here.result('total(party="swiggy")')
    delete_message(there.services.ledgers, there.caller, "myntra")
    assert here.result("total()") == "INR 103.00"


def test_an_entry_that_goes_while_its_message_stays_is_no_longer_counted(two_processes):
    here, there = two_processes
    there.add(("note", "HDFCBK", "2025-10-06T13:00", "Your cheque book has been dispatched"))

    correct_entry(
        there.services.ledgers, there.caller, "note", Correction(direction="out", amount=Decimal(5))
    )
    assert here.result("count()") == "3"
    correct_entry(there.services.ledgers, there.caller, "note", None)
    assert here.result("count()") == "2"


def test_an_older_transaction_keeps_its_own_view(two_processes):
    here, there = two_processes
    with here.services.store.reading() as tx:
        book = Book(tx, here.caller.owner)
        there.add(paid("zomato", 3))
        assert here.result("count()") == "3"

        assert book.table.count(EntryFilter()) == 2
        assert not book.match("party", "zomato").found
    assert here.result('count(party="zomato")') == "1"


def test_erasure_drops_the_names_in_memory(two_processes):
    here, _ = two_processes
    with here.services.store.reading() as tx:
        names = weakref.ref(Book(tx, here.caller.owner).names("party"))
    assert names()

    forget(here.services.ledgers, here.caller, "owner", here.caller.owner.name)
    gc.collect()
    assert names() is None
