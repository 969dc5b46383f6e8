"""Adding entries up: each currency apart, and spending net of refunds."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from coatcheck.ledger.book import Book
from coatcheck.ledger.entry import UNMATCHED
from coatcheck.ledger.table import EntryFilter, Grouping, Subtotal

By = Literal["party", "category", "month", "bank", "account"]

_GROUPINGS: dict[By, Grouping] = {
    "party": "party_id",
    "category": "category",
    "month": "month",
    "bank": "bank_id",
    "account": "account_id",
}


@dataclass
class Total:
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

    def add(self, part: Subtotal, *, is_subtracted: bool) -> None:
        self.amounts[part.currency] += -part.amount if is_subtracted else part.amount
        self.fees[part.currency] += part.fee
        if is_subtracted:
            self.refunds += part.count
        else:
            self.counts[part.currency] += part.count


def net_of_refunds(which: EntryFilter) -> EntryFilter:
    return replace(which, flows=["out", "refund"]) if which.flows == ["out"] else which


def tally(book: Book, which: EntryFilter) -> Total:
    total = Total()
    for part in book.table.sums(which):
        total.add(part, is_subtracted=_is_subtracted(part, which))
    return total


@dataclass(frozen=True, slots=True)
class Assurance:
    """How far a total can be relied on. The shares are of its most used currency, in percent."""

    verified: int
    confirmed_share: int
    uncategorised_share: int
    """For one category, that of the whole of which it is a part."""


def assurance_of(book: Book, which: EntryFilter, currency: str) -> Assurance:
    """Neither share is rounded in the total's favour."""

    def size(parts: list[Subtotal]) -> int:
        return sum(part.amount for part in parts if part.currency == currency)

    verified = book.table.sums(which, among=book.accounts.verified)
    by_category = book.table.sums(replace(which, category=None), "category")
    own = [part for part in by_category if which.category in (None, part.group)]
    other = [part for part in by_category if part.group == "other"]
    return Assurance(
        sum(part.count for part in verified),
        100 * size(verified) // max(size(own), 1),
        -(-100 * size(other) // max(size(by_category), 1)),
    )


def unmatched_refunds(book: Book, which: EntryFilter) -> Total:
    """Those that spending is not net of."""
    return (
        tally(book, replace(which, flows=[UNMATCHED])) if "out" in (which.flows or ()) else Total()
    )


def tally_by(book: Book, which: EntryFilter, by: By) -> dict[str, Total]:
    """Months in their order; anything else by its size in the most used currency."""
    names: Mapping[Any, str] = book.names(by).by_id if by in ("party", "bank") else {}
    if by == "account":
        names = {label: account.name for label, account in book.accounts.by_label.items()}
    groups: dict[str, Total] = defaultdict(Total)
    overall = Total()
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


def _is_subtracted(part: Subtotal, which: EntryFilter) -> bool:
    return part.flow == "refund" and "out" in (which.flows or ())
