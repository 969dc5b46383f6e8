"""One payment counts once, and only payments count, whichever message comes in first."""
# ruff: noqa: E501 - a message reads best on one line

from decimal import Decimal

import pytest

from coatcheck.ingest.imports import import_files
from coatcheck.ingest.inbox import delete_message
from coatcheck.ledger.listing import correct_entry
from coatcheck.ledger.records import Correction

DEBIT = (
    "LOTUSB",
    "10-05T10:00",
    "Rs 799.00 debited from A/c XX9034 to FERN BOOKS. Ref 612345678901",
)
FAILURE = (
    "LOTUSB",
    "10-05T10:05",
    "Your payment of Rs 799.00 to FERN BOOKS failed. Ref 612345678901",
)
REVERSAL = ("LOTUSB", "10-08T10:00", "Rs 799.00 reversed to A/c XX9034. Ref 612345678901")
PURCHASE = ("LOTUSB", "10-05T10:00", "Rs 24,000.00 spent on card XX4471 at FERN DIGITAL")
CONVERSION = (
    "LOTUSB",
    "10-06T10:00",
    "Your purchase of Rs 24,000.00 at FERN DIGITAL on card XX4471 has been converted to 6 EMIs.",
)
RECHARGE = ("ORBITM", "10-05T10:01", "Recharge of Rs 299.00 is successful for your Orbit number.")
TO_AN_APP = ("LOTUSB", "10-05T10:00", "Rs 301.00 debited from A/c XX9034 to PAYLEAF")

CASES = {
    "the payee's receipt": (1840, [
        ("LOTUSB", "10-05T10:00", "Rs 1,840.00 debited from A/c XX9034 to billpay@lotus. Ref 612345678901"),
        ("RIVERP", "10-05T14:00", "We have received your payment of Rs 1,840.00 for consumer no 55012. Thank you. River Power"),
    ]),
    **{
        f"a fund's confirmation of {amount}": (5000, [
            ("LOTUSB", "10-05T10:00", "Rs 5,000.00 debited from A/c XX9034 towards NACH CLEARING CORP"),
            ("TEAKMF", "10-06T20:00", f"Your SIP purchase of Rs {amount} in Teak Flexi Cap Fund, folio 88120, is processed. 61.2 units allotted."),
        ])
        for amount in ("4,999.75", "5,000.00")
    },
    "a recharge with a fee": (301, [TO_AN_APP, RECHARGE]),
    "two recharges, one debit": (600, [TO_AN_APP, RECHARGE, ("ORBITM", "10-05T10:04", RECHARGE[2])]),
    "a recharge hours after another debit": (600, [TO_AN_APP, ("ORBITM", "10-05T18:00", RECHARGE[2])]),
    "a receipt beside rent of that amount": (3680, [
        ("LOTUSB", "10-05T10:00", "Rs 1,840.00 debited from A/c XX9034 to Meera Nair for rent"),
        ("RIVERP", "10-05T14:00", "We have received your payment of Rs 1,840.00 for consumer no 55012."),
    ]),
    "instalments": (24000, [PURCHASE, CONVERSION, ("LOTUSB", "11-05T10:00", "EMI of Rs 4,000.00 debited on card XX4471 for FERN DIGITAL")]),
    "instalments that name no shop": (24000, [PURCHASE, CONVERSION, ("LOTUSB", "11-05T10:00", "EMI of Rs 4,000.00 debited on card XX4471")]),
    "instalments without their purchase": (4000, [("LOTUSB", "11-05T10:00", "EMI of Rs 4,000.00 debited on card XX4471 for FERN DIGITAL")]),
    "a debit that fails": (0, [DEBIT, FAILURE]),
    "a debit that fails and is reversed": (0, [DEBIT, FAILURE, REVERSAL]),
    "a failure, then a second attempt": (799, [
        ("LOTUSB", "10-05T09:55", "Your payment of Rs 799.00 to FERN BOOKS failed. Ref 612345678900"), DEBIT,
    ]),
    "a failed payment that is only a refund": (1000, [
        ("LOTUSB", "10-05T10:00", "Rs 1,000.00 debited from A/c XX4471 to SWIGGY"),
        ("LOTUSB", "10-05T11:00", "Your payment of Rs 797.00 to FERN BOOKS failed. Refund of Rs 797.00 has been credited to A/c XX4471."),
    ]),
    "a reversal whose debit was never booked": (0, [REVERSAL]),
    "a bounced instalment": (0, [
        ("LOTUSB", "10-05T10:00", "EMI of Rs 4,500.00 debited from A/c XX9034 for TEAK FINANCE"),
        ("TEAKFN", "10-06T10:00", "Your EMI of Rs 4,500.00 for TEAK FINANCE has bounced."),
    ]),
    "an own transfer with two references": (0, [
        ("LOTUSB", "10-05T10:00", "Rs 10,000.00 debited from A/c XX9034 to MEERA NAIR. Ref 612345678901"),
        ("TEAKBK", "10-05T10:40", "Rs 10,000.00 credited to A/c XX5520 from MEERA NAIR. Ref N3070012"),
    ]),
    "a card bill paid through an app": (8200, [
        ("TEAKBK", "10-05T10:00", "Rs 8,200.00 spent on Credit Card XX4471 at FERN DIGITAL"),
        ("LOTUSB", "11-05T10:00", "Rs 8,200.00 debited from A/c XX9034 to cardclub@lotus"),
        ("TEAKBK", "11-07T10:00", "Payment of Rs 8,200.00 received on your Credit Card XX4471"),
    ]),
}  # fmt: skip


def rows_of(messages):
    return [(str(n), who, f"2026-{when}", text) for n, (who, when, text) in enumerate(messages)]


def total(ledger, direction):
    return Decimal(ledger.result(f'total(direction="{direction}")').split()[-1].replace(",", ""))


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("case", CASES)
def test_spending_is_right_and_nothing_is_income(ledger, case, step):
    spent, messages = CASES[case]
    for row in rows_of(messages)[::step]:
        ledger.add(row)
    assert (total(ledger, "out"), total(ledger, "in"), ledger.unread()) == (spent, 0, [])


def test_a_failure_that_may_be_a_second_attempts_is_a_doubt(ledger):
    ledger.add(*rows_of([DEBIT, (*FAILURE[:2], "Your payment of Rs 799.00 to FERN BOOKS failed.")]))
    assert total(ledger, "out") == 799
    assert "may undo a payment" in ledger.unread()[0].reason


def test_an_unmatched_reversal_is_listed_and_named_beside_the_total(ledger):
    ledger.add(*rows_of([REVERSAL]))
    assert ledger.result('total(direction="refund")') == "INR 799.00"
    assert (
        "not net of 1 refund (INR 799.00)" in ledger.work_out('total(direction="out")').warnings[0]
    )


def test_a_receipt_counts_again_once_its_debit_is_gone(ledger):
    ledger.add(*rows_of([TO_AN_APP, RECHARGE]))
    delete_message(ledger.services.ledgers, ledger.caller, "0")
    assert total(ledger, "out") == 299


def import_statement(ledger, tmp_path, title, row):
    statement = tmp_path / "october.csv"
    statement.write_text(f"{title}\nDate,Narration,Debit (INR),Credit (INR)\n2026-10-05,{row},\n")
    assert import_files(ledger.services.intake(), ledger.caller, [statement]).added == 1


def test_what_was_entered_by_hand_meets_its_statement_row(ledger, tmp_path):
    ledger.add(("hand", "LOTUSB", "2026-10-05T10:00", "Acct 9034: FERN BOOKS Rs 450.00"))
    correct_entry(
        ledger.services.ledgers, ledger.caller, "hand", Correction("out", Decimal(450), "INR")
    )
    import_statement(ledger, tmp_path, "Statement", "FERN BOOKS,450.00")
    assert total(ledger, "out") == 450


@pytest.mark.parametrize(("bank", "spent"), [("Teak Bank", 4000), ("Lotus Bank", 2000)])
def test_only_its_own_banks_row_repeats_a_message(ledger, tmp_path, bank, spent):
    ledger.add(
        ("atm", None, "2026-10-05T10:00", "Rs 2,000.00 withdrawn at ATM from Lotus Bank A/c XX9034")
    )
    import_statement(ledger, tmp_path, f"{bank} statement", "RENT SHARE,2000.00")
    assert total(ledger, "out") == spent
