import gc

from hypothesis import given, settings
from hypothesis import strategies as st

from coatcheck.masking.detection import known_names, words
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.detection.words import cut
from coatcheck.masking.lexicon.tokens import word_key
from coatcheck.masking.lexicon.vocabulary import Memo, Tier
from coatcheck.masking.recognizers.people import recognizer
from tests.masking.marks import default_detector

PARTS = [*"aAcB1 /'\n\r\\néÉ\u0301ж绿๑²", "\\n", "Ilse", "a/c"]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=16).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS)
def test_the_short_cuts_give_the_words_of_the_full_patterns(text):
    for module in (words, known_names):
        pieces = cut(text, module._WORD, module._ASCII_WORD)
        expected = [(*word.span(), word[0]) for word in module._WORD.finditer(text)]
        assert list(zip(*pieces, strict=True)) == expected
    *_, as_code = known_names._readings(text + " aB")
    found = known_names._WORD_OF_CODE.finditer(text + " aB")
    assert list(zip(*as_code, strict=True)) == [(*one.span(), word_key(one[0])) for one in found]


def test_the_blocks_hold_every_letter_of_the_unspaced_scripts():
    below_the_open_range = "".join(map(chr, range(0x3000)))
    letters = recognizer._SCRIPTS.findall(below_the_open_range)
    assert letters
    assert all(map(recognizer._STRETCH.match, letters))


def test_a_remembered_word_is_still_read_in_the_languages_of_each_text():
    for _ in range(2):
        assert words.split_words("pago")[0].tier is Tier.UNKNOWN
        assert words.split_words("pago realizado con su tarjeta")[0].tier > Tier.UNKNOWN


def test_no_name_stays_in_a_memo_that_owners_share():
    text = "Ask Kevin Zorblatt and Иванов about the invoice. Rs.450.00 paid to SWIGGY via UPI."
    for profile in Profile:
        assert default_detector().detect(text, Context(profile))
    kept = {word for memo in gc.get_objects() if type(memo) is Memo for word in memo}
    assert "invoice" in kept
    assert not kept & {"Kevin", "Zorblatt", "Иванов", "SWIGGY"}
