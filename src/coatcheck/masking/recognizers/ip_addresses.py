"""IPv4, IPv6 and hardware addresses. Those that are the same on every machine stay readable."""

import ipaddress
import re
from collections.abc import Iterator

from coatcheck.masking.detection.index import SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import stands_before

_OCTET = r"(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"
_V4 = SHAPES.compile(rf"(?<![A-Za-z\d])(?<!\d\.){_OCTET}(?:\.{_OCTET}){{3}}(?!\.?\d|[A-Za-z])")
_V6 = SHAPES.compile(r"(?<![\w.])(?:[0-9A-Fa-f]{0,4}:){2,7}(?:[0-9A-Fa-f]{1,4}|(?<=::))(?!\w|\.\d)")
_HARDWARE = SHAPES.compile(
    r"(?<![\w-])[0-9A-Fa-f]{2}([:-])(?:[0-9A-Fa-f]{2}\1){4}[0-9A-Fa-f]{2}(?![\w-]|:\w)"
)
_VERSION_CUE = re.compile(
    r"(?:(?:version|\bver|\bbuild|release|section|firmware|chrome|\bv)\W{0,4}|[=~<>]=)\Z",
    re.IGNORECASE,
)
# Unspecified, loopback and netmasks.
_UNIVERSAL_V4 = ("0.", "127.", "255.")
# Shorter ones are loopback, or slices such as `a[1::2]`.
_SHORTEST_V6 = 7


class IpAddressRecognizer(Recognizer):
    kinds = ("ip",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in scan.matches(_V4):
            is_version = stands_before(_VERSION_CUE, scan.text, match.start())
            if not is_version and not match[0].startswith(_UNIVERSAL_V4):
                yield Finding(*match.span(), "ip", "ip.v4")
        for match in scan.matches(_V6):
            if _is_v6(match[0]):
                yield Finding(*match.span(), "ip", "ip.v6")
        for match in scan.matches(_HARDWARE):
            if match[1] == ":" or re.search("[A-Fa-f]", match[0]):
                yield Finding(*match.span(), "ip", "ip.hardware")


def _is_v6(candidate: str) -> bool:
    if "::" not in candidate and candidate.count(":") < 7:
        return False  # Most are times of day.
    try:
        ipaddress.IPv6Address(candidate)
    except ValueError:
        return False
    return len(candidate) >= _SHORTEST_V6 and any(map(str.isdigit, candidate))
