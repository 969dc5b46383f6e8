"""Which account a statement is of, and which of its rows earlier statements have brought.

The statements of one account are a series. Its number tells a file's series. Without one, the rows
tell: two statements of one account agree on the days that both cover, and those of two do not.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from coatcheck.formats.rows import IncomingMessage, Row, Statement, StatementLine
from coatcheck.ingest.reports import StatementSummary
from coatcheck.retrieval.message import Message

# One format gives the day of a purchase, and another the day when it was booked.
_MOST_DAYS_APART = 4
_LEAST_DIGITS = 4
_MASK = re.compile(r"[*xX•…]{2}|…")

AROUND = timedelta(days=45)
"""How far beyond a statement's period the stored rows are looked at."""


@dataclass(frozen=True, slots=True)
class Cover:
    """What one file had of one series."""

    series: str
    account: str | None
    bank: str | None
    currencies: list[str]
    layout: str
    since: date
    until: date


class _Line(NamedTuple):
    message: IncomingMessage | Message
    line: StatementLine
    day: date


def _lines(messages: Iterable[Row | Message]) -> list[_Line]:
    return [
        _Line(message, message.statement, message.received_at.date())
        for message in messages
        if isinstance(message, IncomingMessage | Message)
        and message.statement
        and message.received_at
    ]


def period_of(statements: Sequence[Statement]) -> tuple[date, date] | None:
    days = [line.day for statement in statements for line in _lines(statement.rows)]
    return (min(days), max(days)) if days else None


@dataclass(frozen=True, slots=True, repr=False)
class _Overlap:
    series: str
    covers: list[Cover]
    matches: dict[int, _Line]
    """The stored row that each new one is, under the new one's index."""
    misses: int
    """Rows that only one of the two has, on days that the other covers."""
    is_alike: bool
    """In layout."""
    is_linked: bool
    """A balance of one is the balance before or after a row of the other."""


class SeriesFinder:
    """Puts one file's statements into their series. Rows that are known become duplicates."""

    def __init__(
        self, name: str, earlier: Sequence[Cover], own: Sequence[Cover], stored: Iterable[Message]
    ) -> None:
        """`own` is what this very file had when it was imported before."""
        self._name, self._own = name, own
        self._covers: dict[str, list[Cover]] = defaultdict(list)
        for cover in earlier:
            self._covers[cover.series].append(cover)
        self._stored: dict[str | None, list[_Line]] = defaultdict(list)
        for each in _lines(stored):
            self._stored[each.line.series if each.line.series in self._covers else None].append(
                each
            )
        self.covers: list[Cover] = []
        self.summaries: list[StatementSummary] = []
        self.warnings: list[str] = []

    def rows(self, statements: Sequence[Statement], chosen: str | None) -> list[Row]:
        accounts: dict[Hashable, list[tuple[Statement, _Line]]] = defaultdict(list)
        for statement in statements:
            for each in _lines(statement.rows):
                accounts[chosen or each.line.account, each.line.bank].append((statement, each))
        placed: dict[int, Row] = {}
        for index, found in enumerate(accounts.values()):
            lines = [each for _, each in found]
            cover, known = self._place(lines, found[0][0].layout, chosen, index)
            self.covers.append(cover)
            self.summaries += _summaries(cover, found)
            for at, each in enumerate(lines):
                placed[id(each.message)] = _placed(each, cover, known.get(at))
        return [placed.get(id(row), row) for statement in statements for row in statement.rows]

    def _place(
        self, lines: list[_Line], layout: str, chosen: str | None, index: int
    ) -> tuple[Cover, dict[int, _Line]]:
        days, first = [each.day for each in lines], lines[0].line
        currencies = sorted({c for each in lines if len(c := each.line.currency or "") == 3})
        account = chosen or first.account
        new = Cover("", account, first.bank, currencies, layout, min(days), max(days))
        overlaps = [
            _overlap(lines, new, self._stored[series], covers)
            for series, covers in self._covers.items()
            if series == chosen or not any(_differ(new, cover) for cover in covers)
        ]
        named = [o for o in overlaps if o.series == chosen or _has_number(o.covers, account)]
        if index < len(self._own):
            named = [o for o in overlaps if o.series == self._own[index].series] or named
        agreeing = [o for o in overlaps if _agrees(o, len(lines)) and not chosen]
        agreeing.sort(key=lambda overlap: -len(overlap.matches))
        joined = next(iter([*named, *agreeing]), None)
        if joined is None and not (chosen or _number(account)):
            joined = self._continued(overlaps, lines)
        if joined is None:
            self._warn_of_equal_rows(overlaps)
        known = _of_no_series(lines, self._stored[None])
        for overlap in reversed([*named, *agreeing]):
            known |= overlap.matches
        return self._cover(new, joined), known

    def _cover(self, new: Cover, joined: _Overlap | None) -> Cover:
        if joined:
            accounts = [new.account, *(cover.account for cover in joined.covers)]
            banks = [new.bank, *(cover.bank for cover in joined.covers)]
            account = next(filter(_number, accounts), new.account)
            return replace(
                new, series=joined.series, account=account, bank=next(filter(None, banks), None)
            )
        name = new.account if new.account and not _number(new.account) else self._name
        taken = {*self._covers, *(cover.series for cover in self.covers)}
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return replace(new, series=next(name for name in names if name not in taken))

    def _continued(self, overlaps: list[_Overlap], lines: list[_Line]) -> _Overlap | None:
        """That of a bank's next file, which shares no day with the last."""

        def is_named_alike(overlap: _Overlap) -> bool:
            names = (overlap.series, lines[0].line.account or self._name)
            return len({re.sub(r"[\W\d_]", "", name) for name in names}) == 1

        has_balances = any(each.line.balance is not None for each in lines)
        fitting = [
            overlap
            for overlap in overlaps
            if overlap.is_alike and not overlap.misses
            if overlap.is_linked or is_named_alike(overlap) or not has_balances
        ]
        return max(fitting, key=lambda o: (o.is_linked, is_named_alike(o)), default=None)

    def _warn_of_equal_rows(self, overlaps: list[_Overlap]) -> None:
        if equal := max((len(overlap.matches) for overlap in overlaps), default=0):
            self.warnings.append(
                f"An earlier statement has the day and amount of {equal:,} of its rows, but seems "
                "to be of another account, so they count as other payments. If the account is the "
                "same, import this file again with `--account` and the name in `imports list`."
            )


def _placed(each: _Line, cover: Cover, known: _Line | None) -> IncomingMessage:
    new = each.message
    place = new.place if isinstance(new, IncomingMessage) else ""
    if known:
        return IncomingMessage(place, known.message.text, known.message.id)
    line = replace(each.line, series=cover.series, account=cover.account, bank=cover.bank)
    return IncomingMessage(
        place, new.text, None, None, new.received_at, statement=line, repeat=new.repeat
    )


def _number(account: str | None) -> str:
    digits = "".join(filter(str.isdigit, account or ""))
    return digits if len(digits) >= _LEAST_DIGITS else ""


def _is_one_number(first: str, second: str) -> bool:
    """One may be an IBAN that ends in the other, or be starred but for its end."""
    shorter, longer = sorted((_number(first), _number(second)), key=len)
    is_masked = _MASK.search(f"{first} {second}")
    return longer.endswith(shorter[-_LEAST_DIGITS:] if is_masked else shorter.lstrip("0"))


def _has_number(covers: list[Cover], account: str | None) -> bool:
    return bool(_number(account)) and any(_number(cover.account) for cover in covers)


def _differ(one: Cover, other: Cover) -> bool:
    if one.account and other.account and bool(_number(one.account)) == bool(_number(other.account)):
        is_one = _is_one_number if _number(one.account) else str.__eq__
        if not is_one(one.account, other.account):
            return True
        if _number(one.account):  # One account may hold several currencies.
            return len({one.bank, other.bank} - {None}) > 1
    is_apart = one.currencies and other.currencies and not {*one.currencies} & {*other.currencies}
    return bool(is_apart) or len({one.bank, other.bank} - {None}) > 1


def _agrees(overlap: _Overlap, row_count: int) -> bool:
    matched = len(overlap.matches)
    is_enough = overlap.is_alike or matched > 1 or overlap.is_linked
    return is_enough and (matched > overlap.misses or matched == row_count)


def _overlap(lines: list[_Line], new: Cover, stored: list[_Line], covers: list[Cover]) -> _Overlap:
    shared = [cover for cover in covers if cover.since <= new.until and new.since <= cover.until]
    is_alike = all(cover.layout == new.layout for cover in shared) and any(
        cover.layout == new.layout for cover in covers
    )
    pairing = _Pairing(lines, stored)
    pairing.pair(lambda x: x.line.transaction_id and (x.line.transaction_id, x.line.move, x.day))
    pairing.pair(
        lambda x: (
            not (is_alike and x.line.transaction_id) and (x.message.text, x.message.received_at)
        )
    )
    # Two downloads that meet within a day each have a part of it.
    if not is_alike or any(max(c.since, new.since) < min(c.until, new.until) for c in shared):
        pairing.pair(lambda x: (x.line.move, x.day))
    if not is_alike:
        pairing.pair_nearby(lambda day: any(c.since <= day <= c.until for c in shared), new)
    misses = sum(any(c.since < x.day < c.until for c in shared) for x in pairing.new.values())
    misses += sum(new.since < x.day < new.until for x in pairing.stored.values())
    is_linked = not _balances(lines).isdisjoint(_balances(stored))
    return _Overlap(covers[0].series, covers, pairing.matches, misses, is_alike, is_linked)


def _of_no_series(lines: list[_Line], stored: list[_Line]) -> dict[int, _Line]:
    """Of a row whose import is not on record, nothing is known but the row itself."""
    pairing = _Pairing(lines, stored)
    pairing.pair(lambda x: (x.message.text, x.message.received_at, x.line.account))
    return pairing.matches


def _balances(lines: list[_Line]) -> set[Decimal]:
    stated = [(x.line.balance, x.line.move) for x in lines if x.line.balance is not None]
    return {figure for after, move in stated for figure in (after, after - move) if figure}


class _Pairing:
    """Each row is paired once, so that two equal rows stay two payments."""

    def __init__(self, new: list[_Line], stored: list[_Line]) -> None:
        self.new = dict(enumerate(new)) if stored else {}
        self.stored = dict(enumerate(stored))
        self.matches: dict[int, _Line] = {}

    def pair(self, key: Callable[[_Line], Hashable]) -> None:
        waiting = self._stored_by(key)
        for at, each in list(self.new.items()):
            if (wanted := key(each)) and waiting[wanted]:
                self._join(at, waiting[wanted].pop())

    def pair_nearby(self, was_covered: Callable[[date], bool], new: Cover) -> None:
        waiting = self._stored_by(
            lambda x: new.since <= x.day <= new.until and (x.line.move, x.day)
        )
        for days in (d * sign for d in range(1, _MOST_DAYS_APART + 1) for sign in (1, -1)):
            for at, each in list(self.new.items()):
                near = waiting.get((each.line.move, each.day + timedelta(days)))
                if near and was_covered(each.day):
                    self._join(at, near.pop())

    def _stored_by(self, key: Callable[[_Line], Hashable]) -> dict[Hashable, list[int]]:
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for at in reversed(self.stored):
            waiting[key(self.stored[at])].append(at)
        return waiting

    def _join(self, new: int, stored: int) -> None:
        del self.new[new]
        self.matches[new] = self.stored.pop(stored)


def shown_name(cover: Cover) -> str:
    """What `--account` takes."""
    number = _number(cover.account)
    return f"…{number[-_LEAST_DIGITS:]}" if number else cover.series


def _summaries(cover: Cover, found: list[tuple[Statement, _Line]]) -> Iterator[StatementSummary]:
    verdicts = {statement.reconciles for statement, _ in found} - {None}
    by_currency: dict[str | None, list[_Line]] = defaultdict(list)
    for _, each in found:
        by_currency[each.line.currency].append(each)
    for currency, lines in by_currency.items():
        money_in, money_out = (
            sum((x.line.amount for x in lines if x.line.direction == way), Decimal("0.00"))
            for way in ("in", "out")
        )
        yield StatementSummary(
            account=shown_name(cover),
            bank=cover.bank,
            currency=currency,
            since=min(each.day for each in lines),
            until=max(each.day for each in lines),
            rows=len(lines),
            money_in=money_in,
            money_out=money_out,
            fees=sum(filter(None, (each.line.fee for each in lines)), Decimal("0.00")),
            reconciles=all(verdicts) if verdicts else None,
        )
