"""Accounts, their balances, and the gaps between those and the entries."""
# ruff: noqa: E501 - a message reads best on one line

from datetime import date, timedelta

import pytest

from coatcheck.admin.erasure import forget
from coatcheck.errors import InvalidInput, NotFound
from coatcheck.ingest.imports import import_files, reindex
from coatcheck.ledger.standing import AccountChange, change_account

FIRST = "Rs 500.00 debited from A/c XX9034 to ASHA RAO. Avl Bal Rs 9,500.00"
SECOND = "Rs 300.00 debited from A/c XX9034 to FERN BOOKS. Avl Bal Rs 9,200.00"
THIRD = "Rs 200.00 debited from A/c XX9034 to OAK CAFE. Avl Bal Rs 9,000.00"
FOURTH = "Rs 50.00 debited from A/c XX9034 to ELM TAXI. Avl Bal Rs 8,950.00"
ELSEWHERE = "Rs 70.00 debited from A/c XX5520 to OAK CAFE. Avl Bal Rs 630.00"


def day(number):
    return date.today() - timedelta(days=20 - number)


def add(ledger, *texts, sender="LOTUSB"):
    """One a day."""
    ledger.add(*((str(n), sender, f"{day(n)}T10:00", text) for n, text in enumerate(texts)))


def balances(ledger):
    return {id_: (a.kind, a.balance) for id_, a in ledger.accounts().items()}


def gaps(ledger):
    return [(gap.account, gap.since, gap.until, gap.amount) for gap in ledger.check().gaps]


def verified(ledger):
    return sorted(id_ for id_, entry in ledger.entries().items() if entry.verified)


def change(ledger, account, **fields):
    return change_account(ledger.services.ledgers, ledger.caller, account, AccountChange(**fields))


@pytest.mark.parametrize("sender", ["LOTUSB", "HDFCBK", None])
@pytest.mark.parametrize(
    "texts",
    [
        [FIRST, "Rs 300.00 spent on Debit Card XX4471 at FERN BOOKS. Avl Bal Rs 9,200.00"],
        [FIRST, "Rs 300.00 spent on Card XX4471 at FERN BOOKS. Avl Bal Rs 9,200.00"],
        [FIRST.replace("XX9034", "X034"), SECOND],
        [FIRST, "Rs 300.00 debited from your account to FERN BOOKS. Avl Bal Rs 9,200.00"],
    ],
)
def test_one_account_has_many_spellings(ledger, texts, sender):
    add(ledger, *texts, sender=sender)
    assert balances(ledger) == {"9034": ("bank", "9200.00")}
    assert {entry.account for entry in ledger.entries().values()} == {"9034"}
    assert ledger.result("balance() + 0") == "INR 9,200.00"


def test_a_debit_card_without_balances_joins_its_banks_only_account(ledger):
    add(ledger, FIRST, "Rs 300.00 spent on Debit Card XX4471 at FERN BOOKS", THIRD)
    assert (list(ledger.accounts()), verified(ledger), gaps(ledger)) == (["9034"], ["1", "2"], [])
    assert ledger.result('total(account="4471")') == "INR 1,000.00"


@pytest.mark.parametrize("sender", ["HILLPAY", None])
def test_other_peoples_numbers_are_not_a_wallets_accounts(ledger, sender):
    add(
        ledger,
        "Airtime of GHS 20.00 bought for ****2184. Balance GHS 460.00",
        "Cash in GHS 100.00 via card XX4471. Balance GHS 560.00",
        "Bill payment GHS 10.00. Biller: HILL WATER. Account: 77340. Balance GHS 550.00",
        sender=sender,
    )
    assert list(balances(ledger).values()) == [("wallet", "550.00")]


def test_two_accounts_at_one_bank_stay_two(ledger):
    add(ledger, FIRST, ELSEWHERE, SECOND)
    assert balances(ledger) == {"9034": ("bank", "9200.00"), "5520": ("bank", "630.00")}
    assert gaps(ledger) == []


def test_a_closed_account_holds_nothing(ledger):
    ledger.add(
        ("old", "LOTUSB", "2023-03-01T10:00", "Rs 500.00 debited from A/c XX1180 to ASHA RAO. Avl Bal Rs 40,000.00"),
        ("end", "LOTUSB", "2023-04-01T10:00", "Your A/c XX1180 has been closed."),
    )  # fmt: skip
    add(ledger, SECOND)
    assert balances(ledger) == {"1180": ("bank", None), "9034": ("bank", "9200.00")}
    assert "40,000" not in ledger.result("balance()")
    assert "40,000" in ledger.result('balance(until="2023-03-15")')


def test_an_old_balance_is_said_to_be_stale(ledger):
    ledger.add(("old", "LOTUSB", "2023-03-01T10:00", FIRST))
    assert (ledger.accounts()["9034"].stale, ledger.accounts()["9034"].as_of) == (
        True,
        date(2023, 3, 1),
    )
    assert "is stale: it is from 2023-03-01" in ledger.work_out("balance()").warnings[0]


@pytest.mark.parametrize(
    ("label", "figures", "field"),
    [("Avl limit", (9500, 9200), "limit_left"), ("Outstanding", (500, 800), "owed")],
)
def test_a_cards_limit_or_debt_verifies_its_entries_and_is_never_money(
    ledger, label, figures, field
):
    spent = zip((500, 300), figures, strict=True)
    add(ledger, *(f"Rs {a} spent on card XX4471 at FERN BOOKS. {label} Rs {b}" for a, b in spent))
    assert (balances(ledger), verified(ledger)) == ({"4471": ("card", None)}, ["1"])
    assert getattr(ledger.accounts()["4471"], field) == f"{figures[1]}.00"
    assert ledger.result("balance()") == "none"


def test_a_payment_that_names_no_account_is_cash_or_unnamed(ledger):
    add(ledger, "Paid Rs 500 to Asha", sender=None)
    assert balances(ledger) == {"cash": ("cash", None)}


def test_a_lost_message_is_a_gap_that_a_total_names_in_its_period(ledger):
    add(ledger, FIRST, THIRD, FOURTH)
    assert (gaps(ledger), verified(ledger)) == ([("9034", day(0), day(1), "-300.00")], ["2"])
    worked = ledger.work_out('total(direction="out")')
    assert f"INR 300.00 left lotusb …9034 ({day(0)} to {day(1)})" in worked.warnings[0]
    assert "confirm 6% of the sum (1 of 3 entries)" in worked.calculation.covers[0].assurance
    assert ledger.work_out(f'total(direction="out", since="{day(2)}")').warnings == []
    assert ledger.result("gaps()").startswith("- INR 300.00 left")


@pytest.mark.parametrize(
    "order",
    [
        (FIRST, THIRD, SECOND, FOURTH),
        (FIRST, THIRD, FOURTH, SECOND),
        (FOURTH, THIRD, SECOND, FIRST),
    ],
)
def test_a_late_message_leaves_no_gap(ledger, order):
    add(ledger, *order)
    assert (gaps(ledger), len(verified(ledger))) == ([], 3)
    assert balances(ledger) == {"9034": ("bank", "8950.00")}


def test_a_message_that_is_delivered_twice_counts_once(ledger):
    add(ledger, FIRST, SECOND, THIRD, SECOND)
    assert (ledger.result("total()"), gaps(ledger)) == ("INR 1,000.00", [])
    assert balances(ledger) == {"9034": ("bank", "9000.00")}


def test_the_same_payment_after_a_top_up_counts_twice(ledger):
    add(
        ledger, FIRST, "Rs 500.00 credited to A/c XX9034 from TEAK LTD. Avl Bal Rs 10,000.00", FIRST
    )
    assert ledger.result('total(direction="out")') == "INR 1,000.00"


def test_a_transfer_moves_both_of_its_accounts(ledger):
    ledger.add(
        ("a", "LOTUSB", f"{day(0)}T09:00", FIRST),
        ("b", "TEAKBK", f"{day(0)}T09:00", ELSEWHERE),
        ("out", "LOTUSB", f"{day(1)}T10:00", "Rs 1,000.00 debited from A/c XX9034. Ref 612345678901. Avl Bal Rs 8,500.00"),
        ("in", "TEAKBK", f"{day(1)}T10:01", "Rs 1,000.00 credited to A/c XX5520. Ref 612345678901. Avl Bal Rs 1,630.00"),
    )  # fmt: skip
    assert balances(ledger) == {"9034": ("bank", "8500.00"), "5520": ("bank", "1630.00")}
    assert (gaps(ledger), ledger.entries()["out"].direction) == ([], "own")


def test_a_statement_fills_a_gap(ledger, tmp_path):
    add(ledger, FIRST, THIRD)
    statement = tmp_path / "statement.csv"
    statement.write_text(
        "Date,Narration,Debit (INR),Credit (INR),Balance\n"
        f"{day(1)},OAK CAFE,200.00,,9000.00\n{day(1)},FERN BOOKS,300.00,,9200.00\n"
    )
    import_files(ledger.services.intake(), ledger.caller, [statement])
    assert (balances(ledger), gaps(ledger)) == ({"9034": ("bank", "9000.00")}, [])
    assert ledger.result("total()") == "INR 1,000.00"


def test_the_owner_names_merges_and_closes_accounts_for_good(ledger):
    add(ledger, FIRST, ELSEWHERE, "Rs 40 spent on card XX4471 at OAK CAFE")
    change(ledger, "9034", name="Household")
    change(ledger, "4471", into="household")
    change(ledger, "5520", closed=True)
    reindex(ledger.services.intake(), ledger.caller)

    assert balances(ledger) == {"9034": ("bank", "9500.00"), "5520": ("bank", None)}
    assert ledger.result('total(account="Household")') == "INR 540.00"
    change(ledger, "9034", into="", name="")
    assert [a.name for a in change(ledger, "5520", closed=False) if a.id == "9034"] == [
        "lotusb …9034"
    ]
    assert set(ledger.accounts()) == {"9034", "5520", "4471"}


def test_forgetting_a_name_takes_it_off_an_account(ledger):
    add(ledger, FIRST)
    change(ledger, "9034", name="Ilse Varga's")
    forget(ledger.services.ledgers, ledger.caller, "value", "Ilse Varga")
    assert ledger.caller.owner.preferences.accounts == {}


@pytest.mark.parametrize(
    ("account", "fields", "error"),
    [
        ("1111", {"name": "x"}, NotFound),
        ("9034", {"into": "1111"}, NotFound),
        ("9034", {"into": "9034"}, InvalidInput),
        ("9034", {"name": "\n"}, InvalidInput),
        ("9034", {}, InvalidInput),
    ],
)
def test_a_bad_change_is_refused(ledger, account, fields, error):
    add(ledger, FIRST)
    with pytest.raises(error):
        change(ledger, account, **fields)
