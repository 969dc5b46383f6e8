import pytest

from coatcheck.masking.lexicon.forms import is_ordinary


@pytest.mark.parametrize(
    "word", ["table", "Colour", "DEBITED", "avl", "don't", "bank's", "खाते", "платежами", "وحسابكم"]
)
def test_ordinary_words(word):
    assert is_ordinary(word)


@pytest.mark.parametrize("word", ["ravi", "john", "swiggy", "Ravi's", "Иванов", "علي", "pago"])
def test_names_and_words_of_a_language_that_no_text_has_shown(word):
    assert not is_ordinary(word)
