"""Values whose cue is far from them: a heading, a key above, a name beside, a flag."""

import re
import string
from collections.abc import Iterable, Iterator

from coatcheck.masking.detection.index import matches_at
from coatcheck.masking.detection.normalise import DIGIT_RUNS
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.policy import Policy
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.structure.pairs import PairReader, unescaped
from coatcheck.masking.structure.private import Judge, drop_guesses
from coatcheck.masking.structure.tables import grids_in
from coatcheck.masking.values import MONEY_KINDS, Finding

_DEEPEST_STRING = 3
_MOST_LETTERS, _CAPITALS = 6, f"{string.ascii_uppercase}-"
_CODE = re.compile(
    r"(?<![A-Za-z\d_.,/-])[A-Z-]{0,6}+\d[\dA-Z]*+(?:[ /-]\d[\dA-Z]*+){0,5}(?<=[\w /-]{5})"
)
_LINKS = ("is", "was", "es", "est", "ist", "é")
_LINK = re.compile(rf"[ .:#]{{0,4}}(?:(?:{'|'.join(_LINKS)}):? )?")


class FieldRecognizer(Recognizer):
    """It comes late, to see what the others found in a column, and then has the last word."""

    kinds = ("secret", "person", "id", "amount", "balance", "account", "card", "phone", "address")

    def __init__(self, policy: Policy | None = None) -> None:
        super().__init__()
        self._policy = policy or Policy()

    def find(self, scan: Scan) -> Iterable[Finding]:
        scan.findings.sort(key=lambda found: found.start)
        fields = [found for found in self._in(scan, scan.text, 0) if _adds(scan, found)]
        fields += self._spoken(scan)
        # Merging prefers the earlier of two equal findings, so a column has one kind.
        scan.findings[:0] = fields
        for found in fields:
            scan.keep(found.start, found.end)
        return ()

    def _spoken(self, scan: Scan) -> Iterator[Finding]:
        judge, free = Judge(scan.text, self._policy), scan.free_text()
        digits = (start for start, _ in DIGIT_RUNS.spans_in(free))
        for code in matches_at(_starts_before(digits, free), _CODE, free):
            words = [w for w in scan.words_before(code.start(), 4) if w.key not in _LINKS][:3]
            if words and _LINK.fullmatch(scan.text, words[0].end, code.start()):
                found = judge.spoken([word.text for word in reversed(words)], *code.span())
                yield from [found] if found else ()

    def _in(self, scan: Scan, text: str, depth: int) -> Iterator[Finding]:
        judge, reader = Judge(text, self._policy), PairReader(text)
        found = list(filter(None, map(judge.pair, reader.pairs)))
        for grid in grids_in(text):
            scan.check_time()
            found += judge.table(grid, [] if depth else scan.findings)
            if not depth:
                drop_guesses(scan.findings, grid, grid.headings)
        yield from found
        for start, end in reader.strings if depth < _DEEPEST_STRING else ():
            scan.check_time()
            spelt, places = unescaped(text[start:end])
            for inner in self._in(scan, spelt, depth + 1):
                yield inner._replace(
                    start=start + places[inner.start], end=start + places[inner.end]
                )


def _starts_before(digits: Iterable[int], text: str) -> Iterator[int]:
    for digit in digits:
        letters = text[max(digit - _MOST_LETTERS, 0) : digit]
        yield digit - len(letters) + len(letters.rstrip(_CAPITALS))


def _adds(scan: Scan, found: Finding) -> bool:
    """An amount that was read with its currency stays so, and a bank's message as it was read."""
    if found.rule.startswith("policy.") or scan.is_free(found.start, found.end):
        return True
    is_read = found.rule.startswith("field.") and scan.in_bank_message(found.start)
    return not (is_read and found.kind != "secret") and found.kind not in MONEY_KINDS
