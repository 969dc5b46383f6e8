"""Bare figures that a field's name shows to be money: in code, XML, SQL and pasted tables."""

import re
from collections.abc import Iterator
from decimal import Decimal

from coatcheck.masking.detection.index import SHAPES, matches_at
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding, Money, Role
from coatcheck.masking.money.field_names import money_kind_of
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import leading_up_to

_FIGURE = r"""["']?-?(?P<figure>\d{1,15}(?:[.,']\d{2,3}(?!\d)){0,5}(?:\.\d{1,6})?)(?!\w|\.\d)"""
_VALUE = rf"\ {{0,4}} (?:(?:new\ )?\w{{0,3}}(?:Decimal|Money|float)\()? {_FIGURE}"
_FIELD = re.compile(
    rf"""(?: < (?P<tag>[\w:-]{{1,40}}) [^<>]{{0,80}} >
           | (?<![\w-]) (?P<key>[\w-]{{1,40}}) ["']? \ ? (?:[:=]|=>) ) {_VALUE}""",
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(rf"(?:[:=]|=>) {_VALUE}", re.VERBOSE)
_SIGN = SHAPES.compile("[:=]")
_TAG = SHAPES.compile("<")
_LONGEST_KEY = 42
_CELL_FIGURE = re.compile(rf"""\s*{_FIGURE}["']?\s*""")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LINE = re.compile(r"[^\r\n]+")
_CELLS = {
    mark: re.compile(rf"""[{mark}]((?: ?(?:"[^"]{{0,999}}"|'[^']{{0,999}}'))?[^{mark}]*)""")
    for mark in ",;|\t"
}
_INSERT = re.compile(r"\(([\w\s,\"`]{1,2000})\)\s*VALUES\s*(?=\()", re.IGNORECASE)
_TUPLE = re.compile(r"[\s,]*\(((?:'[^']*+'|[^()'])*+)\)")
# In a string, `1.250` may be over a thousand.
_CLEAR_FIGURE = re.compile(r"\d+(?:\.\d\d?)?")
# `amount = 0` and `fee = 10` are a program's own numbers.
_SHORTEST_IN_CODE = 3
_LONGEST_HEADING = 40

_Row = tuple[int, int]
_Field = tuple[str, int, int]
"""Its name, and the start and end of its figure."""


class MoneyFieldRecognizer(Recognizer):
    kinds = ("amount", "balance")

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.text
        for name, start, end in (*_assigned(scan), *_inserted(text), *_tabulated(text)):
            figure = text[start:end]
            kind = money_kind_of(_words(name), figure)
            if kind and scan.is_free(start, end):
                role: Role = "balance" if kind == "balance" else "moved"
                is_clear = _CLEAR_FIGURE.fullmatch(figure)
                money = Money(Decimal(figure), role=role) if is_clear else None
                yield Finding(start, end, kind, "amount.field", money)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _field_starts(scan: Scan) -> list[int]:
    signs = [sign for sign in scan.starts_of(_SIGN) if _ASSIGNMENT.match(scan.text, sign)]
    return sorted([*scan.starts_of(_TAG), *leading_up_to(signs, scan.text, _LONGEST_KEY)])


def _assigned(scan: Scan) -> Iterator[_Field]:
    for match in matches_at(_field_starts(scan), _FIELD, scan.text):
        if len(match["figure"]) >= _SHORTEST_IN_CODE:
            yield match["tag"] or match["key"], *match.span("figure")


def _inserted(text: str) -> Iterator[_Field]:
    for insert in _INSERT.finditer(text):
        headings, position = insert[1].split(","), insert.end()
        while row := _TUPLE.match(text, position):
            yield from _under(headings, text, row.span(1), ",")
            position = row.end()


def _tabulated(text: str) -> Iterator[_Field]:
    """A line of headings governs the lines after it, for as long as they have its separator."""
    if "\n" not in text and "\r" not in text:
        return
    headings: list[str] = []
    mark = ""
    for line in _LINE.finditer(text):
        if mark and mark in line[0]:
            yield from _under(headings, text, line.span(), mark)
            continue
        mark = max(_CELLS, key=line[0].count)
        headings = line[0].split(mark)
        is_header = len(headings) > 1 and all(len(h.strip()) <= _LONGEST_HEADING for h in headings)
        if not (is_header and any(money_kind_of(_words(h), ".") for h in headings)):
            mark = ""


def _under(headings: list[str], text: str, row: _Row, mark: str) -> Iterator[_Field]:
    line = mark + text[row[0] : row[1]]
    for heading, cell in zip(headings, _CELLS[mark].finditer(line), strict=False):
        if match := _CELL_FIGURE.fullmatch(line, *cell.span(1)):
            start, end = match.span("figure")
            yield heading, row[0] + start - 1, row[0] + end - 1
