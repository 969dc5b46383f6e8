from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.errors import MaskingFailed, TooLarge
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.recognizers.parties import PartyRecognizer
from tests.masking.marks import BALANCED, default_detector, remarked
from tests.masking.strictly import STRICT, strictly

PIECES = [
    *("Rs", "INR", "$", "р", "1", "20", "1,250.50", "4417", "٤", "k", "lakh", "two", "May", "to"),
    *("at", "from", "paid", "Ref", "A/c", "XX", "UPI", "Bal", "Dear", "name", "the", "of", "Mr"),
    *("Zorb", "ZORB", "zorb", "Green", "A", "com", "@", "okaxis", "#amount_1", "https://", "ยอด"),
    *(" ", " ", " ", " ", ".", ",", ":", "-", "/", "*", "**", "\n", "\0", "\u200b", "ﷺ", "ﬁ", "?"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text()


@given(TEXTS, st.sampled_from(Profile))
def test_findings_are_sorted_apart_and_clear_of_digits(text, profile):
    findings = default_detector().detect(text, Context(profile))
    assert all(left.end <= right.start for left, right in pairwise(findings))
    for found in findings:
        assert 0 <= found.start < found.end <= len(text)
        assert not text[found.end : found.end + 1].isdecimal()
        assert not text[: found.start][-1:].isdecimal()


@pytest.mark.parametrize(
    "text",
    [
        "Mail asha@mail.example or call +44 7700 900412 about card 4111 1111 1111 1111",
        "It was sent to 12 Zorb Street, Apt. 4, for Mira Holt. How much is $40 in 2 days?",
        "Rs 50 debited from A/c XX4417 at GREEN TABLE on 09-03-25. password: hunter22x",
    ],
)
def test_strict_masks_all_that_balanced_does(text):
    def hidden(context):
        findings = default_detector().detect(text, context)
        return {i for found in findings for i in range(found.start, found.end) if text[i].isalnum()}

    assert hidden(BALANCED) <= hidden(STRICT)


@pytest.mark.parametrize(
    "example",
    [
        "Paid Rs #amount_1 to #receiver_12, ref #refid_3.",
        "Paid Rs «5» to «Zorb» #person_1",
        "See «https://pay.example/#amount_1/x»",
        "The tag is #«zorb»_«1»",
    ],
)
def test_a_placeholder_is_left_to_the_masker_unless_it_is_inside_a_value(example):
    assert strictly(example) == example


def test_a_kind_that_the_policy_keeps_is_not_denied_by_default():
    detector = Detector(Policy({"amount": Action.KEEP}))
    example = "Paid Rs 1,250.50 to «Zorb»"
    assert remarked(example, detector=detector, context=STRICT) == example


def test_a_failure_quotes_no_private_text(monkeypatch):
    def fail(self, scan):
        raise ValueError(scan.text)

    monkeypatch.setattr(PartyRecognizer, "find", fail)
    with pytest.raises(MaskingFailed, match="PartyRecognizer failed") as raised:
        default_detector().detect("Paid Zorb", STRICT)
    assert "Zorb" not in str(raised.value)
    assert raised.value.__context__ is None


def test_a_scan_that_runs_out_of_time_is_refused():
    with pytest.raises(MaskingFailed, match="ran out of time"):
        Detector(Policy(), timeout_seconds=0).detect("Paid Rs 5", STRICT)


def test_a_text_over_the_limit_is_refused():
    with pytest.raises(TooLarge, match="limit of 10"):
        Detector(Policy(), max_characters=10).detect("x" * 11, STRICT)
