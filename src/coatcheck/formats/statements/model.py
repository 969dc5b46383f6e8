"""A statement as each format's reader finds it, before the whole of it is weighed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice
from typing import TypeVar

from coatcheck.errors import TooLarge
from coatcheck.formats.decoding import mended
from coatcheck.formats.rows import MAX_STATEMENT_ROWS, Choices, SkippedRow
from coatcheck.formats.statements.cells import WrittenAmount

T = TypeVar("T")


@dataclass(slots=True, repr=False)
class StatementRow:
    """One without amounts states a balance alone, such as the opening one."""

    place: str
    date: str = ""
    value_date: str = ""
    narration: str = ""
    amounts: dict[str, WrittenAmount] = field(default_factory=dict)
    """Of "debit", "credit" and "amount", those that are not zero; or else a "fee" by itself."""
    fee: WrittenAmount | None = None
    markers: tuple[str, ...] = ()
    balance: WrittenAmount | None = None
    reference: str | None = None
    transaction_id: str | None = None
    currency: str | None = None
    account: str | None = None
    bank: str | None = None
    is_own: bool = False


@dataclass(slots=True, repr=False)
class RawStatement:
    format: str
    rows: list[StatementRow | SkippedRow]
    layout: str = ""
    """Empty for a standard format, which is its own layout and says what a sign means."""
    clues: frozenset[str] = frozenset()
    """In its titles and headings."""
    choices: Choices = field(default_factory=Choices)
    """Those that finding its rows has used."""
    cautions: list[str] = field(default_factory=list)
    title_dates: list[tuple[str, str]] = field(default_factory=list)
    """Each with its place. They can settle the order of day and month."""

    @property
    def sound_rows(self) -> list[StatementRow]:
        return [row for row in self.rows if isinstance(row, StatementRow)]


def held(rows: Iterable[T]) -> list[T]:
    listed = list(islice(rows, MAX_STATEMENT_ROWS + 1))
    check_row_count(len(listed))
    return listed


def check_row_count(count: int) -> None:
    if count > MAX_STATEMENT_ROWS:
        raise TooLarge(f"The statement has over {MAX_STATEMENT_ROWS:,} rows. Export it by years.")


def narration_of(parts: Iterable[object]) -> str:
    return " ".join(mended(" ".join(dict.fromkeys(str(part) for part in parts if part))).split())


def with_balances(
    opening: Decimal | None, rows: list[StatementRow | SkippedRow], closing: Decimal | None
) -> list[StatementRow | SkippedRow]:
    """For a standard format's rows, whose dates are in ISO form. The earliest comes first."""
    sound = [row for row in rows if isinstance(row, StatementRow)]
    if not sound:
        return rows
    if sound[0].date > sound[-1].date:
        sound.reverse()
    sound.sort(key=lambda row: row.date)

    def stating(balance: Decimal | None, beside: StatementRow) -> list[StatementRow]:
        if balance is None:
            return []
        return [replace(beside, amounts={}, fee=None, balance=WrittenAmount.of(balance))]

    skipped = [row for row in rows if isinstance(row, SkippedRow)]
    return [*stating(opening, sound[0]), *sound, *stating(closing, sound[-1]), *skipped]
