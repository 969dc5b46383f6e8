import pytest

from coatcheck.masking.lexicon.phrases import PhraseBook, longest
from coatcheck.masking.lexicon.tokens import tokenise


@pytest.mark.parametrize(
    ("phrase", "hit", "miss"),
    [
        ("paid", "PAID.", "prepaid"),
        ("paid|sent you", "sent you", "sent yours"),
        ("has been? paid", "has paid", "has not paid"),
        ("списан*", "Списано", "список"),
        ("sent .. to", "sent it all to", "sent. To"),
        ("sent .. to", "sent a b c d e f to", "sent a b c d e f g to"),
        ("sent ~ to", "sent a b to", "sent a b c to"),
        ("^pay", "Hello. Pay now", "we pay"),
        ("your $account", "your a/c", "your card"),
        ("débité", "DEBITE", "debit"),
        ("مبلغ", "بمبلغ", "مبلغين"),
        ("เงินเข้า", "มีเงินเข้าบัญชี", "เงินออก"),
        ("ref no <number>", "Ref. No. 12", "Ref! No 12"),
    ],
)
def test_a_phrase_matches_what_its_notation_says(phrase, hit, miss):
    book = PhraseBook()
    book.add("label", phrase, {"account": "a/c wallet"})
    assert [match.label for match in book.find(tokenise(hit))] == ["label"]
    assert book.find(tokenise(miss)) == []


def test_the_longer_of_two_overlapping_phrases_wins():
    book = PhraseBook()
    book.add("money", "credit")
    book.add("plastic", "credit card")
    matches = longest(book.find(tokenise("credit card credit")))
    assert [match.label for match in matches] == ["plastic", "money"]


@pytest.mark.parametrize(
    ("phrase", "spellings", "miss"),
    [
        ("снятие", ["snyatie", "Snjatiye", "SNIATIE", "Cнятиe"], "snyat"),
        ("зарахування", ["zarahuvannya", "zarakhuvannia"], "zarah"),
        ("ჩარიცხვა", ["Charicxva", "charitskhva"], "charity"),
        ("наличн*", ["nalichnyh", "nalichnykh", "nalichnix"], "nalich"),
        ("на счет", ["na schet", "na shet"], "schet"),
        ("привет", ["Привет"], "privet"),  # An English word is only itself.
    ],
)
def test_a_phrase_that_folds_matches_its_transliterations(phrase, spellings, miss):
    book = PhraseBook()
    book.add("label", phrase, folds=True)
    assert [spelling for spelling in spellings if not book.find(tokenise(spelling))] == []
    assert book.find(tokenise(miss)) == []
