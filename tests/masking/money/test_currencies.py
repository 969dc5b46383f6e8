import pytest

from coatcheck.masking.money.currencies import is_currency, resolve_currency


@pytest.mark.parametrize(
    ("sign", "preferred", "code"),
    [
        ("Rs.", (), "INR"),
        ("Rs", ("USD", "PKR"), "PKR"),
        ("$", (), "USD"),
        ("$", ("COP",), "COP"),
        ("kr", ("NOK",), "NOK"),
        ("€", ("INR",), "EUR"),
        ("usd", ("CAD",), "USD"),
        ("руб.", (), "RUB"),
        ("apples", (), None),
        ("", (), None),
    ],
)
def test_a_sign_means_the_owners_currency_or_else_the_likeliest(sign, preferred, code):
    assert resolve_currency(sign, preferred) == code


@pytest.mark.parametrize("word", ["top", "ALL", "try", "le", "Bob"])
def test_an_ordinary_word_is_not_taken_for_a_currency(word):
    assert not is_currency(word)
