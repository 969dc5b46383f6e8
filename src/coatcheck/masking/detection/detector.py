"""The recognisers of a profile, run in order over a text."""

from collections.abc import Iterable, Sequence

from coatcheck.masking.detection.context import Context
from coatcheck.masking.findings import Finding
from coatcheck.masking.policy.rules import Policy


class Detector:
    """Safe to share between threads."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def detect(self, text: str, context: Context) -> list[Finding]:
        """Sorted findings that never overlap, and that no digit adjoins.

        Kinds that the policy keeps are left out. Raises `MaskingFailed` unless the whole text
        was scanned.
        """
        return self.detect_together([(text, context)])[0]

    def detect_together(
        self, texts: Sequence[tuple[str, Context]], earlier: Iterable[tuple[str, str]] = ()
    ) -> list[list[Finding]]:
        """As `detect`, and a value found in one text is found in all, with or without a cue.

        `earlier` holds the (value, kind) pairs of the conversation so far.
        """
        raise NotImplementedError
