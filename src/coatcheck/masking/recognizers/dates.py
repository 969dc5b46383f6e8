"""Dates and clock times. They stay readable by default, so only a true date's shape counts."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.tokens import word_set
from coatcheck.masking.lexicon.vocabulary import MONEY_VERBS, Tag
from coatcheck.masking.money.currencies import sign_after, sign_before
from coatcheck.masking.recognizers.base import Recognizer, cues_in, is_cued
from coatcheck.masking.values import Finding

_DAY: Final = r"(?:[12]\d|3[01]|0?[1-9])"
_MONTH: Final = r"(?:1[0-2]|0?[1-9])"
_DD: Final = r"(?:[12]\d|3[01]|0[1-9])"
_MM: Final = r"(?:1[0-2]|0[1-9])"
# Also the Persian and Hijri, Nepali and Thai eras.
_YEAR: Final = r"(?:19\d\d|20\d\d|1[34]\d\d|25[5-9]\d)"
_HALF_DAY: Final = r"\ ?[AaPp](?:[Mm]|\.[Mm]\.)(?![A-Za-z])"
_CLOCK: Final = r"(?:2[0-3]|[01]?\d) : [0-5]\d (?: :[0-5]\d (?:\.\d{3}(?!\d))? )?"
_TIME: Final = rf"""
    (?: {_CLOCK} (?: {_HALF_DAY} | \ [AP]M(?=[A-Z][a-z]) | Z\b )?
      | {_MONTH} (?: \.[0-5]\d ){{0,2}} {_HALF_DAY}
      | (?:2[0-3]|[01]?\d) h [0-5]\d
    )
"""
_STARTS: Final = r"(?<![\dA-Z*•#]) (?<!\d[-/.,]) (?<![Xx]{2})"
_ENDS: Final = r"(?! \d | [-/.,]\d | [A-Za-z]+\d | [*@%] )"
# A date may be glued to an amount's decimals or last group. In "23.505 Jul", the 5 is no day.
_GLUED: Final = r"""
    (?: (?<=\d\.\d\d) (?!\d\ ) | (?: (?<=\d,\d\d) | (?<=\d[.,]\d{3}) ) (?=\d\d) )
"""
_NUMERIC = SHAPES.compile(
    rf"""
    (?:
        (?: {_STARTS} | {_GLUED} | (?<=:\d\d[-,]) )  # also after a time
        (?: {_YEAR} (?P<a>[-/.:]) {_MONTH} (?P=a) {_DAY}
          | {_DAY} (?P<b>[-/.]) {_MONTH} (?P=b) {_YEAR}
          | {_MONTH} (?P<c>[-/]) {_DAY} (?P=c) {_YEAR}
          | \d\d (?P<d>[-/.]) {_MM} (?P=d) {_DD} | {_DD} (?P<e>[-/.]) {_MM} (?P=e) \d\d
          | {_DAY} (?P<f>[-/]) {_MONTH} (?P=f) \d\d | {_MONTH} (?P<g>[-/]) {_DAY} (?P=g) \d\d
        )
        (?: [-T:_,.]? {_TIME} (?!\d) | {_ENDS} )
      | {_STARTS} (?: {_DD} [-/.] {_MM} | {_MM} [-/] {_DD} ) (?: [-_@] | ,?\ ) {_TIME} (?!\d)
      | {_STARTS} (?P<short> {_DAY}/{_MONTH} | {_MONTH}/{_DAY} | {_DD}[-.]{_MM} | {_MM}-{_DD} )
        {_ENDS}
      | (?: (?<![\d*•#]) (?<!\d[.:]) | {_GLUED} (?=\d\d:) ) {_TIME} (?! \d | [.:]\d )
    )
    """,
    re.VERBOSE,
)
_OUR_YEAR: Final = r"(?:19|20)\d\d"
_ORDINAL: Final = "(?i:st|nd|rd|th|er)"
_DAY_BEFORE = re.compile(
    rf"""
    (?: {_STARTS} | {_GLUED} )
    (?: {_OUR_YEAR}- | {_DAY} [-–] {_DAY} [ ]
      | {_DAY} {_ORDINAL}? (?: \ of\  | \ de\  | [-/. ] )?
    ) \Z
    """,
    re.VERBOSE,
)
_YEAR_AFTER = re.compile(
    rf"""
    (?: (?: \ de\  | ,\ ? | [-/ ] )? {_OUR_YEAR} | (?: \ ?' | [-/] )? \d\d )
    (?: :{_TIME} | {_ENDS} (?!:\d) )
    """,
    re.VERBOSE,
)
_SPACED_YEAR = re.compile(rf",?\ [1-3]\d {_ENDS} (?!:\d)", re.VERBOSE)
_DAY_AFTER = re.compile(
    rf"\.?[- ] {_DAY} {_ORDINAL}? (?: (?:,\ ?|[- ]) {_OUR_YEAR} )? {_ENDS} (?![:A-Za-z]\w)",
    re.VERBOSE,
)
_DAY_ALONE = re.compile(rf"the\ ( {_DAY} {_ORDINAL} ) \b", re.VERBOSE)
_LIKE_AN_AMOUNT = re.compile(r"\d\d?(?:\.\d\d)?(?= |,|$)")

# What tells whether 12.05 is a day or an amount, and whether 08/27 is a card's expiry.
_BEFORE_A_DAY = re.compile(r"(?i)\b(?:on|dated?|dt|till|until|due|le|el|до|em|am|يوم)[ :.]{1,2}\Z")
_BEFORE_AN_AMOUNT = re.compile(r"(?i)\b(?:bal|balance|amt|amount|fee|by|for|with|of)[ :.+-]{1,3}\Z")
_BEFORE_A_SECRET = CUES.compile(r"(?i)\b(?:exp\w*|thru|sort code)(?: date| is)?[ :.]{1,3}\Z")
_REACH: Final = 24
_BEFORE_A_MONTH: Final = word_set("for of in since until during your last this next en em в за")
_BEFORE_A_MONTH_IN_A_QUESTION: Final = word_set("from to and or with than between before after de")


class DateRecognizer(Recognizer):
    kinds = ("date",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        free, position = scan.free_text(), 0
        # What begins as an amount may still end in a time, so only a date is stepped over.
        for start in scan.starts_of(_NUMERIC):
            match = _NUMERIC.regex.match(free, start) if start >= position else None
            if match and _is_date(scan, match):
                position = match.end()
                yield Finding(start, position, "date", "date.numeric")
        free = scan.free_text()
        for word in [word for word in scan.words if Tag.MONTH in word.tags]:
            if free[word.start] == "\0":
                continue
            if span := _around_month(free, word):
                yield Finding(*span, "date", "date.month")
            elif _is_month_alone(scan, word):
                yield Finding(word.start, word.end, "date", "date.month")
        for match in _DAY_ALONE.finditer(free):
            yield Finding(*match.span(1), "date", "date.day")


def _is_date(scan: Scan, match: re.Match[str]) -> bool:
    text, window = scan.text, (max(match.start() - _REACH, 0), match.start())
    if len(match[0]) <= len("00-00-00") and is_cued(_BEFORE_A_SECRET, scan, match.start(), _REACH):
        return len(match[0]) > len("00/00") and "/" in match[0]
    # "10.05 14:30" and "5 PM" begin like an amount.
    opening = _LIKE_AN_AMOUNT.match(match[0])
    end = match.start() + opening.end() if opening else 0
    if opening and _is_priced(text, match.start(), end):
        return False
    if opening and "." in opening[0] and _BEFORE_AN_AMOUNT.search(text, *window):
        return False
    if not match["short"]:
        return True
    if text.startswith(" tarih", match.end()):  # Turkish says "on" afterwards.
        return True
    return bool(re.fullmatch(r"\d\d/\d\d", match[0]) or _BEFORE_A_DAY.search(text, *window))


def _around_month(free: str, month: Word) -> tuple[int, int] | None:
    day = _DAY_BEFORE.search(free, max(month.start - 12, 0), month.start)
    if day and _is_priced(free, day.start(), month.start):
        day = None
    patterns = (_YEAR_AFTER, _SPACED_YEAR) if day else (_DAY_AFTER, _YEAR_AFTER)
    matches = (pattern.match(free, month.end) for pattern in patterns)
    rest = next((m for m in matches if m and not _is_priced(free, m.start(), m.end())), None)
    if not (day or rest):
        return None
    start, end = day.start() if day else month.start, rest.end() if rest else month.end
    return None if free[end : end + 1].isdigit() else (start, end)


def _is_month_alone(scan: Scan, month: Word) -> bool:
    """As in "for May", but not in "paid to May" or "for May Lee"."""
    before = scan.words_before(month.start, 2)
    is_surname_next = any(
        word.is_loud and word.start == month.end + 1 for word in scan.words_after(month.end, 1)
    )
    if not before or before[0].end + 1 != month.start or is_surname_next:
        return False
    if before[0].key in _BEFORE_A_MONTH:
        return True
    is_paid = before[0].key == "to" and not before[-1].tags.isdisjoint(MONEY_VERBS)
    return scan.is_question and before[0].key in _BEFORE_A_MONTH_IN_A_QUESTION and not is_paid


def _is_priced(text: str, start: int, end: int) -> bool:
    """Whether a currency beside this number has no other number to belong to."""
    before, after = sign_before(text, start), sign_after(text, end)
    if before and not re.search(r"\d ?\Z", text[max(before.start - 2, 0) : before.start]):
        return True
    return bool(after and not re.match(r"[ .:+-]{0,3}\d", text[after.end : after.end + 4]))


# Dates of birth. They identify a person, so they are masked while other dates stay.
_CUE = CUES.compile(
    r"""
      birth(?:[ _-]?(?:date|day))? | dateofbirth | born | d\.?o\.?b | b-?day | nacimiento | naci[oó]
    | nacid[oa] | naissance | née? | nascimento | nascid[oa] | geburts(?:datum|tag) | geboren
    | geb\. | 出生(?:日期)? | 生年月日
    | kuzaliwa | рождения | родил[аи]?с[яь] | الميلاد | जन्म(?:\ ?तिथि)?
    """,
    re.VERBOSE,
)
_BIRTH_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_BIRTH_YEAR = r"(?:19|20)\d\d"
_ENGLISH_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
# Between a day and a year, any word is a month, whatever the language.
_ANY_MONTH = r"[^\s\d,/-]{3,12}"
_DATE = re.compile(
    rf"""
    (?![^\W\d_]) (?:[^\d.!?]|(?<!\w\w)\.|\.(?=date|of\()){{0,40}}?  # the label goes on
    (?<![^\W_]) (?P<date>
        \d{{1,4}}[ ./-]\d\d?[ ./-]\d{{1,4}} | \d{{8}} | \d{{6}}
      | {_BIRTH_YEAR} (?:,\ ?\d\d?){{2}}  # as code builds it
      | {_BIRTH_DAY} [ /-]? (?:(?:of|de)\ )? {_ANY_MONTH} ,?[ /-]? (?:de\ )? {_BIRTH_YEAR}
      | {_BIRTH_DAY} [ /-]? (?:of\ )? {_ENGLISH_MONTH} (?:[ /-]?'?\d\d)?
      | {_ENGLISH_MONTH} \ (?:the\ )? {_BIRTH_DAY} (?:,?\ ?{_BIRTH_YEAR})?
      | {_ENGLISH_MONTH} ,?\ {_BIRTH_YEAR}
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
