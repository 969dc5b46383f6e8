from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from coatcheck.gateway.proxy.passages import _spellings
from coatcheck.masking.detection.echo import Sieve, Sought, echoes
from coatcheck.masking.policy import Policy
from coatcheck.masking.values import Money, Value

VALUES = [
    Value("amount", "1,250.50", Money(Decimal("1250.50"), "INR")),
    Value("amount", "1.250,00", Money(Decimal("1250.00"), "EUR")),
    Value("amount", "2.5 lakh", Money(Decimal("2.5E+5"), "INR")),
    Value("phone", "+44 (20) 7946-0958"),
    Value("refid", "Ab32-XZ90"),
    Value("secret", "p@ss/w0rd"),
    Value("url", "https://example.net/" + "a1" * 40),
    Value("person", "Ilse Zorbek"),
    Value("person", "José Straßner"),
    Value("receiver", "O'Kelvey & Sons"),
    Value("receiver", "Işık Ψαρράς"),
    Value("person", "王小明"),
    Value("amount", "٧٥٠٠", Money(Decimal(7500), "EGP")),
]
WRITTEN = [
    *(spelling for value in VALUES for spelling in _spellings(value)),
    *("442079460958", "p%40ss%2Fw0rd", "Zörbek", "IlseZorbek", "jose strassner", "o’kelvey sons"),
    *("１２５０.５", "١٢٥٠", "Zor\u200bbek", "https://example.net/" + "a1" * 30),
]
PIECES = st.tuples(
    st.sampled_from(WRITTEN),
    st.sampled_from([str, str.upper, str.lower]),
    st.sampled_from([" ", "", "\\n", ", ", "_"]),
)


def sieved(text, found=0):
    return [value for value in VALUES if Sieve([text]).may_hold(Sought(value), found)]


def found(text, values):
    earlier = [(spelling, value.kind) for value in values for spelling in _spellings(value)]
    return echoes([(text, [])], earlier, Policy())[0]


@settings(max_examples=300)
@given(st.lists(PIECES, max_size=3))
def test_what_is_left_out_would_not_have_been_found(pieces):
    text = "".join(respell(written) + gap for written, respell, gap in pieces)
    assert found(text, sieved(text)) == found(text, VALUES)


@given(st.sampled_from(VALUES), PIECES)
def test_a_value_that_stands_again_is_not_left_out(value, piece):
    written, respell, gap = piece
    if found(respell(written) + gap, [value]):
        assert value in sieved(f"{respell(written)}{gap} {value.text}", found=1)


def test_most_values_are_left_out():
    text = "ZORBEK paid 250000 to Ilse Zorbek, Ab32-XZ90"
    assert [v.text for v in sieved(text)] == ["2.5 lakh", "Ab32-XZ90", "p@ss/w0rd", "Ilse Zorbek"]
    assert [v.text for v in sieved(text, found=1)] == ["2.5 lakh", "p@ss/w0rd", "Ilse Zorbek"]
