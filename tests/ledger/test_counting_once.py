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
    "a reversal in a narration": (0, [
        ("GTBank", "12-01T10:00:00", "Acct: ******5521\nAmt: NGN1,000.00 DR\nDesc: POS PURCHASE EBEANO LANG\nAvail Bal: NGN99,000.00"),
        ("GTBank", "12-01T10:05:00", "Acct: ******5521\nAmt: NGN1,000.00 CR\nDesc: RVSL POS PURCHASE EBEANO LANG\nAvail Bal: NGN100,000.00"),
    ]),
    "two cards that name nobody": (0, [
        ("900", "12-01T10:00:00", "MIR-4410 10:00 perevod 10 000r Balans: 40 000r"),
        ("900", "12-01T10:00:05", "VISA3091 10:00 zachislenie 10 000r Balans: 150 000r"),
    ]),
    "a lender's receipt that names the loan": (8450, [
        ("VM-HDFCBK-S", "12-01T10:00:00", "UPDATE: INR 8,450.00 debited from HDFC Bank XX4821 on 01-Dec-26. Info: ACH D- BAJAJ FINANCE-48213377. Avl bal:INR 50,000.00"),
        ("VK-BAJAJF", "12-02T11:00:00", "Dear Customer, we have received your EMI of Rs.8450 for loan a/c no. 4070CD19. Thank you. Bajaj Finance"),
    ]),
    "a message delivered twice, timed to the second": (2475, [
        ("VM-HDFCBK-S", "12-01T10:00:10", "Spent Rs.2475 On HDFC Bank Card 7733 At DMART On 2026-12-01:10:00:07.Not You? Call 18002586161"),
        ("VM-HDFCBK-S", "12-01T10:01:40", "Spent Rs.2475 On HDFC Bank Card 7733 At DMART On 2026-12-01:10:00:07.Not You? Call 18002586161"),
    ]),
    "an operator's receipt with the airtime's balance": (250, [
        ("MPESA", "12-01T09:00:00", "UAB1CD2EF3 Confirmed. Ksh200.00 paid to NAIVAS. New M-PESA balance is Ksh1,000.00. Transaction cost, Ksh0.00."),
        ("MPESA", "12-01T10:00:00", "UAB4GH5JK6 confirmed.You bought Ksh50.00 of airtime on 1/12/26 at 10:00 AM.New M-PESA balance is Ksh950.00. Transaction cost, Ksh0.00."),
        ("Safaricom", "12-01T10:00:10", "Recharge of 50.00 KSH by Mpesa account was successful. Balance is 53.40 KSH, expiry date 2027-03-01."),
    ]),
    "an app's late echo": (1385, [
        ("VM-HDFCBK-S", "12-01T10:00:00", "Sent Rs.1385.00\nFrom HDFC Bank A/C *4821\nTo RAMESH KUMAR\nRef 612345678901"),
        ("JD-PHONPE", "12-01T10:25:00", "You paid Rs.1385 to Ramesh Kumar using PhonePe. Txn ID T261201100012345678"),
    ]),
    "an app's echo whose id passes for a card": (1385, [
        ("JD-PHONPE", "12-01T10:00:08", "You paid Rs.1385 to Ramesh Kumar using PhonePe. Txn ID T274612453230723951"),
        ("VM-HDFCBK-S", "12-01T10:00:18", "Sent Rs.1385.00\nFrom HDFC Bank A/C *4821\nTo RAMESH KUMAR\nOn 01/12/26\nRef 988013173134\nNot You?\nCall 18002586161/SMS BLOCK UPI to 7308080808"),
    ]),
    "a refund in an unknown language": (220, [
        ("Kletturbanki", "12-01T10:00:00", "Keyp 100,00 DKK hjá EFFO við korti *7719. Salda: 900,00 DKK"),
        ("Kletturbanki", "12-02T10:00:00", "Keyp 50,00 DKK hjá EFFO við korti *7719. Salda: 850,00 DKK"),
        ("Kletturbanki", "12-03T10:00:00", "Keyp 70,00 DKK hjá EFFO við korti *7719. Salda: 780,00 DKK"),
        ("Kletturbanki", "12-04T10:00:00", "Keyp 80,00 DKK hjá EFFO við korti *7719. Salda: 700,00 DKK"),
        ("Kletturbanki", "12-05T10:00:00", "Afturgjald 80,00 DKK frá EFFO á kort *7719. Salda: 780,00 DKK"),
        ("Kletturbanki", "12-06T10:00:00", "Keyp 30,00 DKK hjá EFFO við korti *7719. Salda: 750,00 DKK"),
        ("Kletturbanki", "12-07T10:00:00", "Afturgjald 30,00 DKK frá EFFO á kort *7719. Salda: 780,00 DKK"),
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


BOOKS = {
    "a debit card between payments that state no balance": ("4821", "8700.00", "2026-12-03", [
        ("VM-HDFCBK-S", "12-01T10:00:00", "INR 9,000.00 deposited in HDFC Bank A/c XX4821 for NEFT Cr-ACME-SALARY.Avl bal INR 10,000.00"),
        ("VM-HDFCBK-S", "12-01T12:00:00", "Sent Rs.300.00\nFrom HDFC Bank A/C *4821\nTo RAMESH KUMAR\nRef 612345678901"),
        ("VM-HDFCBK-S", "12-02T10:00:00", "Spent Rs.500 From HDFC Bank Card x9156 At DMART Bal Rs.9200.00"),
        ("VM-HDFCBK-S", "12-02T12:00:00", "Spent Rs.100 From HDFC Bank Card x9156 At DMART Bal Rs.9100.00"),
        ("VM-HDFCBK-S", "12-03T10:00:00", "Sent Rs.400.00\nFrom HDFC Bank A/C *4821\nTo SUNITA DEVI\nRef 612345678977"),
        ("VM-HDFCBK-S", "12-04T10:00:00", "Available Bal in HDFC Bank A/c XX4821 as on yesterday:03-Dec-26 is INR 8,700.00. Cheques are subject to clearing."),
    ]),
    "a card's bill, which leaves the account": ("4821", "6500.00", "2026-12-03", [
        ("VM-HDFCBK-S", "12-01T10:00:00", "INR 9,000.00 deposited in HDFC Bank A/c XX4821 for NEFT Cr-ACME-SALARY.Avl bal INR 10,000.00"),
        ("VM-HDFCBK-S", "12-02T10:00:00", "Sent Rs.3000.00\nFrom HDFC Bank A/C *4821\nTo CRED Club\nRef 612345678901"),
        ("VM-HDFCBK-S", "12-02T10:06:00", "DEAR HDFCBANK CARDMEMBER, PAYMENT OF Rs. 3000.00 RECEIVED TOWARDS YOUR CREDIT CARD ENDING WITH 7733 ON 2-12-2026.YOUR AVAILABLE LIMIT IS RS. 200000.00"),
        ("VM-HDFCBK-S", "12-03T10:00:00", "INR 500.00 debited from HDFC Bank XX4821. Info: ACH D- LIC. Avl bal:INR 6,500.00"),
    ]),
    "yesterday's balance": ("4821", "9700.00", "2026-12-02", [
        ("VM-HDFCBK-S", "12-01T10:00:00", "INR 9,000.00 deposited in HDFC Bank A/c XX4821 for NEFT Cr-ACME-SALARY.Avl bal INR 10,000.00"),
        ("VM-HDFCBK-S", "12-02T10:00:00", "Sent Rs.300.00\nFrom HDFC Bank A/C *4821\nTo RAMESH KUMAR\nRef 612345678901"),
        ("VM-HDFCBK-S", "12-03T09:00:00", "Sent Rs.200.00\nFrom HDFC Bank A/C *4821\nTo SUNITA DEVI\nRef 612345678955"),
        ("VM-HDFCBK-S", "12-03T11:00:00", "Available Bal in HDFC Bank A/c XX4821 as on yesterday:02-Dec-26 is INR 9,700.00. Cheques are subject to clearing."),
    ]),
}  # fmt: skip


@pytest.mark.parametrize("case", BOOKS)
def test_one_account_holds_the_money_and_has_no_gap(ledger, case):
    *expected, messages = BOOKS[case]
    ledger.add(*rows_of(messages))
    held = [[a.id, a.balance, str(a.as_of)] for a in ledger.accounts().values() if a.balance]
    assert (held, ledger.check().gaps) == ([expected], [])


def test_a_balance_names_what_has_moved_since(ledger):
    ledger.add(*rows_of(BOOKS["yesterday's balance"][-1]))
    assert "by -INR 200.00" in " ".join(ledger.work_out("balance()").warnings)


def test_repaying_an_overdraft_is_no_more_spending(ledger):
    ledger.add(*rows_of([
        ("MPESA", "12-01T09:00:00", "UAB1CD2EF3 Confirmed. Ksh200.00 paid to NAIVAS. New M-PESA balance is Ksh100.00. Transaction cost, Ksh0.00."),
        ("MPESA", "12-01T10:00:00", "UAB4GH5JK6 Confirmed. Ksh600.00 paid to NAIVAS. New M-PESA balance is Ksh0.00. Transaction cost, Ksh0.00."),
        ("MPESA", "12-01T10:00:03", "UAB4GH5JK6 Confirmed. Fuliza M-PESA amount is Ksh 500.00. Access Fee charged Ksh 5.00. Total Fuliza M-PESA outstanding amount is Ksh505.00 due on 31/12/26."),
        ("MPESA", "12-02T10:00:00", "UAC7LM8NP9 Confirmed.You have received Ksh2,000.00 from JANE WANJIRU 0722113344 New M-PESA balance is Ksh2,000.00."),
        ("MPESA", "12-02T10:00:25", "UHKNBEMPZZ Confirmed. Ksh 505.00 from your M-PESA has been used to fully pay your outstanding Fuliza M-PESA. Available Fuliza M-PESA limit is Ksh 5000.00. Your M-PESA balance is 1495.00."),
    ]))  # fmt: skip
    assert total(ledger, "out") == 800


def test_a_cards_message_meets_its_accounts_row_by_the_balance(ledger, tmp_path):
    text = "Spent Rs.500 From Lotus Bank Card x9156 At DMART Bal Rs.9500.00"
    ledger.add(("card", "LOTUSB", "2026-10-05T10:00", text))
    statement = tmp_path / "october.csv"
    statement.write_text(
        "Lotus Bank Account No: 50100123454821 INR\nDate,Narration,Debit,Credit,Balance\n"
        "2026-10-05,POS DMART,500,,9500.00\n"
    )
    import_files(ledger.services.intake(), ledger.caller, [statement])
    assert total(ledger, "out") == 500


def test_a_friend_who_pays_back_at_once_is_no_own_transfer(ledger):
    ledger.add(
        ("lent", "LOTUSB", "2025-10-05T10:00", "Rs 200.00 debited from A/c XX9034 to MEERA NAIR. UPI Ref 612345678901"),
        ("back", "TEAKBK", "2025-10-05T10:10", "Rs 200.00 credited to A/c XX5520 from MEERA NAIR. UPI Ref 698765432109"),
    )  # fmt: skip
    assert {i: e.direction for i, e in ledger.entries().items()} == {"lent": "out", "back": "in"}


def test_a_limit_that_never_moves_does_not_make_two_payments_one(ledger):
    spent = "Spent INR {} on Card XX7315 at OAK CAFE on 11-01-25 {}. Avl Lmt INR 1,20,000.00"
    times = {"08:00": 70, "09:00": 90, "09:56": 500, "10:00": 500}
    ledger.add(
        *(
            (at.replace(":", ""), "LOTUSB", f"2025-01-11T{at}", spent.format(n, at))
            for at, n in times.items()
        )
    )
    ledger.add(("again", "LOTUSB", "2025-01-11T10:01", spent.format(500, "10:00")))
    assert ledger.result("total()") == "INR 1,160.00"


@pytest.mark.parametrize("reference", ["UPI:918426318555", "UPI/917921064882"])
def test_a_reference_like_a_phone_number_keeps_a_friends_repayment_apart(ledger, reference):
    paid = f"Rs 20.00 debited from A/c XX6643 to FARHAN QUILL. {reference}."
    back = "Rs.20.00 credited to A/c XX4410 from FARHAN QUILL. UPI Ref 270396621139"
    ledger.add(("a", "LOTUSB", "2025-01-11T15:14", paid), ("b", "TEAKBK", "2025-01-11T16:37", back))
    assert ledger.result('total(direction="out")') == "INR 20.00"
