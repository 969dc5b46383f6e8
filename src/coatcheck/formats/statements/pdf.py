"""A statement in a PDF's text. A page has no cells to trust, so its balances must prove it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import pairwise, product
from statistics import median_low
from typing import IO, NamedTuple

from coatcheck.formats.dates import is_date, month_number, read_date, settle_date_order
from coatcheck.formats.documents.pdf import PrintedLine, open_pdf, printed_lines
from coatcheck.formats.rows import BadRow, ReadOptions, SkippedRow, Unreconciled
from coatcheck.formats.statements.cells import WrittenAmount, amount_in
from coatcheck.formats.statements.entries import SUMMARY_ROW
from coatcheck.formats.statements.model import RawStatement, StatementRow, narration_of
from coatcheck.formats.statements.signs import CARD_BILL_PAID
from coatcheck.formats.statements.words import clues_in, title_account, title_currency
from coatcheck.masking.cues.issuer import bank_in_title

MAX_STATEMENT_PAGES = 500
_PAGES_TO_JUDGE_BY = 3
_LONGEST_LINE = 400
_MOST_GROUPS = 8
_MOST_STATED = 12
_MOST_MORE_LINES = 3

_MONTH = r"[^\W\d_]{3,10}\.?"
_WHOLE_DATE = re.compile(
    rf"""(?<![\d.,/])
        (?: \d{{4}} ([-/.]) \d\d? \1 \d\d?
          | \d\d? ([-/.]) \d\d? \2 (?:\d{{4}}|\d\d)
          | \d\d? \.? [- ]? {_MONTH} ,? [- ]? (?:19|20)\d\d
          | \d\d? [- ]? {_MONTH} [- ] \d\d
          | {_MONTH} [ ] \d\d? ,? [ ] (?:19|20)\d\d )
        (?! [\d/] | [.,]\d )""",
    re.VERBOSE,
)
_DAY = re.compile(
    rf"""(?: \d\d?[-/]\d\d? | \d\d\.\d\d\.?
           | \d\d? [- ] (?P<after>{_MONTH}) | (?P<before>{_MONTH}) [ ] \d\d? ) (?=[ ])""",
    re.VERBOSE,
)
_AROUND = r"""(?<!\S) (?:[-+−][ ]?)? \(? (?:[$€£₹¥][ ]?|Rs\.?[ ]?)? [-+−]? (?: {} ) \)? [-+]?
              (?: [ ]? (?:[CD][Rr]|[SH€]) )? (?!\S)"""
_WITH_DECIMALS = r"(?:\d{1,3}(?:[.,']\d{2,3})+|\d+)[.,]\d{2,3} | \d{1,3}(?:[ ]\d{3})+,\d\d"
_WHOLE = r"\d{1,3}(?:[.,]\d{3})+ | \d+"
_FIGURES = [re.compile(_AROUND.format(number), re.VERBOSE) for number in (_WITH_DECIMALS, _WHOLE)]


class _Figure(NamedTuple):
    written: WrittenAmount
    left: float
    right: float

    @property
    def size(self) -> Decimal:
        return max(self.written.readings.values())

    @property
    def value(self) -> Decimal:
        return -self.size if self.written.is_negative or self.written.marker == "out" else self.size


@dataclass(slots=True, repr=False)
class _Line:
    page: int
    date: str
    words: str
    figures: list[_Figure]
    """Those that end it."""
    every_figure: list[_Figure]
    clues: frozenset[str]

    @property
    def is_summary(self) -> bool:
        is_stated = "balance" in self.clues and ("opening" in self.clues or not self.date)
        return is_stated or SUMMARY_ROW.fullmatch(self.words) is not None


@dataclass(slots=True, repr=False)
class _Entry:
    line: int
    page: int
    date: str
    amount: _Figure
    balance: Decimal | None
    heading: frozenset[str]
    """Whether the heading above it speaks of debits or of credits."""
    words: list[str] = field(default_factory=list)


class _Stated(NamedTuple):
    """The figures that may be the opening balance, and those that may be the closing one."""

    openings: set[Decimal]
    closings: set[Decimal]
    names_closing: bool


class _Solution(NamedTuple):
    entries: list[_Entry]
    """The earliest first."""
    signs: tuple[int, ...]
    """What each does to the balance."""
    opening: Decimal | None
    closing: Decimal | None


def may_be_a_statement(stream: IO[bytes]) -> bool:
    printed = _printed(stream, _PAGES_TO_JUDGE_BY)
    with_decimals, whole = ([_line(line, pattern) for line in printed] for pattern in _FIGURES)
    has_balance = any("balance" in line.clues for line in whole)
    if len(list(_entries(with_decimals, has_balances=True))) >= (1 if has_balance else 3):
        return True
    return sum(bool(line.date) and len(line.figures) > 1 for line in whole) >= 3


def read_pdf_statement(stream: IO[bytes], options: ReadOptions) -> RawStatement:
    printed = _printed(stream, MAX_STATEMENT_PAGES + 1)
    if printed and printed[-1].page <= MAX_STATEMENT_PAGES:
        for pattern in _FIGURES:
            lines = [_line(line, pattern) for line in printed]
            for has_balances in (True, False):
                if solution := _solve(lines, list(_entries(lines, has_balances=has_balances))):
                    return _statement(solution, printed, lines, options)
    raise Unreconciled(
        "Its rows do not add up to balances that it states, so none of them is in the ledger. "
        "If it is a statement, download it as CSV, OFX or xlsx."
    )


def _printed(stream: IO[bytes], most_pages: int) -> list[PrintedLine]:
    stream.seek(0)
    with open_pdf(stream) as pdf:
        return [
            line for line in printed_lines(pdf, most_pages) if len(line.letters) <= _LONGEST_LINE
        ]


def _line(printed: PrintedLine, pattern: re.Pattern[str]) -> _Line:
    text = printed.text
    date, start = _date_at(text, 0)
    if not date and (number := re.match(r"\d{1,4}\.? +", text)):  # The row's own number.
        date, start = _date_at(text, number.end())
    start = _date_at(text, start)[1] if date else 0  # A second date is the posting's.
    every: list[_Figure] = []
    ending: list[_Figure] = []
    end = len(text)
    for match in reversed(list(pattern.finditer(text, start))):
        if written := amount_in(match[0]):
            edges = printed.letters[match.start()].left, printed.letters[match.end() - 1].right
            every.append(_Figure(written, *edges))
            if not text[match.end() : end].strip(" -") and len(ending) < 3:
                ending.append(every[-1])
                end = match.start()
    words = " ".join(text[start:end].split())
    return _Line(printed.page, date, words, ending[::-1], every[::-1], clues_in(text))


def _date_at(text: str, start: int) -> tuple[str, int]:
    """With where the next word begins."""
    match = _WHOLE_DATE.match(text, start)
    # In "03 Nov 04 Nov", 04 is no year.
    if not (match and is_date(match[0])) or _has_month_at(text, match.end()):
        match = _DAY.match(text, start)
        month = match and (match["after"] or match["before"])
        if not match or (month and not month_number(month.rstrip("."))):
            return "", start
    return match[0], len(text) - len(text[match.end() :].lstrip())


def _has_month_at(text: str, start: int) -> bool:
    word = re.match(r" (\w{3})\b(?! \d)", text[start : start + 8])
    return bool(word and month_number(word[1]))


def _entries(lines: Sequence[_Line], *, has_balances: bool) -> Iterator[_Entry]:
    """A date may stand for all of its day's rows, and an entry's words may take several lines."""
    dated = [line for line in lines if line.date and not line.is_summary]
    figures_come_first = sum(bool(line.figures) for line in dated) * 4 > len(dated) * 3
    columns = [figure for line in dated for figure in line.figures] if figures_come_first else []
    date, heading, last = "", frozenset[str](), None
    waiting: list[str] = []
    for at, line in enumerate(lines):
        date = line.date or date
        sums = [figure for figure in line.figures[:-1] if figure.size] if has_balances else []
        is_in_column = has_balances and (
            not columns or any(_overlap(line.figures[-1:], c) for c in columns[:50])
        )
        is_total = "aside" in line.clues and not line.date and "total" in line.words.casefold()
        if line.is_summary or is_total:
            last, waiting = None, []
        elif (
            line.figures
            and (line.date or (date and is_in_column))
            and (sums or line.figures[-1].size)
        ):
            amount, balance = (
                (sums[-1], line.figures[-1].value) if sums else (line.figures[-1], None)
            )
            last = _Entry(at, line.page, date, amount, balance, heading, [*waiting, line.words])
            waiting = []
            yield last
        elif (
            not line.date
            and not line.figures
            and line.clues & {"debit", "credit", "fee", "date", "balance"}
            and _is_heading(line)
        ):
            heading, last, waiting = line.clues & {"debit", "credit", "fee"}, None, []
        elif not figures_come_first or line.date:
            waiting = [line.words] if line.date else [*waiting[-_MOST_MORE_LINES:], line.words]
        elif last and last.page == line.page and len(last.words) <= _MOST_MORE_LINES:
            last.words.append(line.words)


def _is_heading(line: _Line) -> bool:
    return not any(map(str.isdigit, line.words))


def _overlap(figures: Sequence[_Figure], other: _Figure) -> bool:
    return any(figure.left < other.right and other.left < figure.right for figure in figures)


def _stated(lines: Sequence[_Line]) -> _Stated:
    """A label may stand above its figure."""
    openings: list[Decimal] = []
    closings: list[Decimal] = []
    for above, line in pairwise([lines[0], *lines]):
        label = above if not line.words.strip(" +-=") and not line.date else line
        if label.clues & {"balance", "due"} and (label.is_summary or not label.date):
            values = [figure.value for figure in line.every_figure]
            openings += values if "opening" in label.clues else []
            closings += values if "opening" not in label.clues or len(values) > 1 else []
    names_closing = any({"balance", "closing"} <= line.clues and line.figures for line in lines)
    closings = closings[:_MOST_STATED] + closings[-_MOST_STATED:]
    return _Stated({*openings[:_MOST_STATED]}, {*closings}, names_closing)


def _solve(lines: Sequence[_Line], entries: list[_Entry]) -> _Solution | None:
    """The one way to give the amounts signs so that every stated balance follows."""
    if not entries:
        return None
    stated = _stated(lines)
    for ordered in (entries, entries[::-1]):
        found = {
            signs: solution
            for signs in _sign_choices(ordered, stated.openings)
            if (solution := _proven(ordered, signs, stated))
        }
        if len(found) == 1:
            return next(iter(found.values()))
    return None


def _sign_choices(entries: list[_Entry], openings: set[Decimal]) -> Iterator[tuple[int, ...]]:
    """Amounts that stand in one column, under one heading and with one mark go the same way."""
    columns: list[list[_Figure]] = []
    for figure in sorted((entry.amount for entry in entries), key=lambda figure: figure.left):
        if not columns or figure.left >= max(f.right for f in columns[-1][-50:]):
            columns.append([])
        columns[-1].append(figure)
    edges = [column[0].left for column in columns]
    keys = [
        (
            sum(edge <= e.amount.left for edge in edges),
            e.heading,
            e.amount.written.is_negative,
            e.amount.written.marker,
        )
        for e in entries
    ]
    if len(groups := list(dict.fromkeys(keys))) <= _MOST_GROUPS:
        for chosen in product((1, -1), repeat=len(groups)):
            sign_of = dict(zip(groups, chosen, strict=True))
            yield tuple(sign_of[key] for key in keys)
    balances = [entry.balance for entry in entries if entry.balance is not None]
    if len(balances) == len(entries):  # Then each row's own balance tells.
        for opening in openings:
            yield tuple(
                1 if after > before else -1 for before, after in pairwise([opening, *balances])
            )


def _proven(entries: list[_Entry], signs: tuple[int, ...], balances: _Stated) -> _Solution | None:
    openings, closings, must_close = balances
    total, implied = Decimal(0), set()
    for entry, sign in zip(entries, signs, strict=True):
        total += sign * entry.amount.size
        if entry.balance is not None:
            implied.add(entry.balance - total)
            if len(implied) > 1:
                return None
    stated = sum(entry.balance is not None for entry in entries)
    for opening in implied or openings:
        # Without the balance before the first row and after the last, a row could be missing.
        is_opened = opening in openings or (not openings and stated > 2)
        is_closed = opening + total in closings or not (entries[-1].balance is None or must_close)
        if is_opened and is_closed and (stated or total):
            return _Solution(entries, signs, opening if openings else None, opening + total)
    return None


def _statement(
    solution: _Solution, printed: list[PrintedLine], lines: list[_Line], options: ReadOptions
) -> RawStatement:
    entries, signs = solution.entries, solution.signs
    first_row = min(entry.line for entry in entries)
    titles = [line.text for line in printed[:first_row]]
    is_card = any("card_terms" in line.clues for line in lines) or any(
        "credit_card" in line.clues for line in lines[: min(first_row, 3)]
    )
    bills = [s for e, s in zip(entries, signs, strict=True) if CARD_BILL_PAID.search(e.words[0])]
    # A card's debt may be printed with a minus or without, and most of its rows are purchases.
    outwards = (-bills[0] if bills else 1 if sum(signs) >= 0 else -1) if is_card else -1
    symbols = (entry.amount.written.currency for entry in entries)
    currency = next(filter(None, [*map(title_currency, titles), *symbols]), None)
    account = next(filter(None, map(title_account, titles)), None)
    bank = next(filter(None, map(bank_in_title, titles[:5])), None)

    def row(page: int, balance: Decimal | None) -> StatementRow:
        stated = None if balance is None else WrittenAmount.of(balance * -outwards)
        return StatementRow(
            f"page {page}", balance=stated, currency=currency, account=account, bank=bank
        )

    rows: list[StatementRow | SkippedRow] = [row(1, solution.opening)]
    for entry, sign, date in zip(entries, signs, _dates(entries, printed, options), strict=True):
        rows.append(paid := row(entry.page, entry.balance))
        paid.date, paid.narration = date, narration_of(entry.words)
        side = "debit" if sign == outwards else "credit"
        paid.amounts = {side: WrittenAmount.of(entry.amount.size)}
    rows.append(row(entries[-1].page, solution.closing))
    return RawStatement("PDF", rows, clues=frozenset(["credit_card"] if is_card else []))


def _dates(entries: list[_Entry], printed: list[PrintedLine], options: ReadOptions) -> list[str]:
    """One without a year gets that which is nearest to the whole dates on the first page."""
    whole = [m[0] for line in printed if line.page == 1 for m in _WHOLE_DATE.finditer(line.text)]

    def in_year(date: str, year: int) -> str:
        joint = next(
            (mark for mark in "/.-" if mark in date and not any(map(str.isalpha, date))), " "
        )
        return date if is_date(date) else f"{date.rstrip('.')}{joint}{year}"

    spelt = [(f"page {entry.page}", in_year(entry.date, 2000)) for entry in entries]
    options = settle_date_order([*spelt, *(("page 1", date) for date in whole)], options)

    def moments(dates: Sequence[str]) -> Iterator[datetime]:
        for date in dates:
            with suppress(BadRow):
                yield from filter(None, [read_date(date, options)])

    if not (stated := list(moments(whole))):
        return [entry.date for entry in entries]
    middle = median_low(stated)
    years = range(middle.year - 1, middle.year + 2)
    choices = (list(moments([in_year(entry.date, year) for year in years])) for entry in entries)
    return [f"{min(c, key=lambda m: abs(m - middle)):%Y-%m-%d}" if c else "" for c in choices]
