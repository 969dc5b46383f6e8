"""Who was paid, and who paid."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer

_PARTY = re.compile(r"\b(to|at|from) ([A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,5})")


class PartyRecognizer(Recognizer):
    kinds = ("receiver", "sender")

    def find(self, scan: Scan) -> Iterator[Finding]:
        if any(found.money for found in scan.findings):
            for match in _PARTY.finditer(scan.free_text()):
                kind = "sender" if match[1] == "from" else "receiver"
                yield Finding(*match.span(2), kind, "party.cue")
