"""Expected findings, written into the text itself: `mail «a@example.org» today`."""

from functools import cache

from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy

BALANCED = Context(Profile.BALANCED)


@cache
def default_detector():
    return Detector(Policy())


def unmarked(text):
    return text.replace("«", "").replace("»", "")


def marked(text, findings):
    for found in reversed(findings):
        text = f"{text[: found.start]}«{text[found.start : found.end]}»{text[found.end :]}"
    return text


def remarked(example, *kinds, detector=None, context=BALANCED):
    """The example with the detector's own marks: those of `kinds`, or else of every kind."""
    text = unmarked(example)
    findings = (detector or default_detector()).detect(text, context)
    return marked(text, [found for found in findings if not kinds or found.kind in kinds])
