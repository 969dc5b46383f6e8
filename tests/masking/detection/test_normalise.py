import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.masking.detection.normalise import normalise


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Ｒｓ\u00a0５００", "Rs 500"),
        ("𝗌𝗉𝖾𝗇𝗍", "spent"),
        ("Ra\u200bv\u00adi", "Ravi"),
        ("١٬٢٣٤٫٥ ६७", "1,234.5 67"),
        ("10² ½", "10² ½"),
    ],
)
def test_the_copy_is_spelt_plainly(text, plain):
    assert normalise(text).text == plain


@given(st.text(), st.text())
def test_a_span_maps_back_to_what_it_came_from(before, after):
    value = "４\u200b２ﬁ"
    start = len(normalise(before).text)
    span = normalise(before + value + after).original_span(start, start + len("42fi"))
    assert span == (len(before), len(before) + len(value))
