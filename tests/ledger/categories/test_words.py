from decimal import Decimal
from importlib.resources import files

import pytest
import yaml

from coatcheck.ledger.categories import CATEGORIES, category_by_words
from coatcheck.ledger.reading.facts import Payment
from coatcheck.masking.lexicon.tokens import tokenise


def category(party, text="", direction="out", **facts):
    return category_by_words(Payment(direction, Decimal(90), "INR", party, **facts), tokenise(text))


@pytest.mark.parametrize(
    ("party", "expected"),
    [
        ("PYU*SWIGGY", "food"),
        ("Swiggy Instamart", "groceries"),
        ("UBER EATS", "food"),
        ("Uber India", "transport"),
        ("zomato.order@okbank", "food"),
        ("Leela Medicals", "health"),
        ("Huber Trenton", "transfers"),
        ("Ola Hansen", "transfers"),
        ("Amazon Pay", None),
        (None, None),
    ],
)
def test_whole_words_of_the_party_decide(party, expected):
    assert category(party) == expected


def test_the_message_decides_when_the_party_does_not():
    assert category("Ravi", "Payment of Rs. 500 to Ravi for dinner.") == "food"
    assert category("Uber", "Paid Rs 90 to Uber after dinner.") == "transport"


def test_a_footer_is_ignored():
    assert category("Ravi", "Paid Rs 90 to Ravi. Get a loan today. Insurance too.") is None


def test_cash_is_cash_wherever_the_machine_stands():
    assert category("Lake Fuels", "Rs 900 withdrawn at ATM Lake Fuels") == "cash"


def test_income_takes_no_spending_category_but_a_refund_does():
    assert category("City Hospital", "Salary credited", "in") == "salary"
    assert category("City Hospital", "Rs 90 credited", "in") is None
    assert category("City Hospital", "Rs 90 refunded", "in", is_refund=True) == "health"


def test_a_transfer_that_cost_a_fee_is_not_a_fee():
    assert category(None, "Rs 90 debited as service charge") == "fees"
    assert category("Ravi", "Rs 90 sent. Service charge Rs 2", fee=Decimal(2)) is None


@pytest.mark.parametrize("name", ["category_words.yaml", "category_examples.yaml"])
def test_the_lists_name_only_known_categories(name):
    listed = (files("coatcheck.ledger") / name).read_text(encoding="utf-8")
    assert set(yaml.safe_load(listed)) - {"none"} <= set(CATEGORIES)
