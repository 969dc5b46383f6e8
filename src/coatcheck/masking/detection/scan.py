"""One text on its way through the recognisers."""

from dataclasses import dataclass, field

from coatcheck.masking.detection.context import Context
from coatcheck.masking.findings import Finding


@dataclass(slots=True)
class Scan:
    """The normalised text, and what the recognisers that ran earlier have found in it."""

    text: str
    context: Context
    findings: list[Finding] = field(default_factory=list)
    _claimed: bytearray = field(init=False)

    def __post_init__(self) -> None:
        self._claimed = bytearray(len(self.text))

    def add(self, finding: Finding) -> None:
        self.findings.append(finding)
        self.keep(finding.start, finding.end)

    def keep(self, start: int, end: int) -> None:
        """Mark text as understood, so that denying by default leaves it readable."""
        self._claimed[start:end] = b"\x01" * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        return self._claimed.find(1, start, end) < 0
