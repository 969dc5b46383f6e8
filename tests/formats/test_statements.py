from datetime import date
from decimal import Decimal

import pytest

from coatcheck.errors import InvalidInput
from coatcheck.formats.rows import StatementLine
from coatcheck.formats.tables import TOO_MANY_CELLS
from tests.support.statements import movements

SENTENCES = [
    "Statement: INR 450.00 debited. UPI/77/ASHA RAO. Ref 123. Balance INR 9,000.00",
    "Statement: INR 128,435.50 credited. SALARY. Balance INR 137,435.50",
]
WITH_TITLES_AND_TOTALS = """Lotus Bank
Name,Asha Rao
Account No :,XXXX4821,Currency :,INR

Date,Narration,Chq./Ref.No.,Value Dt,Withdrawal Amt.,Deposit Amt.,Closing Balance
********,********,********,********,********,********,********
01/11/25,Opening Balance,,,,"9,450.00","9,450.00"
03/11/25,UPI/77/ASHA,0000123,03/11/25,450.00,0.00,"9,000.00"
,RAO,,,,,
15/11/25,SALARY,000000,15/11/25,,"1,28,435.50","1,37,435.50"
,Total,,,450.00,"1,28,435.50",
Opening Balance,,,,Debits,Credits,Closing Bal
45000.00,,,,450.00,"1,28,435.50","1,37,435.50"
This statement needs no signature.
"""


def table(headings, *rows):
    return f"Date;Description;{headings}\n" + "".join(f"2025-11-15;Shop;{row}\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        WITH_TITLES_AND_TOTALS,
        "Datum;Verwendungszweck;Referenz;Betrag;Saldo;Währung\n"
        "03.11.2025;UPI/77/ASHA  RAO;123;-450;9.000;INR\n"
        "15.11.2025;SALARY;;128.435,5;137.435,50;INR\n",
        "Txn Date\tParticulars\tRef\tAmount (INR)\tDr/Cr\tBalance\n"
        "3 Nov 2025\tUPI/77/ASHA RAO\t123\t450.00\tDR\t9000.00 Cr\n"
        "15 Nov 2025\tSALARY\t-\t128435.50\tCR\t137435.50 Cr\n",
        "Statement in INR\nDate,Details,Ref,Amount (Debit),Amount (Credit),Balance\n"
        '45964,UPI/77/ASHA RAO,="0123",₹450,,9000\n45976,SALARY,,,128435.5,137435.5\n',
    ],
    ids=["titles", "signed", "markers", "serial dates"],
)
def test_the_sentence_is_the_same_however_the_statement_was_saved(read, content):
    rows = read(content)
    assert [row.text for row in rows] == SENTENCES
    assert [row.received_at.date() for row in rows] == [date(2025, 11, 3), date(2025, 11, 15)]


def test_the_columns_are_carried_as_they_are(read):
    assert read(WITH_TITLES_AND_TOTALS)[0].statement == StatementLine(
        "out",
        Decimal(450),
        "UPI/77/ASHA RAO",
        "INR",
        Decimal(9000),
        "0000123",
        "XXXX4821",
        "Lotus Bank",
    )


def test_each_sheet_of_a_workbook_is_read(outline, workbook):
    header = ["Date", "Narration", "Ref", "Debit (INR)", "Credit (INR)", "Balance"]
    book = workbook(
        [["Prepared for you"]],
        [["November"], header, [date(2025, 11, 3), "UPI/77/ASHA RAO", 123, 450, None, 9000]],
        [header, ["15/11/2025", "SALARY", None, None, 128435.4 + 0.1, "1,37,435.50"]],
        [[date(2025, 11, 16), "No header", 5]],
    )
    assert outline(book) == [*SENTENCES, "sheet 5: it has no header that can be read"]


def test_a_second_header_brings_its_own_columns_and_account(read):
    first = "Account 111222\n" + table("Debit;Credit", "5;")
    rows = read(first + "Account 333444\n" + table("Credit;Debit", "6;"))
    assert movements(rows) == ["out 5.00", "in 6.00"]
    assert [row.statement.account for row in rows] == ["111222", "333444"]


@pytest.mark.parametrize(
    "amount",
    [
        *("-1234.5", "(1,234.50)", "1.234,50-", "−1 234,50 €", "-1'234.50", "-$1,234.50"),
        *("Rs.1,234.50 Dr", "1234.50(Dr)", "-1.2345E+03", "-１２３４.５"),
    ],
)
def test_each_spelling_of_a_debit(read, amount):
    assert movements(read(table("Amount", amount))) == ["out 1234.50"]


@pytest.mark.parametrize(
    ("headings", "rows", "expected"),
    [
        ("Amount", ["5.00", "6.00 Cr"], ["out", "in"]),
        ("Amount;Type", ["-5;Sale", "6;Return"], ["out", "in"]),
        ("Amount;Type", ["5;Purchase", "-6;Payment"], ["out", "in"]),
        ("Amount;Memo", ["5;", "-6;PAYMENT - THANK YOU"], ["out", "in"]),
        ("Debit;Credit", ["5;", "-6;", ";-7"], ["out", "in", "out"]),
        ("Debit;Credit", ["-5;", "-6;", "7;"], ["out", "out", "in"]),
    ],
)
def test_how_direction_is_shown_is_settled_from_the_whole_file(read, headings, rows, expected):
    assert [row.statement.direction for row in read(table(headings, *rows))] == expected


def test_amounts_without_any_direction_are_refused(refusal):
    assert "went out or came in" in refusal(table("Amount", "5.00", "6.00"))


def test_a_sign_that_contradicts_its_marker_is_not_guessed_at(read):
    assert "sign differs" in read(table("Amount;Type", "5;Dr", "6;Dr", "-7;Dr"))[2].reason


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["1.234;", "5,50;"], "out 1234.00"),
        (["1.234;", "5.50;"], "out 1.234"),
        (["1,234;JPY"], "out 1234.00"),
    ],
)
def test_the_decimal_mark_is_settled_from_the_whole_file(read, rows, expected):
    assert movements(read(table("Debit;Currency", *rows)))[0] == expected


@pytest.mark.parametrize("row", ["1.234;", "1,234;KWD"])
def test_an_unsettled_decimal_mark_is_refused(refusal, row):
    assert "line 2 could have a decimal point or a decimal comma" in refusal(
        table("Debit;Currency", row)
    )


def test_the_titles_period_can_settle_the_order_of_dates(read, refusal):
    rows = "Date,Description,Debit\n03/11/2025,Shop,5\n"
    assert "--date-order" in refusal(rows)
    assert read(f"Period: 01/11/2025 to 30/11/2025\n{rows}")[0].received_at.month == 11


def test_a_row_that_cannot_be_trusted_is_skipped_with_the_reason(read):
    rows = read(
        "Date,Description,Debit,Credit,Status\n2025-11-15,TOTAL,40,,\n2025-11-15,Shop,5,6,\n"
        "2025-11-15,Shop,abc,,\n2025-11-15,Shop,5,,Declined\n2025-11-15,Shop,,1,200.00,\n"
        "2025-02-31,Shop,5,,\n,Shop,5,,\nyesterday,Shop,5,,\n2025-11-15,Shop,1.2E+11,,\n"
    )
    assert movements(rows) == [
        "out 40.00",
        "it has both a debit and a credit",
        "its amount is not a number",
        "it is marked as declined",
        TOO_MANY_CELLS,
        "its date cannot be read",
        "it has no date",
        "it has no date",
        "its amount is not a number",
    ]


def test_an_overdrawn_balance_is_negative_and_an_unknown_currency_is_kept(read):
    [row] = read(table("Debit;Balance;Currency", "5;20.00 Dr;USDT"))
    assert (row.statement.balance, row.statement.currency) == (-20, "USDT")


def test_identical_rows_are_separate_payments(read):
    assert [row.repeat for row in read(table("Debit", "5", "6", "5", "5"))] == [0, 0, 1, 2]


def test_a_marker_after_the_balance_is_the_balances_own(read):
    [row] = read(table("Amount;Dr/Cr;Balance;Dr/Cr", "5;CR;20;DR"))
    assert (row.statement.direction, row.statement.balance) == ("in", -20)


def test_a_total_with_a_date_is_no_payment(read):
    totals = "2025-11-30;Total debits;5\n2025-11-30;Total;5\n"
    assert movements(read(table("Debit", "5") + totals)) == [
        "out 5.00",
        "it is the last row and seems to be the total",
    ]


@pytest.mark.parametrize(
    ("headings", "is_statement"),
    [
        ("Text;Memo", True),
        ("Message;Description", True),
        ("Message;Tag", False),
        ("Text;From", False),
    ],
)
def test_messages_with_an_amount_column_are_told_from_a_statement(read, headings, is_statement):
    [row] = read(f"Date;Amount;{headings}\n2025-11-15;-5;one;two\n")
    assert (row.statement is not None) == is_statement


def test_markers_that_disagree_are_not_guessed_between(read):
    rows = read(table("Amount;Dr/Cr;Type", "5;DR;Debit", "6;DR;Credit"))
    assert movements(rows) == ["out 5.00", "it is marked as both a debit and a credit"]


def test_a_column_of_ones_own_remarks_does_not_change_the_sentence(outline):
    assert outline(table("Debit;Remarks", "5;checked")) == outline(table("Debit", "5"))


def test_signs_that_could_be_a_cards_or_an_accounts_are_refused(read):
    rows = ["10.00", "20.00", "30.00", "40.00", "-100.00"]
    with pytest.raises(InvalidInput, match="--positive out"):
        read(table("Amount", *rows))
    assert movements(read(table("Debit", *rows)))[3:] == ["out 40.00", "in 100.00"]
