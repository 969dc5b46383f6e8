"""Who was paid, who paid, and whom a bank greets."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.parties.reading import Reading
from coatcheck.masking.parties.roles import name_runs
from coatcheck.masking.parties.runs import find_runs, span_of
from coatcheck.masking.recognizers.base import Recognizer

_REACH: Final = 32


class PartyRecognizer(Recognizer):
    """In a bank message, every possible name. Elsewhere, only those that a payment points to."""

    kinds = ("receiver", "sender", "person", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        free = scan.free_text()
        amount_ends = [found.end for found in scan.findings if found.kind == "amount"]
        for passage in scan.passages:
            if not (passage.is_bank_message or scan.is_strict or amount_ends):
                continue
            reading = Reading(scan, free, passage)
            for run, kind, rule in name_runs(reading, list(find_runs(reading))):
                start, end = span_of(reading, run)
                if passage.is_bank_message or (
                    kind != "term" and (scan.is_strict or _follows_closely(amount_ends, start))
                ):
                    yield Finding(start, end, kind, rule)


def _follows_closely(amount_ends: list[int], start: int) -> bool:
    index = bisect_right(amount_ends, start)
    return index > 0 and start - amount_ends[index - 1] <= _REACH
