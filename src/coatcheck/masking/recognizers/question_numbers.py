"""The numbers that give a question its meaning: years, durations, small counts, percentages."""

import re
from collections.abc import Iterable

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.signs import sign_after, sign_before
from coatcheck.masking.recognizers.base import Recognizer

_CANDIDATE = re.compile(
    r"""
    (?<![\w*•#]) (?<!\d[-/.,:])
    (?: (?P<plain> \d{1,3} (?:\.\d\d?)? \ ?(?:%|percent\b) | \d\d?(?:st|nd|rd|th) | [QH][1-4]
                 | FY\ ?(?:20)?\d\d(?:-\d\d)? )
      | (?P<year> (?:199\d|20[0-4]\d) (?:-(?:20)?\d\d)? )
      | (?P<count> \d{1,3} (?:-\d\d?)? )
    )
    (?! \w | [-/.,:]\d )
    """,
    re.VERBOSE,
)
_BEFORE_A_YEAR = frozenset(
    {"in", "since", "during", "until", "till", "before", "after", "year", "throughout"}
    | {"en", "em", "в", "за", "في", "عام", "mwaka"}
)
_BEFORE_A_YEAR_OR_AMOUNT = frozenset({"of", "for", "from", "to", "and", "between", "vs", "with"})
_LABELS = INSTRUMENTS | {Tag.OTP, Tag.REFERENCE}


class QuestionNumberRecognizer(Recognizer):
    """Reports nothing: it claims these numbers, so that later recognisers leave them readable."""

    kinds = ("number",)

    def find(self, scan: Scan) -> Iterable[Finding]:
        if scan.is_question:
            free = scan.free_text()
            for match in _CANDIDATE.finditer(free):
                if _is_readable(scan, free, match):
                    scan.keep(*match.span())
        return ()


def _is_readable(scan: Scan, free: str, match: re.Match[str]) -> bool:
    if match["plain"]:
        return True
    if sign_before(free, match.start()) or sign_after(free, match.end()):
        return False
    return _is_year(scan, match) if match["year"] else _is_count(scan, match)


def _is_year(scan: Scan, match: re.Match[str]) -> bool:
    before = scan.words_before(match.start(), 3)
    if any(word.key.startswith("end") and Tag.LINK in word.tags for word in before):
        return False
    after = scan.words_after(match.end(), 1)
    if after and (Tag.PERIOD in after[0].tags or after[0].key in ("में", "mein")):
        return True
    if not before:
        return False
    if before[0].key in _BEFORE_A_YEAR or before[0].key in ("q", "h"):
        return True
    # "A payment of 2000" is an amount. Round numbers are far likelier as amounts than as years.
    return before[0].key in _BEFORE_A_YEAR_OR_AMOUNT and not (
        match["year"].endswith("00")
        or (before[0].key == "of" and any(w.tags & MONEY_VERBS for w in before[:2]))
    )


def _is_count(scan: Scan, match: re.Match[str]) -> bool:
    before, after = scan.words_before(match.start(), 1), scan.words_after(match.end(), 2)
    after = after if after and after[0].start == match.end() + 1 else []
    if any(Tag.PERIOD in word.tags for word in after[: 1 if len(match[0]) > 2 else 2]):
        return True
    if len(match[0]) > 2 or (before and before[0].tags & _LABELS):
        return False
    if before and Tag.RANK in before[0].tags:
        return True
    return any(
        Tag.RANK in word.tags or (word.key.endswith("s") and Tag.GRAMMAR not in word.tags)
        for word in after[:1]
    )
