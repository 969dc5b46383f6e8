import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "«DE89370400440532013000»",
        "to «GB82 WEST 1234 5698 7654 32» now",
        "«BE68 5390 0754 7034» FROM ME",
        "«nl91abna0417164300»",
        "IBAN: «DE00 3704 0044 0532 0130 00»",
        "IBAN «DE89 3704 0044 0532»",
    ],
)
def test_an_iban_is_masked_whole(example):
    assert remarked(example, "account") == example


@pytest.mark.parametrize(
    "text",
    [
        "DE00370400440532013000",
        "the AB12 form",
        "BE20 is what they said then",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "account") == text
