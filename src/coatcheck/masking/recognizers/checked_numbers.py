"""Cards, IBANs, and identity and tax numbers: by their layout and check digits, or beside a cue."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from presidio_analyzer import predefined_recognizers
from presidio_analyzer.predefined_recognizers import (
    EsNieRecognizer,
    EsNifRecognizer,
    InAadhaarRecognizer,
)
from stdnum import numdb
from stdnum.cn import ric
from stdnum.iso7064 import mod_97_10

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.recognizers.base import Recognizer, cues_in, is_cued
from coatcheck.masking.values import Finding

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
_IN_FOURS = re.compile(r"[A-Z]{2}\d\d [A-Z\d]{4}(?: \d{4}){2,6}(?: \d{1,3})?")
_IBAN_CUE = CUES.compile(r"(?<![a-z])iban\D{0,16}\Z", re.IGNORECASE)
# What follows a cue may be mistyped, so its length is not held to the country's.
_AFTER_IBAN_CUE = re.compile(r"\w{4}(?:[ -]?[A-Z0-9]{1,4}){3,9}\b|\w{12,34}")


class IbanRecognizer(Recognizer):
    kinds = ("account",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for start in scan.matches(_START):
            layout = _layout_of(start[1].upper())
            match = layout and layout.match(scan.text, start.start())
            if match and _has_valid_checksum(match[0]):
                yield Finding(*match.span(), "account", "iban.checksum")
            elif match and _IN_FOURS.fullmatch(match[0]):
                yield Finding(*match.span(), "account", "iban.layout")
            elif is_cued(_IBAN_CUE, scan, start.start()) and (
                match := match or _AFTER_IBAN_CUE.match(scan.text, start.start())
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


_LAYOUTS = {
    "us_ssn": r"\d{3}-\d\d-\d{4}|\d{3} \d\d \d{4}",
    "in_aadhaar": r"(?<!\d{4}[ -])[2-9]\d{3}(?: \d{4} |-\d{4}-)\d{4}(?! \d{4})",
    "in_gstin": r"\d\d[A-Z]{5}\d{4}[A-Z]\dZ[A-Z\d]",
    "in_pan": r"[A-Z]{3}[ABCFGHJLPT][A-Z]\d{4}[A-Z]",
    "gb_nino": r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]",
    "br_cpf": r"\d{3}\.\d{3}\.\d{3}-\d\d",
    "br_cnpj": r"\d\d\.\d{3}\.\d{3}/\d{4}-\d\d",
    "mx_curp": r"[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d",
    "it_codice_fiscale": r"[A-Z]{6}\d\d[A-T]\d\d[A-Z]\d{3}[A-Z]",
    "es_dni": r"\d{8}-?[A-Z]",
    "es_nie": r"[XYZ]-?\d{7}-?[A-Z]",
    "ae_emirates_id": r"784-\d{4}-\d{7}-\d",
    "pk_cnic": r"\d{5}-\d{7}-\d",
    "sg_nric": r"[STFG]\d{7}[A-Z]",
    "cn_resident_id": r"\d{6}(?:19|20)\d{9}[\dX]",
}
# These layouts are too common to be trusted alone.
_CHECKSUMS: dict[str, Callable[[str], bool]] = {
    "in_aadhaar": InAadhaarRecognizer().validate_result,
    "es_dni": EsNifRecognizer().validate_result,
    "es_nie": EsNieRecognizer().validate_result,
    "cn_resident_id": ric.is_valid,
}
_ANY_LAYOUT = "|".join(f"(?P<{name}>{layout})" for name, layout in _LAYOUTS.items())
_BY_LAYOUT = SHAPES.compile(
    rf"(?<![A-Z\d])(?=[A-Z\d][A-Z\d ./-]{{8}})(?:{_ANY_LAYOUT})(?![A-Z\d]|[a-z]*\d|-\d)"
)
_CUE = CUES.compile(
    r"""
      ssn | social[ _]?security | itin | ein | tin | sin | nino? | bvn | nhs | medicare
    | aadh?aa?r | uid | आधार | pan(?=\W{0,3}(?:card|no|number|is)?\W{0,4}[a-z]{5}\d)
    | pass[ae]?porte? | pasaporte | reisepass | паспорт\w{0,3} | инн | снилс
    | driv(?:er'?s?|ing)[ _]?licen[cs]e | licen[cs]e(?=[ _]?n[ou]) | dl(?=\ ?n[ou])
    | national[ _]?(?:id(?:entity|entification)?|insurance) | tax(?:payer)?[ _]?(?:id|number)
    | voter[ _]?id | emirates[ _]?id | government[ _]?id | personal[ _]?id | citizen[ _]?id
    | identity[ _](?:card|number) | id[ _]card | iqama | cnic | nric | mrn | medical[ _]record
    | cpf | cnpj | curp | rfc(?=\W{1,3}[a-z]) | dni | ni[ef] | rut | c[eé]dula | pesel | bsn
    | personnummer | steuer-?id | codice[ _]fiscale | sécurité\ sociale
    """,
    re.VERBOSE,
)
_AFTER_CUE = re.compile(
    r"""
    (?i: [\W_]{0,3} (?:number|num|no|nr|card|id|is|was|es|est|é|número|numéro|номер) ){0,3}
    [\s:=\#"'*_.\\-]{1,8}
    (?P<value> (?:[A-Z]{1,2}\ )? [A-Za-z]{0,6}-?\d[A-Za-z\d]{0,19}+
               (?:[ ./-]\d[A-Za-z\d]{0,11}+ | -[A-Za-z][A-Za-z\d]{0,7}+){0,6} (?:\ [A-D]\b)? )
    """,
    re.VERBOSE,
)
_FEWEST_DIGITS = 4
_SHORTEST = 6


class NationalIdRecognizer(Recognizer):
    kinds = ("id",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for cue in cues_in(_CUE, scan):
            match = _AFTER_CUE.match(scan.text, cue.end())
            if match and _is_long_enough(match["value"]):
                yield Finding(*match.span("value"), "id", "national_id.cue")
        for match in scan.matches(_BY_LAYOUT):
            name = str(match.lastgroup)
            is_valid = name not in _CHECKSUMS or _CHECKSUMS[name](match[0])
            if is_valid and scan.is_free(*match.span()):
                yield Finding(*match.span(), "id", f"national_id.{name}")


def _is_long_enough(value: str) -> bool:
    return len(value) >= _SHORTEST and sum(map(str.isdigit, value)) >= _FEWEST_DIGITS
