"""Numbers that the word before them explains."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer

_LABELS = {"refid": "ref|utr|rrn", "account": "a/c|acct|account", "card": "card", "otp": "otp"}
_PATTERNS = {
    kind: re.compile(rf"(?i)\b(?:{label})(?: ?(?:id|no|ending|is))?[ :.]{{0,3}}([a-z*]*\d\w{{2,}})")
    for kind, label in _LABELS.items()
}


class LabelledValueRecognizer(Recognizer):
    kinds = tuple(_LABELS)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for kind, pattern in _PATTERNS.items():
            for match in pattern.finditer(scan.free_text()):
                yield Finding(*match.span(1), kind, f"{kind}.label")
