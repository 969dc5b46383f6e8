"""Denying by default: what no recogniser explained is masked."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import split_words
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.ordinary import is_ordinary
from coatcheck.masking.recognizers.base import Recognizer


class LeftoverRecognizer(Recognizer):
    kinds = ("number", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in re.finditer(r"\d+(?:[.,]\d+)*", scan.free_text()):
            yield Finding(*match.span(), "number", "default.number")
        for word in split_words(scan.free_text()):
            if not is_ordinary(word.text):
                yield Finding(word.start, word.end, "term", "default.word")
