"""Phone numbers of any country: by their country code, their layout, or the words beside them."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.normalise import Runs
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer, is_cued, stands_after

# There is no upper limit, so that two numbers side by side do not hide each other.
_FEWEST_DIGITS = 7
_CANDIDATE = re.compile(
    r"""
    (?=[+(\d]) (?<![A-Za-z\d_*\#]) (?<!\d[.,:/-])
    (?P<number>
        (?:\(?\+\ ?\d{1,3}\)[ -]? | \+\d{1,3}[ .-]?\(\d{1,5}\)[ .-]? | \d{1,3}[ -]?\(\d{3}\)[ .-]?
           | \(\d{1,5}\)[ .-]? | \+)?
        \d{1,15}+ (?:[ .-]\d{1,12}+){0,6}
    )
    (?:\ ?(?:x|ext\.?\ ?)\d{1,5})?
    (?![A-Za-z\d_@] | [.,:/-]\d{1,4}\b)  # not the start of an amount, a date or a time
    """,
    re.VERBOSE,
)
# Every candidate lies within one of these runs, and looks only so far past its end.
_RUNS = Runs("0123456789 ().+-ext", shortest=_FEWEST_DIGITS)
_LOOK_AHEAD = 6
_LAYOUT = re.compile(
    r"""
      (?:(?:00)?1[ .-]?)? (?:\(\d{3}\)[ .-]? | \d{3}[.-] | [2-9]\d\d\ ) \d{3}[ .-]\d{4}  # America
    | \d?\ ?\(\d{2,5}\)[ .-]? \d{2,5}(?:[ .-]?\d{2,4}){1,3}  # an area code in brackets
    | 0\d{1,4}(?:[ .-]\d{2,4}){2,4}(?<=.{11}) | 0\d{2,4}[ -]\d{6,8}  # a trunk zero, in groups
    | (?:0|91[ -]?)?[6-9]\d{4}[ -]?\d{5} | 07\d{8,9}  # mobiles of India, Britain and East Africa
    | 1[ -]?8[06]0[ -]?0?\d{2,3}[ -]?\d{4}  # toll-free
    """,
    re.VERBOSE,
)
_OTHER_NUMBER = re.compile(
    r"""
      (?:19|20)\d\d[ .-][01]?\d[ .-][0-3]?\d(?:\ .*)?  # dates
    | [0-3]?\d[ .-][0-3]?\d[ .-](?:19|20)\d\d(?:\ .*)?
    | [0-3]\d[.-][01]\d[.-]\d\d\ .*
    | (?:19|20)\d\d[ -](?:19|20)\d\d  # years
    | \+?[\d ]+\.\d\d? | \d+\.\d+  # decimals
    | [12]?\d?\d(?:\.[12]?\d?\d){3}  # an IP address or a version
    """,
    re.VERBOSE,
)
_LABELS = (
    r"(?:tele|cell)?phones?|tel|ph|mob|mobile|cell|fax|landline|whatsapp|msisdn|helpline|hotline"
    r"|t[eé]l[eé]fono|t[eé]l[eé]phone|tél|telefone?|celular|m[oó]vil|handy|simu|тел|телефон\w*"
    r"|هاتف|جوال|फ़?ोन|मोबाइल|电话|電話"
)
_VERBS = (
    r"call(?:s|ed|ing)?|dial\w*|ring|text(?:s|ed|ing)?|sms|messages?|reach\w*|contact\w*"
    r"|voicemail|appel\w*|llam\w+|ligue|piga|звон\w+|اتصل"
)
_CUE_BEFORE = CUES.compile(
    rf"""
    (?<![^\W_]) (?:
        (?:{_LABELS}|{_VERBS}) (?:number|no)? (?![^\W_]) \D{{0,32}}
      | (?:office|home|work|direct|[tmp]) \s?: \s*
      | (?:my|his|her|their|our|your|new) \ number \D{{0,6}}
    ) \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CUE_AFTER = re.compile(rf"[ (-]{{1,3}}(?:{_LABELS}|office|home|work)\b(?! ?:)", re.IGNORECASE)
_OTHER_LABEL = CUES.compile(
    r"""
    (?<![a-z]) (?:ref\w*|utr|rrn|txn|id|a/?c|acct?|account|card|order|invoice|ticket|policy|code|otp
                 |pin|rs|inr|usd|eur|bal\w*)
    \W{0,3} (?:no|number)? \W{0,3} \Z | [$€£₹]\ ?\Z
    """,
    re.VERBOSE | re.IGNORECASE,
)


class PhoneRecognizer(Recognizer):
    kinds = ("phone",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for start, end in _RUNS.spans_in(scan.text):
            for match in _CANDIDATE.finditer(scan.text, start, end + _LOOK_AHEAD):
                if len(match[0]) >= _FEWEST_DIGITS and (rule := _rule_for(scan, match)):
                    yield Finding(*match.span(), "phone", f"phone.{rule}")


def _rule_for(scan: Scan, match: re.Match[str]) -> str | None:
    number = match["number"]
    digit_count = sum(map(str.isdigit, number))
    if digit_count < _FEWEST_DIGITS or _OTHER_NUMBER.fullmatch(number):
        return None
    if "+" in number and digit_count > _FEWEST_DIGITS:
        return "country_code"
    if not scan.is_free(*match.span()) or is_cued(_OTHER_LABEL, scan, match.start()):
        return None
    if _LAYOUT.fullmatch(number):
        return "layout"
    if is_cued(_CUE_BEFORE, scan, match.start()):
        return "cue"
    return "cue" if stands_after(_CUE_AFTER, scan.text, match.end()) else None
