"""Amounts, each with its exact value, currency and role."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from coatcheck.masking.detection.index import SHAPES, matches_at
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.money.figures import (
    Numeral,
    evidence_for,
    find_figures,
    may_be_a_day,
    role_of,
)
from coatcheck.masking.money.numbers import DECIMAL_POINT_CURRENCIES
from coatcheck.masking.recognizers.base import Recognizer, leading_up_to
from coatcheck.masking.values import Finding, Money, Role

_DIGITS = re.compile(r"\d*")
_CENTS = re.compile(r"[.,]\d\d\Z")
_SPELT_CENTS = re.compile(r"(?i)\.? (?:and )?(\d\d?) ?(?:коп|kop|тиын|tiyin|pais[ae]|cents?\b)")
_MONTH_AND_YEAR = re.compile(r"([-/.])\d\d?\1\d\d")
_NAMED_MONTH = re.compile(r"(?i)-?(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?![a-z])")


class AmountRecognizer(Recognizer):
    """A number beside a currency is an amount anywhere. Without one, it needs a cue or a shape."""

    kinds = ("amount", "balance", "number")

    def find(self, scan: Scan) -> Iterator[Finding]:
        free = scan.free_text()
        amounts = _find_amounts(scan, free)
        if not amounts:
            return
        found = list(zip(amounts, _describe(scan, free, amounts), strict=True))
        has_priced_payment = any(
            figure.sign and _is_moved(finding) for (figure, _), finding in found
        )
        for (figure, _), finding in found:
            if has_priced_payment and may_be_a_day(scan, free, figure) and _is_moved(finding):
                # It could still be money, so it is masked, but no total may count it.
                yield Finding(figure.start, figure.end, "number", "amount.or_day")
            else:
                yield finding


def _describe(scan: Scan, free: str, amounts: list[tuple[Numeral, str]]) -> Iterator[Finding]:
    named = {figure.currency for figure, _ in amounts} - {None}
    only_currency = named.pop() if len(named) == 1 else None
    previous_end = None
    for figure, evidence in amounts:
        scan.check_time()
        currency = figure.currency or only_currency
        start = figure.before.start if figure.before else figure.start
        end = figure.after.end if figure.after else figure.end
        scan.keep(start, end)
        role = role_of(scan, start, end, previous_end)
        previous_end = end
        value = None if _runs_into_a_date(scan, free, figure) else _value(figure, currency)
        if value is not None and figure.after and (cents := _SPELT_CENTS.match(scan.text, end)):
            value += Decimal(cents[1]) / 100
        sign = figure.sign
        yield Finding(
            figure.start,
            _past_glued_date(scan, figure),
            "balance" if role in ("balance", "limit") else "amount",
            f"amount.{evidence}",
            None if value is None else Money(value, currency, sign.written if sign else "", role),
        )


def _is_moved(finding: Finding) -> bool:
    return finding.money is not None and finding.money.role == "moved"


def _find_amounts(scan: Scan, free: str) -> list[tuple[Numeral, str]]:
    amounts = []
    for figure in find_figures(scan, free):
        scan.check_time()
        if evidence := evidence_for(scan, free, figure):
            figure.currency = _currency(scan, figure)
            amounts.append((figure, evidence))
    # N77 is a shop's number, not naira, in a message about other money.
    sure = {figure.currency for figure, _ in amounts if not _is_doubtful(figure)} - {None}
    return [
        (figure, evidence)
        for figure, evidence in amounts
        if not sure
        or figure.currency in sure
        or not (_is_doubtful(figure) and scan.in_bank_message(figure.start))
    ]


def _is_doubtful(figure: Numeral) -> bool:
    sign = figure.sign
    is_short = sign is not None and len(sign.written) <= 2 and sign.written.isupper()
    return is_short and not figure.is_punctuated


def _currency(scan: Scan, figure: Numeral) -> str | None:
    """In "$5 CAD", the code settles the sign."""
    sign = figure.sign
    if sign and figure.after and sign.written in ("$", "¥", "£", "QR"):
        sign = figure.after
    if sign and sign is figure.after and sign.written == "r":
        return resolve_currency("р", scan.context.currencies)  # The rand stands before its number.
    return resolve_currency(sign.written, scan.context.currencies) if sign else None


def _value(figure: Numeral, currency: str | None) -> Decimal | None:
    """Rupees are not grouped by spaces, so "Rs 500 100" may be one number or two."""
    is_spaced = " " in figure.digits and not figure.is_punctuated
    return None if is_spaced and currency in DECIMAL_POINT_CURRENCIES else figure.value(currency)


def _runs_into_a_date(scan: Scan, free: str, figure: Numeral) -> bool:
    """In "Rs 50014Jul25", nothing shows where the amount ends and the day begins."""
    end = figure.end
    is_date_next = _MONTH_AND_YEAR.match(free, end) or _NAMED_MONTH.match(scan.text, end)
    return is_date_next is not None and not _CENTS.search(figure.digits)


def _past_glued_date(scan: Scan, figure: Numeral) -> int:
    """No digit may follow a placeholder. Taking the date's in here keeps the value as read."""
    digits = _DIGITS.match(scan.text, figure.end)
    return digits.end() if digits else figure.end


_MONEY_WORDS = frozenset(
    "amount amounts amt balance balances price prices cost fee fees salary wage wages income "
    "bonus rent subtotal debit credit payment refund".split()
)
_NOT_MONEY_WORDS = frozenset(
    "id ids number no count date day year time card score account rate percent".split()
)


def money_kind_of(words: Sequence[str], figure: str) -> str | None:
    """From the lower-case words of a field's name. A bare `total` is as often a count."""
    if not words or words[-1] in _NOT_MONEY_WORDS:
        return None
    if _MONEY_WORDS.isdisjoint(words) and not (words[-1] == "total" and "." in figure):
        return None
    return "balance" if "balance" in words else "amount"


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
