"""International bank account numbers, printed in groups or not."""

import re
from collections.abc import Iterator
from functools import cache

from stdnum import numdb
from stdnum.iso7064 import mod_97_10

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import is_cued

_START = SHAPES.compile(r"(?<![A-Za-z0-9])([A-Za-z]{2})[0-9]{2}(?=[ -]?[A-Za-z0-9]{3})")
_CUE = CUES.compile(r"(?<![a-z])iban\D{0,16}\Z", re.IGNORECASE)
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
            elif is_cued(_CUE, scan, start.start()) and (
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
