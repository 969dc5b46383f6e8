"""Which ledger entries a query is about."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement

from coatcheck.storage.schema import entries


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

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        column = entries.c
        for name, choices in (
            ("status", self.statuses),
            ("flow", self.flows),
            ("party_id", self.party_ids),
            ("bank_id", self.bank_ids),
            ("account_id", self.account_ids),
        ):
            if choices is not None:
                yield column[name].in_(list(choices))
        for name, wanted in (("category", self.category), ("currency", self.currency)):
            if wanted is not None:
                yield column[name] == wanted
        for name, low, high in (("day", self.since, self.until), ("amount", self.least, self.most)):
            if low is not None:
                yield column[name] >= low
            if high is not None:
                yield column[name] <= high
        if self.only_undated:
            yield column.day.is_(None)
