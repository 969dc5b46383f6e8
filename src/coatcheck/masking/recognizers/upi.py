"""UPI ids, and other payment handles."""

import re
from collections.abc import Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.entries import MONEY_VERBS, Tag
from coatcheck.masking.lexicon.vocabulary import look_up
from coatcheck.masking.recognizers.base import Recognizer

_LONGEST_USER = 128
# Read leftwards from the @. An id may be partly hidden.
_USER = regex.compile(r"(?r)[\w*][\w*+.-]*")
# In "UPI-NAME-name@bank", hyphens part the fields of a narration.
_NARRATION = re.compile(r"\b(?:UPI|VPA)[-.*](?:[^\n\0]{0,80}-(?=[^-]{3,}\Z))?(?=\S+\Z)")
# A provider has no dots, unlike an email's domain. ".Ref" starts the next sentence.
_PROVIDER = re.compile(
    r"""
    @ (?: [A-Za-z*][A-Za-z\d*]*+ | (?!\d) )  # banks cut ids short, down to the @
    (?! [\w-]{0,63}+ \. (?: [a-z]{2} | (?!UPI|REF)[A-Z]{2,3}\b ) | \w )
    """,
    re.VERBOSE,
)
_WELL_KNOWN = re.compile(
    r"""(?ix) @ (?: ok(?:axis|hdfcbank|icici|sbi|biz\w+) | [yia]bl | axl | y?apl | upi | paytm
    | pt(?:yes|ys|ybl|axis|sbi|hdfc) | (?:axis|hdfc|yes|idfc)bank | icici | sbi | kotak | fbl )"""
)
_HANDLE = re.compile(r"@[a-z][\w-]{2,}+(?:\.[a-z\d]\w*+)*+")


class UpiRecognizer(Recognizer):
    """In prose and code, user@host is a UPI id only if the host is a well-known provider."""

    kinds = ("upi",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        if "@" not in scan.text:
            return
        free = scan.free_text()
        for provider in _PROVIDER.finditer(free):
            at = provider.start()
            is_expected = scan.is_strict or scan.in_bank_message(at)
            window = max(at - _LONGEST_USER, 0), at
            if user := _USER.match(free, *window, concurrent=False):
                if _means_at(user[0], provider[0]):
                    continue
                narration = _NARRATION.search(free, *window)
                start = max(user.start(), narration.end() if narration else 0)
                if is_expected or _WELL_KNOWN.fullmatch(provider[0]):
                    yield Finding(start, provider.end(), "upi", "upi.id")
            elif is_expected and (handle := _HANDLE.match(free, at)):
                yield Finding(*handle.span(), "upi", "upi.handle")


def _means_at(user: str, provider: str) -> bool:
    """As in "withdrawn@ KOCHI" and "spent@ZORB", where the sign is short for the word."""
    is_place = provider == "@" or (provider.isupper() and not _WELL_KNOWN.fullmatch(provider))
    return is_place and not look_up(user.lower()).tags.isdisjoint(MONEY_VERBS | {Tag.RAIL})
