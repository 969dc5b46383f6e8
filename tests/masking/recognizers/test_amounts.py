from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.masking.detection.scan import Context
from coatcheck.masking.values import Money
from tests.masking.marks import remarked, unmarked
from tests.masking.strictly import monies, strictly, values


@pytest.mark.parametrize(
    ("example", "value", "currency"),
    [
        ("Paid Rs. «1,250.50».", "1250.50", "INR"),
        ("Paid Rs.«1,28,435.00» today", "128435.00", "INR"),
        ("Paid Rs «500»/- in cash", "500", "INR"),
        ("Debited forRs.«75» today", "75", "INR"),
        ("Debited with INR «.50» today", "0.50", "INR"),
        ("PAID RS.«29» TODAY", "29", "INR"),
        ("برداشت «۱۵٬۰۰۰» ریال", "15000", "IRR"),
        ("Cargo de «1.284,35» EUR", "1284.35", "EUR"),
        ("Покупка «12 500,00» руб.", "12500.00", "RUB"),
        ("Покупка «350»р", "350", "RUB"),
        ("Paid CHF «4'100.20»", "4100.20", "CHF"),
        ("Paid KWD «45.500»", "45.500", "KWD"),
        ("Achat «86,450» TND", "86.450", "TND"),
        ("Paid KWD «1,045.500»", "1045.500", "KWD"),
        ("Paid Rp«45.500»", "45500", "IDR"),
        ("Paid PKR «12.000.00»", "12000.00", "PKR"),
        ("Paid R$ «7,90»", "7.90", "BRL"),
        ("Paid $«20» CAD", "20", "CAD"),
        ("Debit of N«5,000.00» done", "5000.00", "NGN"),
        ("Debit of R-«400.00» done", "400.00", "ZAR"),
        ("Sent at 4:10 PMKsh«2,500.00» in all", "2500.00", "KES"),
        ("خصم «٤٥٫٧٥» ر.س", "45.75", "SAR"),
        ("شراء بـ«60» SAR", "60", "SAR"),
        ("₹«१,२००» का भुगतान", "1200", "INR"),
        ("Paid ￥«１２００»", "1200", "JPY"),
        ("Paid Rs «1\u200b25\u200b0»", "1250", "INR"),
        ("Paid Rs «2.5k»", "2500", "INR"),
        ("A loan of Rs «1.2 lakh»", "120000", "INR"),
        ("A loan of Rs «1.5 Cr»", "15000000", "INR"),
        ("Bal Rs «15.00» Cr", "15.00", "INR"),
        ("Paid $«8,000.00» MN", "8000.00", "USD"),
        ("Paid «two thousand five hundred and ten» rupees", "2510", "INR"),
        ("Paid Rupees «One Lakh Twenty Thousand» only", "120000", "INR"),
        ("usko «do hazar» bhej dena", "2000", None),
        ("Your account was debited by «20.0» today", "20.0", None),
        ("Amt: «7850» DR", "7850", None),
        ("Account alert\n-«1500»\nThank you", "1500", None),
    ],
)
def test_an_amount_has_its_exact_value_and_its_sign_stays_outside(example, value, currency):
    assert strictly(example, "amount", "balance") == example
    [money] = monies(unmarked(example))
    assert (money.value, money.currency) == (Decimal(value), currency)


@given(st.integers(0, 10**12), st.sampled_from([",.", ".,", " ,", " .", "'."]))
def test_any_grouping_gives_the_same_value(cents, separators):
    value = Decimal(cents) / 100
    written = f"{value:,.2f}".translate(str.maketrans(",.", separators))
    assert monies(f"Paid EUR {written} today") == [Money(value, "EUR", "EUR")]


@pytest.mark.parametrize(
    "example",
    [
        "Card 4410 USD «50.00» spent",
        "Oplata «37.80» BYN 12345",
        "Spent on 5 May 2025 USD «50»",
        "Spent Rs «12» May 2025",
        "Oplata «12.90» BYN at SHOP N77",
        "Text 1234 to 56767 to get Rs «50»",
    ],
)
def test_a_currency_belongs_to_one_number(example):
    assert strictly(example, "amount") == example


def test_an_amount_glued_to_a_date_keeps_its_value():
    [money] = monies("Spent Rs.640.002025-03-09 on your card")
    assert money.value == Decimal("640.00")


@pytest.mark.parametrize(
    "text", ["Paid two fifty rupees", "Balance AED **30.10", "Balance AED X,480.10", "Rs 500 100"]
)
def test_an_unclear_amount_is_masked_but_has_no_value(text):
    assert monies(text) == [None]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("Rs 50 debited. Avl Bal Rs 900. Avl Lmt Rs 70", "moved balance limit"),
        ("Your balance is debited for INR 50", "moved"),
        ("Available balance in account XX1234 as on 01-02-25 is INR 900", "balance"),
        ("Sent Ksh50.00. Transaction cost, Ksh7.00. New balance is Ksh9.00", "moved fee balance"),
        ("A charge of $40 was made", "moved"),
        ("Took $40 and a $3 fee. You have $12 left", "moved fee balance"),
        ("Paid GHS 8. Fee charged: GHS 1", "moved fee"),
        ("Spent $5. Credit available $600", "moved limit"),
        ("Spent Rs 5. Total outstanding Rs 600", "moved limit"),
        ("Spent Rs 5 Bal Rs 600", "moved balance"),
        ("Покупка 50р Комиссия 1р Баланс: 70р", "moved fee balance"),
    ],
)
def test_the_words_beside_an_amount_give_its_role(text, roles):
    assert [money.role for money in monies(text)] == roles.split()


def test_balances_and_limits_are_of_the_kind_balance():
    kinds = [kind for kind, _ in values("Fee Rs 5. Balance Rs 60. Limit Rs 700")]
    assert kinds == ["amount", "balance", "balance"]


def test_the_owners_currencies_settle_a_sign():
    [money] = monies("Paid Rs. 90", Context(currencies=("USD", "NPR")))
    assert (money.currency, money.sign) == ("NPR", "Rs.")


def test_a_bare_amount_takes_the_only_currency_of_its_message():
    assert monies("Paid AED 9.00. Bal 20.00")[1] == Money(Decimal(20), "AED", "", "balance")


@pytest.mark.parametrize(
    "example",
    [
        "It needs PHP 8.1 and is under BSD-3-Clause.",
        "See ticket CAD-1234, or the top 5 of all 20.",
        "echo \"$1\" | awk '{print $2}'",
        "The ratio was 1,024.50 in version 2.10, with 4k rows.",
        "It costs $«5» a month, or «40» euros a year.",
    ],
)
def test_balanced_masks_prices_and_leaves_other_numbers(example):
    assert remarked(example) == example


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("GBP1,350.0719MAR", "1350.07"),
        ("INR 7,210.0009-Mar-25", "7210.00"),
        ("Rs.640.0014:22", "640.00"),
        ("Rs 1,50009-03-2025", "1500"),
        ("EUR 23,5009.03.2025", "23.50"),
        ("KWD 23.50519MAR", "23.505"),
        ("KWD 23.505 Mar", "23.505"),
        ("Rs 50019Mar25", None),
    ],
)
def test_a_glued_date_never_changes_a_value(written, value):
    [money] = monies(f"Card XX4417 spent {written} at ZORB")
    assert (money and str(money.value)) == value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Karta *4417 21.06 pokupka 450.00 RUB", [("450.00", "moved")]),
        ("Card XX4417 21.06 ZORB EUR 45.10 paid", [("45.10", "moved")]),
        ("Card XX4417 ZORB 21.06 Bal EUR 45.10", [("21.06", "moved"), ("45.10", "balance")]),
        ("Total amt due INR 4,500. Min due INR 200", [("4500", "limit"), ("200", "limit")]),
        ("Total amount due of Rs 4,500 has been debited", [("4500", "moved")]),
        ("Покупка 450р. Бал. 1200р", [("450", "moved"), ("1200", "balance")]),
        ("SD TK 4417 -50,000VND. SD 90,000VND", [("50000", "moved"), ("90000", "balance")]),
    ],
)
def test_days_dues_and_balances_are_not_money_that_moved(text, expected):
    assert [(str(money.value), money.role) for money in monies(text)] == expected


def test_earnings_are_an_amount_in_prose_without_a_currency():
    assert remarked("age: 41, salary: «85000»") == "age: 41, salary: «85000»"
