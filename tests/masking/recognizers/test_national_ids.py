import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "«912-34-5678»",
        "SSN «912345678»",
        "Aadhaar «9999 0000 1231»",
        "Aadhaar «9999-0000-1231»",
        "Aadhaar no. «999900001232»",
        "«2345 6789 0124»",
        "«ABCPE1234F»",
        "my pan is «abcpe1234f»",
        "«QQ 12 34 56 C»",
        "«123.456.789-09»",
        "«12345678Z»",
        "«784-1990-1234567-1»",
        "passport number «K8123456»",
        '{"tax_id": "«12-3456789»"}',
        "driver's licence: «D123-4567-8901»",
        "паспорт «4509 123456»",
    ],
)
def test_an_identity_number_is_masked_whole(example):
    assert remarked(example, "id") == example


@pytest.mark.parametrize(
    "text",
    [
        "RFC 822123",
        "my passport expires 2031",
        "sin(123456)",
        "2345 6789 0125",
        "12345678A",
        "the pan is 280 mm wide",
        "2024-03-1415",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "id") == text
