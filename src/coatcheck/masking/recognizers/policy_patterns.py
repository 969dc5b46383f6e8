"""The user's own regular expressions."""

from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.policy.rules import UserPattern
from coatcheck.masking.recognizers.base import Recognizer


class PolicyPatternRecognizer(Recognizer):
    """A pattern that runs out of time raises `TimeoutError`, which refuses the request."""

    kinds = ()

    def __init__(self, entry: UserPattern, timeout_seconds: float) -> None:
        super().__init__()
        self.name = f"the policy's pattern for '{entry.kind}'"
        self.supported_entities = [entry.kind]
        self._entry = entry
        self._timeout_seconds = timeout_seconds

    def find(self, scan: Scan) -> Iterator[Finding]:
        kind = self._entry.kind
        # Listed first, so that the time limit counts the pattern's own work alone.
        for match in list(self._entry.pattern.finditer(scan.text, timeout=self._timeout_seconds)):
            start, end = match.span("value" if match.groupdict().get("value") else 0)
            if start < end:
                yield Finding(start, end, kind, f"policy.pattern.{kind}")
