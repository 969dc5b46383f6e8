"""Denying by default: what no recogniser explained, and is not known to be ordinary, is masked."""

import re
from collections.abc import Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.money.figures import figures_in_words
from coatcheck.masking.parties.reading import Reading
from coatcheck.masking.parties.runs import find_runs, span_of
from coatcheck.masking.recognizers.base import Recognizer

# With the letters that are glued to it, since those are part of a code.
_NUMBER = regex.compile(
    r"(?<![A-Za-z]) [A-Za-z]*+ \p{N} (?: [\p{N}A-Za-z] | [-/.,:']\p{N} )*+ | \p{N}++",
    regex.VERBOSE,
)
_MAY_BE_A_DIGIT = re.compile(r"[0-9\x80-\U0010ffff]")  # Most are claimed by now.
_RAIL_WITH_A_DIGIT = regex.compile(r"\bP2[AMP]\b")


class LeftoverRecognizer(Recognizer):
    kinds = ("number", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        for rail in _RAIL_WITH_A_DIGIT.finditer(scan.text) if "P2" in scan.text else ():
            scan.keep(*rail.span())
        free = scan.free_text()
        for match in _NUMBER.finditer(free) if _MAY_BE_A_DIGIT.search(free) else ():
            yield Finding(*match.span(), "number", "default.number")
        for figure in figures_in_words(scan, scan.free_text()):
            # "One" and "ten" are grammar more than figures, and a question's counts are small.
            if figure.factor is None or figure.factor > (12 if scan.is_question else 10):
                yield Finding(figure.start, figure.end, "number", "default.number_words")
        # `PartyRecognizer` has been through the bank messages.
        if prose := [passage for passage in scan.passages if not passage.is_bank_message]:
            free = scan.free_text()
            for reading in (Reading(scan, free, passage) for passage in prose):
                for run in find_runs(reading, narrated=set()):
                    yield Finding(*span_of(reading, run), "term", "default.word")
