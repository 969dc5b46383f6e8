"""Sort codes, routing numbers and the like, by their label. They name the holder's branch."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.nearby import cues_in

_CUE = CUES.compile(
    r"""
      sort[ _-]?code | routing | aba | rtn | bsb | blz | bankleitzahl | transit[ _]?(?=n[ou])
    | (?:branch|bank|clearing)[ _]?(?:code|number) | code[ ]guichet
    """,
    re.VERBOSE,
)
_AFTER_CUE = re.compile(
    r"""
    (?i: [\W_]{0,3} (?:transit|number|num|no|code|is|was) ){0,3}
    [\s:=\#"'*_.()\\-]{1,8}
    (?P<value> \d\d ([ -]) \d\d \2 \d\d | \d{3}[ -]\d{3} (?:[ -]\d{3})? | \d{4}[ -]\d{4}[ -]\d
             | \d{5} (?:-\d{3})? (?!\d) | \d{6,9} )
    (?! \w | [.,]\d )
    """,
    re.VERBOSE,
)


def find_bank_codes(scan: Scan) -> Iterator[Finding]:
    for cue in cues_in(_CUE, scan):
        if match := _AFTER_CUE.match(scan.text, cue.end()):
            yield Finding(*match.span("value"), "id", "id.bank_code")
