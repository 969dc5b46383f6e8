"""Secrets that their place gives away: in connection strings, headers and commands."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.secrets.values import is_stand_in

# The name of each group is the name of its rule.
_IN_PLACE = CUES.compile(
    r"""
      :// [^\s:/@]{0,128} : (?!\d+/) (?P<url>[^\s"'<>]{1,256}) @ (?=[\w\[])
    | B(?:earer|asic)\ (?P<header>(?=[\w.~+/-]{0,64}[\d=]|\w+[a-z][A-Z])[\w.~+/-]{8,}=*)
    | Authorization\W{1,6}[A-Za-z]{3,10}\ (?P<scheme>[\w.~+/-]{8,}=*)
    | Cookie:\ (?P<cookie>[\w.-]{1,64}=[^\n"']{4,})
    | curl\ [^\n]{0,200}?(?:-u|--user)\ ?["']?[\w.@-]{1,64}:(?P<curl>[^\s"']+)
    | mysql\w{0,8}\ [^\n]{0,200}?(?<=\ )-p["']?(?P<mysql>[^\s"']+)
    | sshpass\ -p\ ["']?(?P<sshpass>[^\s"']+)
    | (?:IDENTIFIED\ BY|identified\ by)\ ["'](?P<sql>[^\s"']+)
    """,
    re.VERBOSE,
)


class CredentialRecognizer(Recognizer):
    kinds = ("secret",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in scan.matches(_IN_PLACE):
            place = str(match.lastgroup)
            if not is_stand_in(match[place]):
                yield Finding(*match.span(place), "secret", f"secret.{place}")
