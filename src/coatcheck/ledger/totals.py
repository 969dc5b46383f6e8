"""Adding entries up: each currency apart, and spending net of refunds."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from coatcheck.ledger.book import Book
from coatcheck.ledger.entry_filter import EntryFilter
from coatcheck.ledger.queries.labels import LabelType
from coatcheck.ledger.table import Grouping, Sum

By = Literal["party", "category", "month", "bank", "account"]

_GROUPINGS: dict[By, Grouping] = {
    "party": "party_id",
    "category": "category",
    "month": "month",
    "bank": "bank_id",
    "account": "account_id",
}
_LABELS: dict[By, LabelType] = {"party": "party", "bank": "bank", "account": "account"}


@dataclass
class Tally:
    """In the store's units, by currency."""

    amounts: Counter[str] = field(default_factory=Counter)
    fees: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    refunds: int = 0

    @property
    def entries(self) -> int:
        return self.counts.total() + self.refunds

    @property
    def currencies(self) -> list[str]:
        """The most used first."""
        return sorted(self.amounts, key=lambda currency: (-self.counts[currency], currency))

    def add(self, part: Sum, *, is_subtracted: bool) -> None:
        self.amounts[part.currency] += -part.amount if is_subtracted else part.amount
        self.fees[part.currency] += part.fee
        if is_subtracted:
            self.refunds += part.count
        else:
            self.counts[part.currency] += part.count


def net_of_refunds(which: EntryFilter) -> EntryFilter:
    return replace(which, flows=["out", "refund"]) if which.flows == ["out"] else which


def tally(book: Book, which: EntryFilter) -> Tally:
    total = Tally()
    for part in book.table.sums(which):
        total.add(part, is_subtracted=_is_subtracted(part, which))
    return total


def tally_by(book: Book, which: EntryFilter, by: By) -> dict[str, Tally]:
    """Months in their order; anything else by its size in the most used currency."""
    names = book.names(_LABELS[by]).by_id if by in _LABELS else {}
    groups: dict[str, Tally] = defaultdict(Tally)
    overall = Tally()
    for part in book.table.sums(which, _GROUPINGS[by]):
        if part.group is None:
            name = "no date" if by == "month" else f"no {by} named"
        else:
            name = names.get(part.group, part.group)
        for total in (groups[name], overall):
            total.add(part, is_subtracted=_is_subtracted(part, which))
    if by == "month":
        return dict(sorted(groups.items()))
    order = overall.currencies
    return dict(sorted(groups.items(), key=lambda g: ([-g[1].amounts[c] for c in order], g[0])))


def _is_subtracted(part: Sum, which: EntryFilter) -> bool:
    return part.flow == "refund" and "out" in (which.flows or ())
