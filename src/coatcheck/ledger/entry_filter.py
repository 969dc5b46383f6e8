"""Which ledger entries a query is about."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any


@dataclass(frozen=True, slots=True)
class EntryFilter:
    """None means any. Every bound is included, and money is in ten-thousandths."""

    statuses: Collection[str] | None = ("counted",)
    flows: Collection[str] | None = None
    since: date | None = None
    until: date | None = None
    only_undated: bool = False
    party_ids: Collection[int] | None = None
    bank_ids: Collection[int] | None = None
    account_ids: Collection[int] | None = None
    category: str | None = None
    currency: str | None = None
    least: int | None = None
    most: int | None = None

    def choices(self) -> Iterator[tuple[str, Collection[Any]]]:
        """Each column that must hold one of some values."""
        for name, choices in (
            ("status", self.statuses),
            ("flow", self.flows),
            ("party_id", self.party_ids),
            ("bank_id", self.bank_ids),
            ("account_id", self.account_ids),
            ("category", None if self.category is None else [self.category]),
            ("currency", None if self.currency is None else [self.currency]),
        ):
            if choices is not None:
                yield name, choices

    def ranges(self) -> Iterator[tuple[str, Any, Any]]:
        """Each column that has a lower bound, an upper one, or both."""
        for name, low, high in (("day", self.since, self.until), ("amount", self.least, self.most)):
            if (low, high) != (None, None):
                yield name, low, high
