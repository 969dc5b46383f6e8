from decimal import Decimal

from coatcheck.masking.detection.detector import merge, spare_placeholders
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.values import Finding, Money

FIVE = Money(Decimal(5))


def test_the_longest_finding_names_the_union():
    findings = [Finding(0, 3, "term", "a"), Finding(2, 8, "id", "b"), Finding(9, 10, "term", "c")]
    assert merge("abcdefgh i", findings, Policy()) == [Finding(0, 8, "id", "b"), findings[2]]


def test_a_kind_that_blocks_is_never_merged_away():
    findings = [Finding(0, 8, "url", "a"), Finding(2, 4, "secret", "b")]
    policy = Policy({"secret": Action.BLOCK})
    assert merge("abcdefgh", findings, policy) == [Finding(0, 8, "secret", "b")]


def test_a_span_that_grows_over_digits_loses_its_money():
    [grown] = merge("a 1५57 b", [Finding(4, 5, "amount", "a", FIVE)], Policy())
    assert grown == Finding(2, 6, "amount", "a")


def test_money_survives_a_finding_that_adds_nothing():
    amount = Finding(0, 1, "amount", "a", FIVE)
    assert merge("5", [Finding(0, 1, "number", "b"), amount], Policy()) == [amount]


def test_a_finding_is_inside_a_placeholder_or_covers_it():
    findings = [Finding(6, 9, "term", "inside"), Finding(0, 7, "term", "cutting")]
    assert list(spare_placeholders(findings, [(5, 14)])) == [Finding(0, 14, "term", "cutting")]
