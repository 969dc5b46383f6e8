"""Faults of detection that users of similar products have reported."""

import socket

import pytest
import regex

from coatcheck.errors import MaskingFailed
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy, UserPattern
from coatcheck.masking.recognizers.people.recognizer import PeopleRecognizer
from tests.masking.marks import BALANCED, default_detector, remarked, unmarked


@pytest.mark.parametrize(
    ("example", "kinds"),
    [
        ('freeze_card({"pan":"«5555 5555 5555 4444»"})', "card"),
        ("frozen for «Ilse Varga»", "person"),
        ("Rent paid by «Ilse Varga»", "person"),
        ("Reach me at «ilse.varga@example.org»", "email"),
        ("«Oren Takeda» owes EUR «310»", "person amount"),
        ("Pay «Nuala Fenn» EUR «12»", "person amount"),
        ("«Oren Takeda» borrowed from «Ilse Varga»", "person person"),
        ("«b.dias@example.org» and «a.kroll@example.org»", "email email"),
        ("«Teo Marsh» billed us; refund «Teo Marsh»", "person person"),
        ("tag it #amount_1, total USD «18»", "amount"),
        ("«Bartholomew Quill», «bq@example.org», «+44 7700 900412»", "person email phone"),
        ("🧾🧾 sent to «Nuala Fenn».", "person"),
        ("Client: «Teo Marsh»", "person"),
        ("IMPS to «KAVYA RANGANATH» done", "person"),
        ("Signed by «Amos T. Whitlock Jr.»", "person"),
        ("Aadhaar «9999 0000 1231» or «9999-0000-1231»", "id id"),
    ],
)
def test_each_value_is_masked_whole_with_its_kind(example, kinds):
    assert remarked(example) == example
    found = default_detector().detect(unmarked(example), BALANCED)
    assert [one.kind for one in found] == kinds.split()


def test_overlapping_detections_become_one():
    patterns = (UserPattern("id", regex.compile(source)) for source in ("QX-774", "774120"))
    detector = Detector(Policy(patterns=tuple(patterns)))
    assert remarked("see QX-774120", detector=detector) == "see «QX-774120»"


def test_a_recogniser_that_raises_is_not_read_as_finding_nothing(monkeypatch):
    monkeypatch.setattr(PeopleRecognizer, "find", lambda *_: 1 / 0)
    with pytest.raises(MaskingFailed):
        default_detector().detect("Oren Takeda owes EUR 310", BALANCED)


@pytest.mark.parametrize("filler", ["it rained. " * 10_000, "=" * 200_000], ids=["prose", "signs"])
def test_a_long_text_is_scanned_to_its_end(filler):
    example = f"«Oren Takeda» {filler} «Teo Marsh»"
    assert remarked(example) == example


@pytest.mark.parametrize("profile", Profile)
def test_detection_opens_no_connection(monkeypatch, profile):
    monkeypatch.delattr(socket, "socket")
    monkeypatch.delattr(socket, "getaddrinfo")
    example = "Bill to «oren@example.net»"
    assert remarked(example, detector=Detector(Policy()), context=Context(profile)) == example
