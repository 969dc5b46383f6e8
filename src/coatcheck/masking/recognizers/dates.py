"""Dates and clock times."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer

_DATE = re.compile(r"\b(?:\d\d[-/]\w{2,3}[-/]\d\d(?:\d\d)?|\d{4}-\d\d-\d\d|\d\d?:\d\d(?::\d\d)?)\b")


class DateRecognizer(Recognizer):
    kinds = ("date",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in _DATE.finditer(scan.text):
            yield Finding(*match.span(), "date", "date.shape")
