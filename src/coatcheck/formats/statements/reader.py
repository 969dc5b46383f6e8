"""A bank statement's rows as messages, by what only the whole file can tell."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from coatcheck.errors import InvalidInput
from coatcheck.formats.dates import possible_orders, read_date, settle_date_order
from coatcheck.formats.decoding import message_text
from coatcheck.formats.rows import (
    BadRow,
    IncomingMessage,
    ReadOptions,
    Row,
    SkippedRow,
    StatementLine,
)
from coatcheck.formats.statements.columns import Direction, WrittenAmount, statement_columns
from coatcheck.formats.statements.entries import StatementRow, entries
from coatcheck.formats.tables import Table
from coatcheck.masking.money.numbers import THREE_DECIMALS, DecimalMark

_MARKERS: dict[str, Direction] = {
    **dict.fromkeys(("dr", "d", "db", "debit", "dbit", "debited", "withdrawal", "out"), "out"),
    **dict.fromkeys(("cr", "c", "credit", "crdt", "credited", "deposit", "in"), "in"),
    **{"s": "out", "soll": "out", "h": "in", "haben": "in", "af": "out", "bij": "in"},
    **{"expense": "out", "income": "in"},
}
_MOST_CREDITS_A_DEBIT = 3
_CARD_BILL_PAID = re.compile(r"payment\W+(?:received\W+)?thank\W*you", re.IGNORECASE)


@dataclass(slots=True)
class Habits:
    marks: set[DecimalMark] = field(default_factory=set)
    ambiguous: tuple[StatementRow, WrittenAmount] | None = None
    marked: Counter[tuple[Direction, bool]] = field(default_factory=Counter)
    """How many amounts have each marker, with a minus and without."""
    debits: Counter[bool] = field(default_factory=Counter)
    """How many in the debit column have a minus, and how many have none."""
    first_unmarked: StatementRow | None = None
    signs: Counter[bool] = field(default_factory=Counter)
    """How many in a single amount column have a minus, and how many have none."""
    has_balances: bool = False
    charges_are_positive: bool = False
    """So on a card's statement that shows purchases without a minus, and its bill with one."""

    def note(self, entry: StatementRow) -> None:
        self.has_balances |= entry.balance is not None
        for written in filter(None, [*entry.amounts.values(), entry.balance]):
            if len(written.readings) == 1:
                self.marks.update(written.readings)
            elif written.is_ambiguous:
                self.ambiguous = self.ambiguous or (entry, written)
        if debit := entry.amounts.get("debit"):
            self.debits[debit.is_negative] += 1
        if entry.amounts.keys() == {"amount"}:
            self._note_sign(entry, entry.amounts["amount"].is_negative)

    def _note_sign(self, entry: StatementRow, is_negative: bool) -> None:
        if marker := _marker(entry):
            self.marked[marker, is_negative] += 1
        else:
            self.first_unmarked = self.first_unmarked or entry
        self.signs[is_negative] += 1
        if is_negative:
            self.charges_are_positive |= bool(_CARD_BILL_PAID.search(entry.narration))
        else:
            self.charges_are_positive |= "purchase" in entry.markers

    def check_direction(self) -> None:
        if self.first_unmarked and not (self.marked or self.signs[True]):
            raise InvalidInput(
                f"Nothing says whether the amount at {self.first_unmarked.place} went out or came "
                "in. Head the column Debit or Credit, add a Dr/Cr column, or give debits a minus. "
                "If it is no bank statement, import it with `--as documents`."
            )
        is_settled = self.marked or self.has_balances or self.charges_are_positive
        if not is_settled and self.signs[False] > _MOST_CREDITS_A_DEBIT * self.signs[True] > 0:
            raise InvalidInput(
                "Nearly every amount is positive, so this could be a card's purchases or an "
                "account's income. Head the column Debit for purchases, or Credit for income."
            )

    def decimal_mark(self) -> DecimalMark:
        """The mark to read 1,234 and 1.234 with."""
        if self.ambiguous is None:
            return "."
        if len(self.marks) == 1:
            return next(iter(self.marks))
        entry, written = self.ambiguous
        if not self.marks and entry.currency and entry.currency not in THREE_DECIMALS:
            return max(written.readings, key=written.size)
        raise InvalidInput(
            f"The amount at {entry.place} could have a decimal point or a decimal comma, and the "
            "file does not settle which. Save it with two decimals in every amount, or as xlsx."
        )

    def direction(self, entry: StatementRow) -> tuple[Direction, WrittenAmount]:
        debit, credit = entry.amounts.get("debit"), entry.amounts.get("credit")
        if debit and credit:
            raise BadRow("it has both a debit and a credit")
        if debit:  # Some banks give every debit a minus. The rarer sign reverses a debit.
            usually_negative = self.debits[True] > self.debits[False]
            return "out" if debit.is_negative == usually_negative else "in", debit
        if credit:
            return "out" if credit.is_negative else "in", credit
        amount = entry.amounts["amount"]
        if len(_markers(entry)) > 1:
            raise BadRow("it is marked as both a debit and a credit")
        marker = _marker(entry)
        if marker is None:
            return self._unmarked_direction(entry, amount), amount
        if self.marked[marker, amount.is_negative] <= self.marked[marker, not amount.is_negative]:
            raise BadRow("its sign differs from that of other rows with the same Dr/Cr marker")
        return marker, amount

    def _unmarked_direction(self, entry: StatementRow, amount: WrittenAmount) -> Direction:
        if self.signs[True]:
            return "out" if amount.is_negative != self.charges_are_positive else "in"
        markers = {marker for marker, _ in self.marked}
        if len(markers) == 1 and not entry.markers:  # a card's statement marks only credits
            return "out" if "in" in markers else "in"
        raise BadRow("nothing says whether its amount went out or came in")


def study(entries: Iterable[StatementRow]) -> Habits:
    habits = Habits()
    for entry in entries:
        habits.note(entry)
    habits.check_direction()
    return habits


def _marker(entry: StatementRow) -> Direction | None:
    return next(iter(markers)) if len(markers := _markers(entry)) == 1 else None


def _markers(entry: StatementRow) -> set[Direction]:
    if beside_amount := entry.amounts["amount"].marker:
        return {beside_amount}
    return {_MARKERS[word] for word in entry.markers if word in _MARKERS}


_PERIOD = re.compile(r"\b(?:period|from|to|zeitraum)\b", re.IGNORECASE)


def read_statement(tables: list[Table], options: ReadOptions) -> Iterator[Row]:
    """Raises here, before any row is read, if the file is ambiguous."""
    options = settle_date_order((date for table in tables for date in _dates(table)), options)
    habits = [study(_sound_entries(table)) for table in tables]
    marks = [habit.decimal_mark() for habit in habits]
    return (
        item if isinstance(item, SkippedRow) else _row(item, habit, mark, options)
        for table, habit, mark in zip(tables, habits, marks, strict=True)
        for item in entries(table)
    )


def _sound_entries(table: Table) -> Iterator[StatementRow]:
    return (item for item in entries(table) if isinstance(item, StatementRow))


def _dates(table: Table) -> Iterator[tuple[str, str]]:
    orders = set()
    for entry in _sound_entries(table):
        orders.add(possible_orders(entry.date))
        yield entry.place, entry.date
        if len(possible_orders(entry.value_date)) == 1:
            yield entry.place, entry.value_date
    if orders - {()} == {("day-first", "month-first")}:
        yield from _period_dates(table)


def _period_dates(table: Table) -> Iterator[tuple[str, str]]:
    """The title's "01/11/2025 to 30/11/2025" can settle what the rows leave open."""
    for row in table.top():
        if statement_columns(row):
            return
        if _PERIOD.search(title := " ".join(row.texts())):
            yield from ((row.place, w) for w in title.split() if len(possible_orders(w)) == 1)


def _row(entry: StatementRow, habits: Habits, mark: DecimalMark, options: ReadOptions) -> Row:
    try:
        direction, amount = habits.direction(entry)
        line = StatementLine(
            direction=direction,
            amount=_in_cents(amount.size(mark)),
            narration=entry.narration,
            currency=entry.currency,
            balance=_balance(entry, mark),
            reference=entry.reference,
            account=entry.account,
            bank=entry.bank,
        )
        return IncomingMessage(
            place=entry.place,
            text=message_text(_sentence(line)),
            received_at=read_date(entry.date, options),
            statement=line,
        )
    except BadRow as problem:
        return SkippedRow(entry.place, str(problem))


def _balance(entry: StatementRow, mark: DecimalMark) -> Decimal | None:
    if entry.balance is None:
        return None
    size = _in_cents(entry.balance.size(mark))
    return -size if entry.balance.is_negative or entry.balance.marker == "out" else size


def _in_cents(amount: Decimal) -> Decimal:
    """With two decimals, or as many more as it needs: 450, 450.0 and 450.000 become one."""
    whole, _, decimals = f"{amount:f}".partition(".")
    return Decimal(f"{whole}.{decimals.rstrip('0'):0<2}")


def _sentence(line: StatementLine) -> str:
    """The same words however the file was saved, so that a second copy adds nothing."""
    currency = f"{line.currency} " if line.currency else ""
    verb = "debited" if line.direction == "out" else "credited"
    parts = [f"Statement: {currency}{line.amount:,f} {verb}", line.narration.rstrip(". ")]
    if reference := line.reference:
        # A spreadsheet drops the zeros before a number.
        parts.append(f"Ref {reference.lstrip('0') if reference.isdigit() else reference}")
    if line.balance is not None:
        parts.append(f"Balance {currency}{line.balance:,f}")
    return ". ".join(filter(None, parts))
