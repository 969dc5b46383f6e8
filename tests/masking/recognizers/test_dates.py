import pytest

from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.policy import Action, Policy
from tests.masking.marks import remarked
from tests.masking.strictly import STRICT, values

DATES = [
    *("09-03-25", "9/3/2025", "03/29/25", "2025-03-09", "09.03.2025", "1404/02/19", "21/04/68"),
    *("09Mar25", "09-MAR-2025", "9th March 2025", "Mar 9, 2025", "March 2025", "25/11"),
    *("14:05", "2:05:09 PM", "7pm", "2025-03-09T14:05:00Z", "09-Mar-25:14:05:09"),
]


@pytest.mark.parametrize("date", DATES)
def test_a_date_stays_readable(date):
    assert values(f"Your account was debited on {date}.") == []


@pytest.mark.parametrize("date", DATES)
def test_a_policy_can_mask_dates(date):
    detector = Detector(Policy({"date": Action.MASK}))
    example = f"Your account was debited on «{date}»."
    assert remarked(example, "date", detector=detector, context=STRICT) == example


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Your account was debited on 45-19-25.", "45-19-25"),
        ("Your account was debited 12.05 today", "12.05"),
        ("Your account was debited Rs 10.05 14:30", "10.05"),
        ("Your account was debited. Bal 10.05 14:30", "10.05"),
        ("Your account was debited on 9 May 1450", "1450"),
        ("Your reference is 20250309", "20250309"),
        ("Your reference is 7781-12-03-25", "7781-12-03-25"),
        ("Your reference is AB12/03/25", "AB12/03/25"),
        ("Your sort code is 20-11-05", "20-11-05"),
        ("Your card expires 08/27", "08/27"),
        ("Your card ending 2025 is blocked", "2025"),
    ],
)
def test_a_number_that_only_resembles_a_date_is_masked(text, number):
    assert [written for _, written in values(text)] == [number]
