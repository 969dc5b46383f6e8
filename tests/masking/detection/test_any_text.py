from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.masking.marks import BALANCED, default_detector

PIECES = [
    *("Kevin", "Mr", "van", "A", "O'", "'s", "İ", "ß", "Иван", "王", "さん", "अमित", "my name is"),
    *("12", "Oak", "St", "Apt", "rue", "address:", "4111", "+44", "DE89", "IBAN", "ssn", "dob"),
    *("password", "token", "://", "Bearer", "a@b.org", "#person_1", "\u200b", "\u0301", "\ud83d"),
    *" \n.,:=-_@\"'\\()\0",
    *(" ",) * 8,
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=24).map("".join))
def test_any_mixture_of_cues_gives_spans_that_can_be_spliced(text):
    found = default_detector().detect(text, BALANCED)
    assert all(0 <= one.start < one.end <= len(text) for one in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
