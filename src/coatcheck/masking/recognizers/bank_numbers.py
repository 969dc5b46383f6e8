"""Full card numbers and international account numbers, which their check digits give away."""

import re
from collections.abc import Iterator
from functools import cache

from presidio_analyzer import predefined_recognizers
from stdnum import numdb
from stdnum.iso7064 import mod_97_10

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer, cues_in, is_cued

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
_CARD_CUE = CUES.compile(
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
_is_card = predefined_recognizers.CreditCardRecognizer().validate_result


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
        if _is_card(digits) or (match["gap"] and _is_card(digits[:16])):
            return "check_digit"
        if match["gap"] and len(digits) >= 15 and not digits.endswith("000"):
            return "layout"
    return "cue" if is_cued(_CARD_CUE, scan, match.start()) else None


_START = SHAPES.compile(r"(?<![A-Za-z0-9])([A-Za-z]{2})[0-9]{2}(?=[ -]?[A-Za-z0-9]{3})")
_IBAN_CUE = CUES.compile(r"(?<![a-z])iban\D{0,16}\Z", re.IGNORECASE)
# What follows a cue may be mistyped, so its length is not held to the country's.
_AFTER_CUE = re.compile(r"\w{4}(?:[ -]?[A-Z0-9]{1,4}){3,9}\b|\w{12,34}")


class IbanRecognizer(Recognizer):
    kinds = ("account",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for start in scan.matches(_START):
            layout = _layout_of(start[1].upper())
            match = layout and layout.match(scan.text, start.start())
            if match and _has_valid_checksum(match[0]):
                yield Finding(*match.span(), "account", "iban.checksum")
            elif is_cued(_IBAN_CUE, scan, start.start()) and (
                match := match or _AFTER_CUE.match(scan.text, start.start())
            ):
                yield Finding(*match.span(), "account", "iban.cue")


@cache
def _layout_of(country: str) -> re.Pattern[str] | None:
    """The country's exact length says where a number in groups ends and the next word begins."""
    structure = numdb.get("iban").info(country)[0][1].get("bban")
    if not structure:
        return None
    length = sum(map(int, re.findall(r"\d+", structure)))
    return re.compile(rf"\w{{4}}(?:[ -]?[A-Za-z0-9]){{{length}}}(?![A-Za-z0-9])")


def _has_valid_checksum(written: str) -> bool:
    compact = re.sub("[ -]", "", written).upper()
    return bool(mod_97_10.is_valid(compact[4:] + compact[:4]))
