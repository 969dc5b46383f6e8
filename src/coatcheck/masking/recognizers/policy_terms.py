"""The policy's always-mask and never-mask terms, in any case."""

from collections.abc import Iterable, Iterator

from coatcheck.masking.detection.known_names import KnownNames
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer


class _TermRecognizer(Recognizer):
    kinds = ("term",)

    def __init__(self, terms: Iterable[str]) -> None:
        super().__init__()
        self._terms = KnownNames()
        for term in terms:
            self._terms.add(term, "term")


class AlwaysMaskRecognizer(_TermRecognizer):
    def find(self, scan: Scan) -> Iterator[Finding]:
        for start, end, kind in self._terms.find(scan.text):
            yield Finding(start, end, kind, "policy.always_mask")


class NeverMaskRecognizer(_TermRecognizer):
    """Withdraws what earlier recognisers found within a term.

    A longer value that holds the term, such as an email address, is still masked whole, and so is
    a password that happens to be the term.
    """

    def find(self, scan: Scan) -> Iterable[Finding]:
        spared = bytearray(len(scan.text))
        for start, end, _ in self._terms.find(scan.text):
            # A term such as a phone number may be written with a sign before its first digit.
            start -= scan.text.endswith(("+", "("), 0, start)
            spared[start:end] = b"\x01" * (end - start)
            scan.keep(start, end)
        scan.findings[:] = [
            found
            for found in scan.findings
            if found.kind == "secret" or spared.find(0, found.start, found.end) >= 0
        ]
        return ()
