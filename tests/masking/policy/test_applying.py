import logging

import pytest
from presidio_analyzer import Pattern, PatternRecognizer, pattern_recognizer

from coatcheck.errors import MaskingFailed, SettingsError
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import load_policy
from tests.masking.marks import BALANCED, remarked

HERE = "tests.masking.policy.test_applying"
RUNAWAY = "(a|aa)+$"


class TicketRecognizer(PatternRecognizer):
    def __init__(self):
        super().__init__("TICKET", patterns=[Pattern("ticket", r"\btk[a-z]{4}\b", 0.1)])


class RunawayRecognizer(PatternRecognizer):
    def __init__(self):
        super().__init__("SLOW", patterns=[Pattern("slow", RUNAWAY, 1)])


class BrokenRecognizer(TicketRecognizer):
    def analyze(self, text, *_):
        raise ValueError(text)


@pytest.fixture
def detector_for(tmp_path):
    def build(source):
        (tmp_path / "policy.yaml").write_text(source, encoding="utf-8")
        return Detector(load_policy(tmp_path / "policy.yaml"))

    return build


def kinds_in(text, detector):
    return [found.kind for found in detector.detect(text, BALANCED)]


@pytest.mark.parametrize("profile", Profile)
def test_always_and_never_terms_hold_in_both_profiles(detector_for, profile):
    detector = detector_for("always_mask: [Bluefinch, long meadow]\nnever_mask: [Jenkins, Kevin]")
    example = "Jenkins builds «Bluefinch» for KEVIN in the «long meadow»"
    assert remarked(example, detector=detector, context=Context(profile)) == example
    assert kinds_in("BluefinchClient", detector) == ["term"]


def test_a_never_term_does_not_open_a_longer_value_or_a_password(detector_for):
    detector = detector_for("never_mask: [Kevin, help@example.org]")
    example = "«Kevin Varga», «kevin@example.org», help@example.org, Kevin"
    assert remarked(example, detector=detector) == example
    assert kinds_in("password=kevin", detector) == ["secret"]


def test_a_pattern_gives_its_own_kind_and_dates_stay(detector_for):
    detector = detector_for("patterns: [{kind: loan, regex: 'LN-\\d{6}'}]")
    assert (
        remarked("LN-480213 is due 4 May", "loan", "date", detector=detector)
        == "«LN-480213» is due 4 May"
    )


def test_a_pattern_may_mask_only_its_value(detector_for):
    detector = detector_for("patterns: [{kind: desk, regex: 'desk (?P<value>[a-z]+)'}]")
    assert remarked("at desk north", detector=detector) == "at desk «north»"


def test_a_rule_of_the_policy_never_hides_a_longer_value_from_the_others(detector_for):
    detector = detector_for("always_mask: [ops]\npatterns: [{kind: bin, regex: '4111'}]")
    example = "«ops@example.org» and «4111 1111 1111 1111»"
    assert remarked(example, detector=detector) == example


def test_a_pattern_names_a_value_that_a_built_in_rule_finds_too(detector_for):
    detector = detector_for("patterns: [{kind: staff, regex: '\\w+@example.org'}]")
    assert kinds_in("write to ops@example.org", detector) == ["staff"]


def test_a_pattern_whose_kind_is_kept_stays_readable_under_strict(detector_for):
    detector = detector_for("actions: {job: keep}\npatterns: [{kind: job, regex: 'ZQX-\\d+'}]")
    assert detector.detect("see ZQX-48021", Context(Profile.STRICT)) == []


def test_kinds_are_switched_on_and_off(detector_for):
    detector = detector_for("actions: {date: mask, email: keep}")
    assert kinds_in("a@example.org wrote on 4 May 2025", detector) == ["date"]


def test_a_pattern_that_runs_out_of_time_refuses(detector_for):
    detector = detector_for(
        f"patterns: [{{kind: slow, regex: '{RUNAWAY}'}}]\npattern_timeout: 0.01"
    )
    with pytest.raises(MaskingFailed, match="ran out of time"):
        detector.detect("a" * 80 + "!", BALANCED)


def test_a_presidio_recogniser_gives_its_own_kind(detector_for):
    detector = detector_for(f"recognizers: [{{kind: ticket, class: {HERE}.TicketRecognizer}}]")
    assert remarked("see tkopen now", "ticket", detector=detector) == "see «tkopen» now"


def test_a_presidio_time_out_refuses_even_with_logging_off(detector_for, monkeypatch, caplog):
    monkeypatch.setattr(pattern_recognizer, "REGEX_TIMEOUT_SECONDS", 0.01)
    caplog.set_level(logging.CRITICAL, "presidio-analyzer")
    detector = detector_for(f"recognizers: [{{kind: slow, class: {HERE}.RunawayRecognizer}}]")
    with pytest.raises(MaskingFailed, match="RunawayRecognizer ran out of time"):
        detector.detect("a" * 80 + "!", BALANCED)


def test_a_failing_recogniser_refuses_without_quoting_the_text(detector_for, caplog):
    caplog.set_level(logging.DEBUG)
    detector = detector_for(f"recognizers: [{{kind: ticket, class: {HERE}.BrokenRecognizer}}]")
    with pytest.raises(MaskingFailed) as raised:
        detector.detect("Oren Takeda owes EUR 310", BALANCED)
    assert "Takeda" not in f"{raised.value} {raised.value.__context__} {caplog.text}"


@pytest.mark.parametrize(
    ("import_path", "complaint"),
    [
        ("no_such_package.Thing", "cannot load"),
        ("pathlib.Path", "not a Presidio"),
        ("presidio_analyzer.PatternRecognizer", "no arguments"),
        ("presidio_analyzer.predefined_recognizers.EmailRecognizer", "downloads"),
        ("presidio_analyzer.predefined_recognizers.SpacyRecognizer", "name_models"),
    ],
)
def test_an_unusable_recogniser_stops_the_start(detector_for, import_path, complaint):
    with pytest.raises(SettingsError, match=f"line 3: .*{complaint}"):
        detector_for(f"recognizers:\n- kind: id\n  class: {import_path}")
