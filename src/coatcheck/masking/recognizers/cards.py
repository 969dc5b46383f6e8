"""Full card numbers, and the security codes that go with them."""

import re
from collections.abc import Iterator

from stdnum import luhn

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import cues_in, is_cued

_NUMBER = SHAPES.compile(
    r"""
    (?<![\d+]) (?<!\d\.)
    (?: \d{12,19}
      | \d{4} (?P<gap>[ .-]|\ -\ |\ \ )
        (?: \d{6} (?P=gap) \d{4,5}  # American Express and Diners
          | \d{4} (?P=gap) \d{4} (?P=gap) (?:\d{4} (?:(?P=gap)\d{3}(?![\d/.,]\d))? | \d{1,3}) )
    )
    (?!\d)
    """,
    re.VERBOSE,
)
_CUE = CUES.compile(
    r"""
    (?: card | karte
      | (?<![a-z]) (?:cc|pan|visa|amex|maestro|rupay|carte|tarjeta|cart[aã]o|карт\w+) )
    (?:number|num|no)? (?![a-z])
    (?:(?!ref|utr|rrn|txn|a/c|acc|aadha)\D){0,24} \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SECURITY_CUE = CUES.compile("cv[vc]2?|csc")
_SECURITY_CODE = re.compile(r"(?i: code| number)?(?: is)?\W{1,5}(\d{3,4})\b")
# Timestamps in milliseconds begin with 1, and a tenth of them pass the check digit.
_ISSUER_DIGITS = "23456"
_SHORTEST_WITHOUT_CUE = 13


class CardRecognizer(Recognizer):
    kinds = ("card", "secret")

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in scan.matches(_NUMBER):
            if scan.is_free(*match.span()) and (rule := _rule_for(scan, match)):
                yield Finding(*match.span(), "card", f"card.{rule}")
        for cue in cues_in(_SECURITY_CUE, scan):
            if code := _SECURITY_CODE.match(scan.text, cue.end()):
                yield Finding(*code.span(1), "secret", "card.security_code")


def _rule_for(scan: Scan, match: re.Match[str]) -> str | None:
    digits = "".join(filter(str.isdecimal, match[0]))
    if len(digits) >= _SHORTEST_WITHOUT_CUE and digits[0] in _ISSUER_DIGITS:
        # The first sixteen are checked too, since a security code may follow them.
        if luhn.is_valid(digits) or (match["gap"] and luhn.is_valid(digits[:16])):
            return "check_digit"
        if match["gap"] and len(digits) >= 15 and not digits.endswith("000"):
            return "layout"
    return "cue" if is_cued(_CUE, scan, match.start()) else None
