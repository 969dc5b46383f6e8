"""The user's own regular expressions."""

from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.policy.rules import Policy
from coatcheck.masking.recognizers.base import Recognizer


class PolicyPatternRecognizer(Recognizer):
    """A pattern that runs out of time raises `TimeoutError`, which refuses the request."""

    kinds = ()

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.supported_entities = [entry.kind for entry in policy.patterns]
        self._policy = policy

    def find(self, scan: Scan) -> Iterator[Finding]:
        for entry in self._policy.patterns:
            # Listed first, so that the time limit counts the pattern's own work alone.
            matches = list(entry.pattern.finditer(scan.text, timeout=self._policy.pattern_timeout))
            for match in matches:
                start, end = match.span("value" if match.groupdict().get("value") else 0)
                if start < end:
                    yield Finding(start, end, entry.kind, f"policy.pattern.{entry.kind}")
