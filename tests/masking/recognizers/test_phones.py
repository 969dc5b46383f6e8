import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "«+44 20 7946 0123» is mine",
        "«+49 (0)30 901820»",
        "«(415) 555-0134»",
        "«415.555.0134 x22»",
        "«1-800-555-0199»",
        "«020 7946 0123»",
        "«06.12.34.56.78»",
        "«98450 12345»",
        "«9845012345»",
        "«+7 (495) 123-45-67»",
        "«(11) 91234-5678»",
        "Tel: «2345 6789»",
        '{"phone_number": "«5550134»"}',
        "you can ring her on «61 234 567» tonight",
        "«555 0134» (mobile)",
        "Call «18002001144».",
        "«+91 98450 12345», «+91 98450 54321»",
    ],
)
def test_a_phone_number_is_masked_whole(example):
    assert remarked(example, "phone") == example


@pytest.mark.parametrize(
    "text",
    [
        "on 2025-03-14 at 10:45",
        "call me on 14.03.2025",
        "from 1999-2004",
        "pi is 3.14159265",
        '"created": 1735689600',
        "population 12 345 678",
        "call about ref 9845012345",
        "Rs 9845012345",
        "x = +1234567.25",
        "ports 8080 8443",
        "version 10.15.7",
        "ISBN 978-3-16-148410-0",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "phone") == text
