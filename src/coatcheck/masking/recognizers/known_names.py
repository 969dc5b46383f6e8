"""Names that the owner's messages, contacts or vault have shown before."""

from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer


class KnownNameRecognizer(Recognizer):
    kinds = ("receiver", "sender", "person")

    def find(self, scan: Scan) -> Iterator[Finding]:
        if scan.context.names:
            for start, end, kind in scan.context.names.find(scan.text):
                # A cue may have shown the direction of this payment. Merging prefers the earlier
                # of two equal findings, so that kind stays.
                yield Finding(start, end, kind, "known_name")
