"""A bank statement's rows as messages."""

import re
from collections.abc import Iterator
from decimal import Decimal

from coatcheck.masking.money.numbers import DecimalMark
from coatcheck.retrieval.readers.date_order import settle_date_order
from coatcheck.retrieval.readers.dates import possible_orders, read_date
from coatcheck.retrieval.readers.problems import BadRow
from coatcheck.retrieval.readers.rows import (
    IncomingMessage,
    ReadOptions,
    Row,
    SkippedRow,
    StatementLine,
)
from coatcheck.retrieval.readers.statement_columns import statement_columns
from coatcheck.retrieval.readers.statement_entries import Entry, entries
from coatcheck.retrieval.readers.statement_habits import Habits, study
from coatcheck.retrieval.readers.tables import Table
from coatcheck.retrieval.readers.texts import message_text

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


def _sound_entries(table: Table) -> Iterator[Entry]:
    return (item for item in entries(table) if isinstance(item, Entry))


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


def _row(entry: Entry, habits: Habits, mark: DecimalMark, options: ReadOptions) -> Row:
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


def _balance(entry: Entry, mark: DecimalMark) -> Decimal | None:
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
