import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "My sort code is «20-45-77».",
        "sort code: «20-11-12»",
        "Use routing number «021000021» for wires",
        '{"routingNumber": "«021000021»"}',
        "BSB «062-000»",
        "The routing table has 250000 rows",
        "Sort code by length, in 20-45 lines",
    ],
)
def test_a_branch_code_is_masked_beside_its_label(example):
    assert remarked(example) == example
