import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "«4111111111111111»",
        '{"pan":"«5555 5555 5555 4444»"}',
        "«4111-1111-1111-1111» expires 12/27",
        "«3782 822463 10005»",
        "«4539 1488 0343 6468» was mistyped",
        "my card is «1234567890123456»",
        "«4111 1111 1111 1111» 12/27",
        "«４１１１１１１１１１１１１１１１»",
        "the CVV is «737»",
    ],
)
def test_a_card_number_is_masked_whole(example):
    assert remarked(example, "card", "secret") == example


@pytest.mark.parametrize(
    "text",
    [
        "at 1735689600000 ms",
        "steps 1000 2000 3000 4000",
        "0.4111111111111111",
        "order 4111111111111112",
        "card payment ref 503418726094",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "card", "secret") == text
