"""UPI ids, and other payment handles."""

import re
from collections.abc import Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer

# Read leftwards from the @. An id may be partly hidden, and a narration's "UPI-" is not its own.
_USER = regex.compile(r"(?r)(?:[\w*+]|\.(?<!\.\.)|(?<!\b(?:UPI|VPA|[A-Z]{2,}\ [A-Z]+))-){1,128}")
_LABEL = re.compile(r"(?:UPI|VPA|To|From)[-.*]|[-.]+")
# A provider has no dots, unlike an email's domain. ".Ref" starts the next sentence.
_PROVIDER = re.compile(
    r"@(?:[A-Za-z*][A-Za-z\d*]*+)?+(?![\w-]*+\.(?:[a-z]{2}|[A-Z]{2,3}\b)|-\w+\.)"
)
_WELL_KNOWN = re.compile(
    r"""(?ix) @ (?: ok(?:axis|hdfcbank|icici|sbi|biz\w+) | [yia]bl | axl | y?apl | upi | paytm
    | pt(?:yes|ys|ybl|axis|sbi|hdfc) | (?:axis|hdfc|yes|idfc)bank | icici | sbi | kotak | fbl )"""
)
_HANDLE = re.compile(r"@[a-z][\w-]{2,}+(?:\.[a-z\d]\w*+)*+")


class UpiRecognizer(Recognizer):
    kinds = ("upi",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        if "@" not in scan.text:
            return
        free = scan.free_text()
        for provider in _PROVIDER.finditer(free):
            at = provider.start()
            is_expected = scan.is_strict or scan.in_bank_message(at)
            if user := _USER.match(free, max(at - 128, 0), at):
                label = _LABEL.match(free, user.start(), at - 1)
                start = label.end() if label else user.start()
                if _WELL_KNOWN.fullmatch(provider[0]) or (is_expected and _is_id(free, provider)):
                    yield Finding(start, provider.end(), "upi", "upi.id")
            elif is_expected and (handle := _HANDLE.match(free, at)):
                yield Finding(*handle.span(), "upi", "upi.handle")


def _is_id(free: str, provider: re.Match[str]) -> bool:
    """Banks cut ids short, down to the @. But in "12/05@14:30" it means "at"."""
    return provider[0] != "@" or not free[provider.end() : provider.end() + 1].isdigit()
