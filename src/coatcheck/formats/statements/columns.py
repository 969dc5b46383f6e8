"""Which column of a table is which: by what the cells hold, with headings as one more clue."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import Final

from coatcheck.formats.dates import is_compact_date, is_date
from coatcheck.formats.statements.balances import Figures, Steps, steps_of
from coatcheck.formats.statements.cells import WrittenAmount, amount_in, is_blank, named_currency
from coatcheck.formats.statements.words import (
    ColumnHeading,
    marked_direction,
    marked_directions,
    marker_key,
    read_heading,
)
from coatcheck.formats.tables import Cell, TableRow
from coatcheck.masking.money.currencies import resolve_currency

ROLES: Final = (
    *("date", "value_date", "time", "party", "narration", "notes", "amount", "debit", "credit"),
    *("marker", "fee", "balance", "balance_marker", "currency", "reference", "account", "status"),
)
MONEY: Final = ("debit", "credit", "amount")

_SAMPLED_ROWS = 300
_MOST_MONEY_COLUMNS = 12
_MOST_MARKERS = 6
_MOST_NARRATIONS = 3
_LONGEST_SUM = 9  # digits, of a whole number under no heading
_SERIAL = re.compile(r"4\d{4}")  # A spreadsheet's number of a day from 2009 to 2036.
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?", re.IGNORECASE)
_IBAN = re.compile(r"[A-Z]{2}\d\d")
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(eq=False, repr=False)
class Column:
    at: int
    heading: ColumnHeading
    cells: list[Cell]

    @cached_property
    def texts(self) -> list[str]:
        """Of the cells that are filled."""
        return [str(cell) for cell in self.cells if not is_blank(cell)]

    def holds(self, test: Callable[[str], object], share: float = 0.6) -> bool:
        passing = sum(count for text, count in Counter(self.texts).items() if test(text))
        return passing >= share * len(self.texts) > 0

    @cached_property
    def holds_dates(self) -> bool:
        return self.holds(is_date) or self.holds(is_compact_date, 1)

    @cached_property
    def amounts(self) -> list[WrittenAmount | None]:
        return list(map(amount_in, self.cells))

    @cached_property
    def holds_numbers(self) -> bool:
        numbers = sum(amount is not None for amount in self.amounts)
        least = 0.3 if self.heading.says("debit", "credit", "amount") else 0.6
        return numbers >= least * len(self.texts) > 0 and not self.holds_dates

    @cached_property
    def values(self) -> list[Decimal | None]:
        """With their signs. 1.234 is a thousand unless the column has such decimals elsewhere."""
        marks = {mark for a in self.amounts if a and len(a.readings) == 1 for mark in a.readings}

        def value(amount: WrittenAmount) -> Decimal:
            size = amount.size(min(marks)) if len(marks) == 1 else max(amount.readings.values())
            return -size if amount.is_negative or amount.marker == "out" else size

        return [value(amount) if amount else None for amount in self.amounts]

    @cached_property
    def used_rows(self) -> set[int]:
        return {row for row, value in enumerate(self.values) if value}

    @property
    def is_negative(self) -> bool:
        return sum(value < 0 for value in self.values if value) * 2 > len(self.used_rows)

    @cached_property
    def looks_like_money(self) -> bool:
        return any(
            a.decimals in (1, 2) or a.is_negative or a.currency or a.marker or a.is_ambiguous
            for a in filter(None, self.amounts)
        )

    @property
    def may_be_money(self) -> bool:
        """Not a row's number, nor an account's or a cheque's."""
        if self.heading.says(*MONEY, "balance", "fee") or self.looks_like_money:
            return True
        numbers = sorted(filter(None, self.values))
        counts_up = len(numbers) > 2 and numbers[-1] - numbers[0] in (0, len(numbers) - 1)
        is_label = self.holds(lambda t: len(t) > _LONGEST_SUM or (t[0] == "0" and len(t) > 1))
        return not (counts_up or is_label or self.heading.role or self.heading.says("aside"))

    @property
    def side(self) -> str:
        """Of the money roles, that which its heading gives it."""
        heading = self.heading
        if heading.role in MONEY or heading.says("balance", "fee", "aside"):
            return heading.role if heading.role in MONEY else ""
        sides = [role for role in ("debit", "credit") if heading.says(role)]
        if len(sides) == 1:
            return sides[0]
        return "amount" if sides or heading.says("amount", "net") else ""

    @property
    def precedence(self) -> tuple[int, ...]:
        """Among columns of money. The account's own figure comes before the shop's."""
        heading = self.heading
        return (
            *(not self.used_rows, not self.side, not heading.says("billed")),
            *(heading.says("foreign"), heading.says("net"), not heading.role, heading.rank),
            *(heading.says("aside"), not self.looks_like_money),
        )


@dataclass(repr=False)
class ColumnRoles:
    """A doubt does not keep the other roles from being filled, since they are shown with it."""

    columns: list[Column]
    roles: dict[str, list[Column]] = field(default_factory=dict)
    doubt: str | None = None
    is_proven: bool = False
    """By the balances."""

    @property
    def money(self) -> list[Column]:
        return [column for role in MONEY for column in self.roles.get(role, ())]

    @property
    def by_position(self) -> tuple[str, ...]:
        roles = {column: role for role, columns in self.roles.items() for column in columns}
        return tuple(roles.get(column, "") for column in self.columns)

    @property
    def free(self) -> list[Column]:
        taken = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.columns if column not in taken]

    def named(self, role: str) -> list[Column]:
        named = (column for column in self.free if column.heading.role == role)
        return sorted(named, key=lambda column: column.heading.rank)

    def give(self, role: str, columns: Iterable[Column]) -> None:
        if listed := list(columns):
            self.roles.setdefault(role, []).extend(listed)


def has_date(row: TableRow) -> bool:
    texts = row.texts()
    is_spelt = any(is_date(text) or is_compact_date(text) for text in texts if text)
    return is_spelt or _SERIAL.fullmatch(texts[0]) is not None


def columns_of(header: TableRow | None, rows: Sequence[TableRow]) -> list[Column]:
    """With a sample of the rows. It has each column's first filled cell, however far down."""
    sample = [row for row in rows[:_SAMPLED_ROWS] if has_date(row)] or list(rows[:_SAMPLED_ROWS])
    headings = header.texts() if header else []
    width = len(headings) or max((len(row.cells) for row in sample), default=0)

    def cell(row: TableRow, at: int) -> Cell:
        return row.cells[at] if at < len(row.cells) else ""

    for at in range(width):
        if all(cell(row, at) == "" for row in sample):
            later = (row for row in rows[_SAMPLED_ROWS:] if cell(row, at) != "" and has_date(row))
            sample += [row for row in [next(later, None)] if row]
    return [
        Column(at, read_heading(headings[at] if header else ""), [cell(r, at) for r in sample])
        for at in range(width)
    ]


def chosen_layout(columns: list[Column], roles: Sequence[str]) -> ColumnRoles:
    layout = ColumnRoles(columns)
    for column, role in zip(columns, roles, strict=False):
        layout.give(role, [column] if role else [])
    return layout


def find_layout(columns: list[Column]) -> ColumnRoles:
    layout = ColumnRoles(columns)
    _find_dates(layout)
    steps = _find_money(layout)
    _find_markers(layout, steps)
    _find_currency(layout)
    layout.give("account", [c for c in layout.named("account") if _is_owners(c, layout)][:1])
    for role in ("reference", "status", "party", "narration", "notes"):
        layout.give(role, layout.named(role))
    _find_words(layout)
    return layout


def _find_dates(layout: ColumnRoles) -> None:
    def precedence(column: Column) -> tuple[bool, bool, int]:
        is_sparse = len(column.texts) * 2 < len(column.cells)
        return is_sparse, column.heading.says("later"), -len(column.texts)

    dated = sorted((c for c in layout.columns if c.holds_dates and not c.side), key=precedence)
    # A heading is trusted even where no cell can be read, so that each row tells its fault.
    named = layout.named("date")
    headed = [c for c in layout.columns if c.heading.says("date") and c.texts and not c.side]
    headed += [c for c in layout.columns[:1] if c.holds(_SERIAL.fullmatch, 1) and not c.side]
    layout.give("date", named if {*named} & {*dated} else dated[:1] or named or headed[:1])
    later = [c for c in layout.named("value_date") if c.holds_dates]
    layout.give("value_date", later or [c for c in dated if c in layout.free][:1])
    clocks = [column for column in layout.free if column.holds(_CLOCK.fullmatch)]
    layout.give("time", layout.named("time") or clocks[:1])


def _find_money(layout: ColumnRoles) -> Steps | None:
    numeric = [
        column
        for column in layout.free
        if (column.holds_numbers and column.may_be_money)
        or (column.heading.role in MONEY and not column.holds(_direction, 1))
    ]
    numeric = sorted(numeric, key=lambda column: column.precedence)[:_MOST_MONEY_COLUMNS]
    balances = [c for c in numeric if c.heading.says("balance") and not c.heading.says("aside")]
    fees = [c for c in numeric if c.heading.says("fee") and not c.heading.says("foreign")]
    others = [column for column in numeric if column not in (*balances, *fees)]
    if not others:  # "Charges" is then all that was spent.
        others, fees = fees, []
    headed = _headed_money(others)
    choices = [headed, *([column] for column in others), *_pairs(others)]
    tried = [
        (_steps(money, fees, balance), money, balance)
        for money in filter(None, choices)
        for balance in balances or [c for c in others if not c.side]
        if balance not in money and len(set(balance.values)) > 1
    ]
    proofs = [each for each in tried if each[0].is_proof]
    steps = None
    if proofs:
        steps, money, balance = max(proofs, key=lambda proof: len(proof[0].rises))
        # Where a pair's other column is used in one row only, arithmetic may not see it.
        money = next((pair for pair in _pairs(others) if {*money} <= {*pair}), money)
        money = headed if {*money} <= {*headed} else money
        balances, layout.is_proven = [balance], steps.compared > 1 or balance.looks_like_money
    else:
        money = headed or _unheaded_money(layout, others)
    _give_sides(layout, money, steps)
    if not any(column.heading.says("net") for column in money) or steps:
        layout.give("fee", fees[:1])
    layout.give("balance", balances[:1] or layout.named("balance")[:1])
    return steps


def _headed_money(columns: list[Column]) -> list[Column]:
    best = {column.side: column for column in reversed(columns)}
    sides = [best[role] for role in ("debit", "credit") if role in best]
    used = [side for side in sides if side.used_rows]
    partners = [pair for pair in _pairs(columns) if len(used) == 1 and used[0] in pair]
    if partners and len(sides) == 1:
        return partners[0]
    if "amount" in best and not (sides and _cover(sides)):
        return [best["amount"]]
    return sides


def _unheaded_money(layout: ColumnRoles, columns: list[Column]) -> list[Column]:
    likely = [column for column in columns if column.looks_like_money] or columns
    singles = [[column] for column in likely if _cover([column])]
    # A balance is in each row, and seldom below zero.
    signed = [single for single in singles if single[0].is_negative]
    found = _pairs(likely)[:1] or (signed if len(signed) == 1 else singles)
    if len({tuple(single[0].values) for single in found}) > 1:
        layout.doubt = "Several columns hold money, and nothing says which is the amount."
    return found[0] if found else likely[:1]


def _pairs(columns: list[Column]) -> list[list[Column]]:
    """Those of which each row uses one."""
    return [
        sorted(pair, key=lambda column: column.at)
        for pair in combinations((column for column in columns if column.used_rows), 2)
        if pair[0].used_rows.isdisjoint(pair[1].used_rows) and _cover(pair)
    ]


def _cover(columns: Sequence[Column]) -> bool:
    used = set().union(*(column.used_rows for column in columns))
    return len(used) >= 0.7 * len(columns[0].cells)


def _steps(money: list[Column], fees: list[Column], balance: Column) -> Steps:
    def size(columns: list[Column], row: int) -> Decimal:
        return abs(sum(filter(None, (column.values[row] for column in columns)), Decimal(0)))

    rows = [Figures(size(money, n), size(fees[:1], n), b) for n, b in enumerate(balance.values)]
    return steps_of(rows, is_backwards=False)


def _give_sides(layout: ColumnRoles, money: list[Column], steps: Steps | None) -> None:
    if len(money) != 2:
        for column in money:
            layout.give(column.side or "amount", [column])
        return

    def outwardness(column: Column) -> tuple[int, bool, int]:
        rises = [steps.rises[row] for row in column.used_rows & {*steps.rises}] if steps else []
        falls = len(rises) - 2 * sum(rises)
        return {"debit": 1, "credit": -1}.get(column.side, 0), column.is_negative, falls

    credit, debit = sorted([money[1], money[0]], key=outwardness)
    if outwardness(credit) == outwardness(debit):
        layout.doubt = "Two columns hold money, and nothing says which is the money that went out."
    layout.give("debit", [debit])
    layout.give("credit", [credit])


def _direction(text: str) -> str | None:
    return marked_direction(marker_key(text))


def _find_markers(layout: ColumnRoles, steps: Steps | None) -> None:
    markers = layout.named("marker")
    for balance in layout.roles.get("balance", ()):
        # Of two columns with one heading, such as Dr/Cr, the one after the balance is its own.
        own = [c for c in markers if c.at == balance.at + 1]
        if own and sum(c.heading == own[0].heading for c in markers) > 1:
            markers.remove(own[0])
            layout.give("balance_marker", own)
    layout.give("marker", markers)
    amount = layout.roles.get("amount")
    if not amount or any(column.holds(_direction, 1) for column in markers):
        return
    is_signed = any(value < 0 for value in amount[0].values if value)
    for column in layout.free:
        cells = [str(cell) for cell in column.cells]
        keys = [marker_key(cell) for cell in cells if cell]
        ways = Counter(map(marked_directions(set(keys)).get, keys))
        # One letter all the way down may as well be "cleared" or a currency's sign.
        is_told = column.heading.says("debit", "credit") or column.holds(lambda t: len(t) > 2)
        is_marker = ways[None] * 2 < ways.total() and (
            (ways["out"] and ways["in"]) or (is_told and not is_signed)
        )
        if is_marker or (steps and not is_signed and _predicts(cells, steps)):
            layout.give("marker", [column])
            return


def _predicts(cells: list[str], steps: Steps) -> bool:
    """Whether each of its few values always goes with one direction of the balance."""
    rises: dict[str, set[bool]] = defaultdict(set)
    for row, has_risen in steps.rises.items():
        rises[cells[row]].add(has_risen)
    is_steady = all(len(seen) == 1 for seen in rises.values())
    is_few = 1 < len(set(cells)) <= min(_MOST_MARKERS, len(cells) - 1)
    return is_steady and is_few


def _find_currency(layout: ColumnRoles) -> None:
    def is_currency(text: str) -> bool:
        return len(text) <= 20 and bool(resolve_currency(named_currency(text) or "-"))

    def is_code(text: str) -> bool:
        return text.isupper() and resolve_currency(text) == text

    found = [
        column
        for column in layout.free
        if column.holds(is_code, 0.9)
        or (column.heading.says("currency") and column.holds(is_currency))
        or column.heading.role == "currency"
    ]
    if not (found and layout.money):
        return
    money = layout.money[-1]

    def distance(column: Column) -> tuple[int, float]:
        unlike = (column.heading.says(c) != money.heading.says(c) for c in ("billed", "foreign"))
        return sum(unlike), abs(column.at - money.at - 0.25)

    nearest = min(found, key=distance)
    is_anothers = nearest.heading.says("foreign") and not money.heading.says("foreign")
    # Beside "Amount (EUR)", a column of currencies is that of the purchases.
    if not (is_anothers or len(money.heading.currency or "") == 3):
        layout.give("currency", [nearest])


def _is_owners(accounts: Column, layout: ColumnRoles) -> bool:
    """Many banks give the other party's account, which varies and is often left out."""
    kinds, is_filled = len(set(accounts.texts)), len(accounts.texts) == len(accounts.cells)
    is_few = kinds <= max(2, len(accounts.cells) // 4) and not layout.is_proven
    return is_filled and (kinds == 1 or (is_few and not accounts.holds(_IBAN.match)))


def _find_words(layout: ColumnRoles) -> None:
    def free_words() -> list[Column]:
        free = (column for column in layout.free if column.heading.role != "account")
        return [column for column in free if column.holds(_WORD.search, 0.3)]

    for role in ("status", "party", "narration"):
        if not any(column.texts for column in layout.roles.get(role, ())):
            headed = [c for c in free_words() if c.heading.says(role) and not _is_constant(c)]
            layout.give(role, [column for column in headed if not column.heading.says("aside")][:2])
    if not any(c.texts for role in ("party", "narration") for c in layout.roles.get(role, ())):
        wordy = [column for column in free_words() if not _is_constant(column)] or free_words()
        wordy.sort(key=lambda column: -len("".join(_WORD.findall(" ".join(set(column.texts))))))
        layout.give("narration", sorted(wordy[:_MOST_NARRATIONS], key=lambda column: column.at))


def _is_constant(column: Column) -> bool:
    return len(column.texts) > 3 and len(set(column.texts)) == 1
