"""Dates of birth. They identify a person, so they are masked while other dates stay."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import cues_in

_CUE = CUES.compile(
    r"""
      birth(?:[ _-]?(?:date|day))? | dateofbirth | born | d\.?o\.?b | b-?day | nacimiento | naci[oó]
    | nacid[oa] | naissance | née? | nascimento | nascid[oa] | geburts(?:datum|tag) | geboren
    | kuzaliwa | рождения | родил[аи]?с[яь] | الميلاد | जन्म(?:\ ?तिथि)?
    """,
    re.VERBOSE,
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:19|20)\d\d"
_ENGLISH_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
# Between a day and a year, any word is a month, whatever the language.
_ANY_MONTH = r"[^\s\d,/-]{3,12}"
_DATE = re.compile(
    rf"""
    (?![^\W\d_]) (?:[^\d.!?]|(?<!\w\w)\.|\.(?=date|of\()){{0,40}}?  # the label goes on
    (?<![^\W_]) (?P<date>
        \d{{1,4}}[ ./-]\d\d?[ ./-]\d{{1,4}} | \d{{8}} | \d{{6}}
      | {_YEAR} (?:,\ ?\d\d?){{2}}  # as code builds it
      | {_DAY} [ /-]? (?:(?:of|de)\ )? {_ANY_MONTH} ,?[ /-]? (?:de\ )? {_YEAR}
      | {_DAY} [ /-]? (?:of\ )? {_ENGLISH_MONTH} (?:[ /-]?'?\d\d)?
      | {_ENGLISH_MONTH} \ (?:the\ )? {_DAY} (?:,?\ ?{_YEAR})?
      | {_ENGLISH_MONTH} ,?\ {_YEAR}
      | [01]?\d/[0-3]?\d
    ) (?!\d) (?<!\.)
    """,
    re.VERBOSE | re.IGNORECASE,
)


class BirthDateRecognizer(Recognizer):
    kinds = ("id",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for cue in cues_in(_CUE, scan):
            if match := _DATE.match(scan.text, cue.end()):
                yield Finding(*match.span("date"), "id", "birth_date")
