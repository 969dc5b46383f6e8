import itertools
from datetime import date
from decimal import Decimal

import pytest

from coatcheck.errors import InvalidInput, NotFound
from coatcheck.ingest.imports import import_files, reindex
from coatcheck.ingest.inbox import delete_message
from coatcheck.ingest.preferences import (
    PreferenceChange,
    change_preferences,
    merge_party,
    set_category_rule,
)
from coatcheck.ledger.listing import correct_entry, list_unread
from coatcheck.ledger.records import Correction
from tests.support.ledger import YEAR, Ledger

NOON, SOON, LATER = "2025-03-01T12:00", "2025-03-01T12:01", "2025-03-01T18:00"
BANK = ("bank", "AX-HDFCBK", NOON, "Rs 640 debited from a/c XX3308 to Chai Point. Ref 700155500021")


@pytest.fixture
def ledger(services):
    return Ledger(services)


@pytest.mark.parametrize(
    ("second", "directions"),
    [
        (("PHONPE", LATER, "Paid Rs 640.00 to chaipoint@ybl. UTR 700155500021"), ["out"]),
        (("PHONPE", SOON, "Paid Rs 640 to CHAI POINT"), ["out"]),
        (("PHONPE", SOON, "Paid Rs 640 to Chai Point. UTR 700155500099"), ["out", "out"]),
        (("PHONPE", SOON, "Paid Rs 640 to Chai Point. Txn ID T2611021301998877"), ["out"]),
        (("AX-CHAIPO", LATER, "We have received your payment of Rs 640. Thank you."), ["out"]),
        (("PHONPE", SOON, "Paid Rs 640 to Ilse Varga"), ["out", "out"]),
        (("PHONPE", LATER, "Paid Rs 640 to Chai Point"), ["out", "out"]),
        (("VM-HDFCBK", SOON, "Rs 640 debited from a/c XX3308 to Chai Point."), ["out", "out"]),
        (("AX-HDFCBK", "2025-04-01T12:00", BANK[3]), ["out", "out"]),
        (("PHONPE", SOON, "Paid USD 640 to Chai Point"), ["out", "out"]),
        (("SBIBNK", SOON, "Rs 640 credited to a/c XX9001. Ref 700155500021"), ["own"]),
        (("SBIBNK", SOON, "Rs 640 credited to a/c XX9001 from Ilse Varga"), ["in", "out"]),
        (("AXISBK", SOON, "Payment of Rs 640 received towards your Credit Card XX7315"), ["own"]),
    ],
)
def test_two_messages_are_one_payment_only_on_evidence(ledger, second, directions):
    ledger.add(BANK)
    ledger.add(("other", *second))
    assert sorted(entry.direction for entry in ledger.entries().values()) == directions


def test_an_apps_receipt_does_not_join_the_payments_of_two_accounts(ledger):
    ledger.add(
        BANK,
        ("app", "PHONPE", NOON, "Paid Rs 640 to Chai Point. UTR 700155500021"),
        ("card", "AXISBK", SOON, "Spent Rs 640 on Card XX7315 at Chai Point"),
    )
    assert {i: e.duplicates for i, e in ledger.entries().items()} == {"bank": ["app"], "card": []}


def test_the_order_of_import_does_not_matter(services):
    rows = [
        BANK,
        ("app", "PHONPE", SOON, "Paid Rs 640 to Chai Point"),
        ("again", "AX-HDFCBK", "2025-03-01T12:05", BANK[3].replace("0021", "0022")),
        ("back", "AX-HDFCBK", LATER, "Rs 640 reversed to a/c XX3308. Ref 700155500021"),
    ]
    ledger = Ledger(services)
    for order in list(itertools.permutations(rows))[::5]:
        for row in order:
            ledger.add(row, restore_deleted=True)
        entries = ledger.entries()
        assert {i: (e.duplicates, e.refund_of) for i, e in entries.items()} == {
            "bank": (["app"], None),
            "again": ([], None),
            "back": ([], "bank"),
        }
        assert entries["back"].party == "Chai Point"
        for row in rows:
            delete_message(services.ledgers, ledger.caller, row[0])
    assert ledger.entries() == {}


def test_deleting_a_message_lets_its_duplicate_count(services, ledger):
    ledger.add(BANK, ("app", "PHONPE", SOON, "Paid Rs 640 to Chai Point"))
    delete_message(services.ledgers, ledger.caller, "bank")
    assert list(ledger.entries()) == ["app"]


def test_a_statements_rows_merge_with_their_messages_one_to_one(services, ledger, tmp_path):
    ledger.add(BANK, ("tea", "HDFCBK", LATER, "Rs 20 debited from a/c XX3308 to Chai Point"))
    statement = tmp_path / "march.csv"
    statement.write_text(
        "Date,Narration,Withdrawal,Deposit,Balance\n"
        "2025-03-02,POS CHAI POINT,20.00,,9320.00\n"
        "2025-03-02,POS CHAI POINT,20.00,,9340.00\n"
        "2025-03-02,UPI/700155500021/CHAI POINT,640.00,,9360.00\n"
    )
    import_files(services.intake(), ledger.caller, [statement])

    assert ledger.result('total(direction="out")') == "INR 680.00"
    assert [len(ledger.entries()[i].duplicates) for i in ("bank", "tea")] == [1, 1]


def test_the_closing_balance_is_found_in_a_statement_that_runs_backwards(
    services, ledger, tmp_path
):
    statement = tmp_path / "march.csv"
    statement.write_text(
        "Date,Narration,Withdrawal (INR),Deposit (INR),Balance\n"
        "2025-03-02,POS CHAI POINT,20.00,,9340.00\n"
        "2025-03-02,POS BOOK SHOP,640.00,,9360.00\n"
    )
    import_files(services.intake(), ledger.caller, [statement])
    assert ledger.result("balance() + 0") == "INR 9,340.00"


def test_a_refund_takes_its_payments_category(ledger):
    ledger.add(*YEAR)
    refund = ledger.entries()["back"]
    assert (refund.direction, refund.refund_of, refund.category) == ("in", "shoes", "shopping")


def test_an_amount_without_a_currency_takes_its_senders_or_stays_apart(ledger):
    ledger.add(
        ("a", "OLDBNK", NOON, "NGN 900 debited from a/c XX1111"),
        ("b", "OLDBNK", LATER, "Your a/c XX1111 is debited by 55.00"),
        ("c", "HDFCBK", NOON, "Rs 70 debited from a/c XX3308"),
        ("d", "NEWBNK", NOON, "Your a/c XX5555 is debited by 12.00"),
    )
    assert [(e.currency, e.assumed_currency) for e in map(ledger.entries().get, "bd")] == [
        ("NGN", True),
        (None, True),
    ]
    assert (
        ledger.result('total(direction="out")')
        == "NGN 955.00 and INR 70.00 and 12.00 (currency unknown)"
    )


def test_the_owners_currency_and_time_zone_apply_to_what_is_already_there(services, ledger):
    ledger.add(("a", "NEWBNK", "2025-03-01T00:10+05:30", "Rs 70 debited from a/c XX3308"))
    change_preferences(services.intake(), ledger.caller, PreferenceChange(timezone="Asia/Karachi"))

    entry = ledger.entries()["a"]
    assert (entry.currency, entry.date) == ("PKR", date(2025, 2, 28))
    change_preferences(services.intake(), ledger.caller, PreferenceChange(currencies=("NPR",)))
    assert ledger.entries()["a"].currency == "NPR"


def test_a_message_without_a_time_is_dated_by_its_text_only_if_that_is_certain(ledger):
    ledger.add(
        ("sure", "HDFCBK", None, "Rs 70 debited from a/c XX3308 on 25-03-25"),
        ("unsure", "HDFCBK", None, "Rs 80 debited from a/c XX3308 on 03-04-25"),
    )
    worked = ledger.work_out('total(direction="out", since="2025-01-01")')

    assert worked.calculation.result == "INR 70.00"
    assert worked.warnings == [
        "The records begin on 2025-03-25, so only a part of that period is known.",
        "No period counts 1 matching entry without a date.",
    ]


def test_an_unread_message_is_counted_listed_and_can_be_entered(services, ledger):
    ledger.add(
        BANK, ("lost", "HDFCBK", LATER, "Payment of Rs. #amount_1 to #receiver_1 was successful.")
    )
    worked = ledger.work_out('total(direction="out")')
    assert (worked.calculation.covers[0].unread, len(worked.warnings)) == (1, 1)
    assert ledger.work_out('total(direction="out", since="2025-03-02")').warnings == [
        "The newest record is from 2025-03-01, so later payments may be missing."
    ]
    assert [message.id for message in list_unread(services.ledgers, ledger.caller)] == ["lost"]

    correct_entry(services.ledgers, ledger.caller, "lost", Correction("out", Decimal(60)))

    assert ledger.result('total(direction="out")') == "INR 700.00"
    assert list_unread(services.ledgers, ledger.caller) == []


def test_corrections_survive_a_new_import_and_a_rebuild(services, ledger):
    ledger.add(*YEAR)
    correct_entry(services.ledgers, ledger.caller, "lunch", Correction(amount=Decimal("45.05")))
    correct_entry(services.ledgers, ledger.caller, "lunch", Correction(category="travel"))
    correct_entry(services.ledgers, ledger.caller, "film", Correction(excluded=True))
    merge_party(services.ledgers, ledger.caller, "myntra", "Flipkart")
    set_category_rule(services.ledgers, ledger.caller, "varga", "rent")

    ledger.add(
        *YEAR, ("more", "AXISBK", "2025-12-09T10:00", "Spent INR 10 on Card XX7315 at Myntra")
    )
    reindex(services.intake(), ledger.caller)

    entries = ledger.entries()
    assert (entries["lunch"].amount, entries["lunch"].category) == ("45.05", "travel")
    assert entries["wire"].category == "rent"
    assert "film" not in entries
    assert (
        ledger.result('total(party="flipkart")')
        == ledger.result('total(party="myntra")')
        == "INR 3,010.00"
    )
    assert correct_entry(services.ledgers, ledger.caller, "lunch", None).amount == "450.50"


def test_a_wrong_merge_can_be_parted(services, ledger):
    ledger.add(BANK, ("app", "PHONPE", SOON, "Paid Rs 640 to Chai Point"))
    with pytest.raises(InvalidInput, match="repeats another"):
        correct_entry(services.ledgers, ledger.caller, "app", Correction(category="food"))

    correct_entry(services.ledgers, ledger.caller, "app", Correction(separate=True))
    assert set(ledger.entries()) == {"bank", "app"}


@pytest.mark.parametrize(
    ("message", "change", "error"),
    [
        ("nobody", Correction(category="food"), NotFound),
        ("lunch", Correction(), InvalidInput),
        ("lunch", Correction(category="grocceries"), InvalidInput),
        ("lunch", Correction(category="=cmd, x"), InvalidInput),
        ("lunch", Correction(currency="Rs"), InvalidInput),
        ("lunch", Correction(amount=Decimal("NaN")), InvalidInput),
        ("lunch", Correction(amount=Decimal("1e999999999")), InvalidInput),
        ("lunch", Correction(amount=Decimal(-5)), InvalidInput),
        ("lunch", Correction(day=date.min), InvalidInput),
        ("code", Correction(category="food"), InvalidInput),
    ],
)
def test_a_bad_correction_is_refused(services, ledger, message, change, error):
    ledger.add(YEAR[0], YEAR[-1])
    with pytest.raises(error):
        correct_entry(services.ledgers, ledger.caller, message, change)


def test_a_refund_stays_with_its_own_party(ledger):
    ledger.add(
        ("own", "HDFCBK", NOON, "Paid Rs 100 to Kesari Restaurant from a/c XX3308"),
        ("other", "HDFCBK", SOON, "Paid Rs 100 to Varuna Restaurant from a/c XX3308"),
        ("back", "HDFCBK", LATER, "Refund of Rs 100 from Kesari Restaurant credited to a/c XX3308"),
    )
    assert ledger.entries()["back"].refund_of == "own"
    assert ledger.result('total(party="Varuna Restaurant")') == "INR 100.00"


@pytest.mark.parametrize(
    "later",
    [
        [
            ("SWIGGY", "2025-03-02", "Refund of Rs.450 for your Swiggy order has been processed."),
            (
                "HDFCBK",
                "2025-03-09",
                "Rs.450 credited to A/c XX4417 as refund from SWIGGY. Ref 630811229999",
            ),
        ],
        [("HDFCBK", "2025-03-09", "Rs.450 credited to A/c XX4417 from SWIGGY. Ref 630811229999")],
    ],
    ids=["announced twice", "not called a refund"],
)
def test_a_refund_counts_once_and_never_as_income(ledger, later):
    ledger.add(
        ("paid", "HDFCBK", NOON, "Rs.450 debited from A/c XX4417 to SWIGGY. Ref 630611223344")
    )
    ledger.add(*((f"later {n}", *row) for n, row in enumerate(later)))

    assert ledger.result('total(direction="out")') == "INR 0.00"
    assert ledger.result('count(direction="in")') == "0"
    assert (
        "Refunds exceed"
        in ledger.work_out('total(direction="out", since="2025-03-02")').warnings[0]
    )


def test_a_wallets_top_up_is_not_spent_twice(ledger):
    ledger.add(
        (
            "bank",
            "HDFCBK",
            NOON,
            "Rs.2000 debited from A/c XX4417 to Paytm Add Money. UPI Ref 630611220000",
        ),
        ("wallet", "PAYTM", SOON, "Rs.2000 added to your Paytm wallet"),
        ("ride", "PAYTM", LATER, "Paid Rs.300 to Uber from Paytm wallet"),
    )
    assert ledger.result('total(direction="out")') == "INR 300.00"
