"""Identity and tax numbers: by a layout of their own, or beside a cue, whatever the checksum."""

import re
from collections.abc import Callable, Iterator

from presidio_analyzer.predefined_recognizers import (
    EsNieRecognizer,
    EsNifRecognizer,
    InAadhaarRecognizer,
)
from stdnum.cn import ric

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer, cues_in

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
    rf"(?<![A-Za-z\d])(?=[A-Z\d][A-Z\d ./-]{{8}})(?:{_ANY_LAYOUT})(?![A-Za-z\d]|-\d)"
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
