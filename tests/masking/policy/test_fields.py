"""A policy's own columns and paths, and which action holds where two meet."""

import pytest

from coatcheck.errors import SettingsError
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.policy import Policy, load_policy
from tests.masking.marks import BALANCED, remarked

FIELDS = "fields:\n  mask: [Diagnosis, '$.customer.tier']\n  keep: [price, 'rows[*].author']\n"


def detector_for(tmp_path, policy):
    (tmp_path / "policy.yaml").write_text(policy)
    return Detector(load_policy(tmp_path / "policy.yaml"))


@pytest.mark.parametrize(
    "example",
    [
        "diagnosis,price,salary\n«type 2 diabetes»,$120.50,«84500»",
        '{"customer": {"tier": "«gold»"}, "plan": {"tier": "gold1"}}',
        "customer:\n  tier: «gold»",
        '{"rows": [{"author": "Kevin Lowe", "owner": "«Priya Nair»"}]}',
        "price: password=«Kx7mango42»",
    ],
)
def test_named_fields_are_masked_or_kept(tmp_path, example):
    assert remarked(example, detector=detector_for(tmp_path, FIELDS)) == example


def test_a_bad_path_is_named_by_its_line(tmp_path):
    with pytest.raises(SettingsError, match="line 2: expected a column"):
        detector_for(tmp_path, "fields:\n  mask: [a..b]")


def test_fields_are_part_of_a_policys_version(tmp_path):
    versions = {detector_for(tmp_path, text).policy.version for text in (FIELDS, "fields:")}
    assert len(versions - {Policy().version}) == 2


@pytest.mark.parametrize("url", ["keep", "mask"])
def test_a_blocked_value_is_seen_inside_a_link(tmp_path, url):
    detector = detector_for(tmp_path, f"actions: {{url: {url}, card: block}}")
    found = detector.detect("https://pay.example/checkout?card=4111111111111111", BALANCED)
    assert [each.kind for each in found] == ["card"]


def test_a_kept_link_does_not_carry_an_email_out(tmp_path):
    example = "https://shop.example/stop?to=«ines@fernmail.example»&list=news"
    assert remarked(example, detector=detector_for(tmp_path, "actions: {url: keep}")) == example
