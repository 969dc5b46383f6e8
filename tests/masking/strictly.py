"""Shorthands for tests of the strict profile."""

from coatcheck.masking.detection.scan import Context
from tests.masking.marks import default_detector, remarked

STRICT = Context()


def strictly(example, *kinds):
    return remarked(example, *kinds, context=STRICT)


def values(text, context=STRICT):
    """Each finding as (kind, text)."""
    return [(f.kind, text[f.start : f.end]) for f in default_detector().detect(text, context)]


def monies(text, context=STRICT):
    found = default_detector().detect(text, context)
    return [f.money for f in found if f.kind in ("amount", "balance")]
