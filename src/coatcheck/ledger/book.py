"""One owner's ledger as a transaction sees it, and its totals: each currency apart, net of
refunds.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, Final, Literal

from coatcheck.ledger.accounts import Account, Accounts, Gap
from coatcheck.ledger.categories import CATEGORIES
from coatcheck.ledger.parties import NameMatch, Names, party_key
from coatcheck.ledger.queries.entries import EntryRows, LabelType, LedgerState, every
from coatcheck.ledger.records import LABEL_KEYS, UNMATCHED, Entry, decode_entries
from coatcheck.ledger.table import EntryFilter, EntryTable, Grouping, Order, Subtotal
from coatcheck.owners.owner import AccountChoice, Owner
from coatcheck.storage.snapshots import Snapshot, SnapshotRow
from coatcheck.storage.store import Transaction

ENTRIES: Final = "entries"
"""The name of the table's snapshot."""
_MOST_SUGGESTIONS = 5


@dataclass(frozen=True, slots=True)
class Omissions:
    """What a query could not count."""

    unread: int
    undated: int
    gaps: list[tuple[Account, Gap]]


class Book:
    def __init__(self, tx: Transaction, owner: Owner) -> None:
        self.owner = owner
        self.rows = EntryRows(tx, owner.id)
        self._tx = tx
        self._state = self.rows.state()
        self._mirror = tx.mirrors.of(LedgerMirror, owner.id, self._state.revision)

    @cached_property
    def table(self) -> EntryTable:
        stored = SnapshotRow(self._tx, self.owner.id, ENTRIES)
        return self._mirror.table(self.rows, self._state.version, stored)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._state.version, self.table.columns, self.table.codes)

    @cached_property
    def accounts(self) -> Accounts:
        spellings = self.names("account").by_id
        return self._mirror.accounts(self.table, spellings, self.owner.preferences.accounts)

    def names(self, label_type: LabelType) -> Names:
        return self._mirror.names(self._tx, self.owner.id, label_type, self._state)

    @cached_property
    def categories(self) -> list[str]:
        """With the owner's own, which are those that a rule or an entry has."""
        used = self.table.used("category")
        own = {*self.owner.preferences.category_rules.values(), *used} - {*CATEGORIES}
        return [*CATEGORIES, *sorted(own)]

    def page(
        self, which: EntryFilter, order: Order = "latest", limit: int | None = None, offset: int = 0
    ) -> dict[int, Entry]:
        """Under their messages' row ids."""
        row_ids = self.table.first(which, order, None if limit is None else offset + limit)
        return decode_entries(self.rows.of_messages(row_ids[offset:]))

    def entries(
        self, which: EntryFilter, order: Order = "latest", limit: int | None = None, offset: int = 0
    ) -> list[Entry]:
        return list(self.page(which, order, limit, offset).values())

    def match(self, label_type: LabelType, wanted: str) -> NameMatch:
        if label_type == "account":
            accounts = self.accounts.matching(wanted)
            return NameMatch({label: a.name for a in accounts for label in a.spellings}, [])
        return self.names(label_type).match(self._merged(label_type, wanted))

    def suggestions(self, label_type: LabelType, wanted: str) -> list[str]:
        """For a name that matches nothing."""
        if label_type == "account":
            return [account.id for account in self.accounts.all[:_MOST_SUGGESTIONS]]
        return self.names(label_type).resembling(self._merged(label_type, wanted))

    def accounts_in(self, which: EntryFilter) -> list[Account]:
        """Those that its bank and its account allow."""
        names = self.names("bank").by_id
        banks = None if which.bank_ids is None else {names[label] for label in which.bank_ids}
        return [
            account
            for account in self.accounts.all
            if (banks is None or account.bank in banks)
            and (
                which.account_ids is None
                or not account.spellings.keys().isdisjoint(which.account_ids)
            )
        ]

    def omissions(self, which: EntryFilter) -> Omissions:
        """A doubt or a gap could be about any party or amount, so mostly its day rules it out."""
        since, until = which.since, which.until
        gaps = [
            (account, gap)
            for account in self.accounts_in(which)
            if which.currency in (None, account.currency)
            for gap in account.gaps
            if not (since and gap.until and gap.until < since)
            and not (until and gap.since and gap.since > until)
        ]
        unread = self.table.count(EntryFilter(["unread"], since=since, until=until))
        if not (since or until or which.weekdays):
            return Omissions(unread, 0, gaps)
        unread += self.table.count(EntryFilter(["unread"], only_undated=True))
        undated = replace(which, since=None, until=None, weekdays=None, only_undated=True)
        return Omissions(unread, self.table.count(undated), gaps)

    def _merged(self, label_type: LabelType, name: str) -> str:
        merged = self.owner.preferences.merged_parties.items() if label_type == "party" else ()
        return next((new for old, new in merged if party_key(old) == party_key(name)), name)


class LedgerMirror:
    """It gives each transaction exactly what that one sees, whichever process wrote it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._table = EntryTable()
        self._version = 0
        self._names: dict[LabelType, tuple[LedgerState, Names]] = {}
        self._accounts: tuple[EntryTable, Mapping[str, AccountChoice], Accounts] | None = None

    def table(self, rows: EntryRows, version: int, stored: SnapshotRow) -> EntryTable:
        with self._lock:
            if version and not self._version and (snapshot := stored.load()):
                self._version, self._table = snapshot.position, EntryTable(*snapshot[1:])
            if version > self._version:
                self._table = self._table.updated(rows.written_after(self._version))
                self._version = version
            if version == self._version:
                return self._table
        # The transaction began before the last one that came here.
        return EntryTable().updated(rows.written_after(0))

    def accounts(
        self, table: EntryTable, spellings: Mapping[int, str], choices: Mapping[str, AccountChoice]
    ) -> Accounts:
        kept = self._accounts
        if kept is None or kept[0] is not table or kept[1] != choices:
            kept = self._accounts = table, choices, Accounts(table, spellings, choices)
        return kept[2]

    def names(
        self, tx: Transaction, owner_id: int, label_type: LabelType, state: LedgerState
    ) -> Names:
        kept = self._names.get(label_type)
        if kept is None or kept[0] != state:
            names = Names(every(tx, owner_id, label_type), LABEL_KEYS[label_type])
            kept = self._names[label_type] = state, names
        return kept[1]


By = Literal["party", "category", "bank", "account", "day", "week", "weekday", "month", "year"]

WEEKDAYS: Final = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
PERIOD_NAMES: Final[dict[str, Callable[[date], str]]] = {
    "day": str,
    "week": lambda day: f"week of {day - timedelta(days=day.weekday())}",
    "weekday": lambda day: WEEKDAYS[day.weekday()],
    "month": lambda day: f"{day:%Y-%m}",
    "year": lambda day: str(day.year),
}
_GROUPINGS: dict[By, Grouping] = {
    "party": "party_id",
    "category": "category",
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


def tally_by(book: Book, which: EntryFilter, by: By, *, by_size: bool = False) -> dict[str, Total]:
    """Periods in their order, unless `by_size`; anything else by size in the main currency."""
    names: Mapping[Any, str] = book.names(by).by_id if by in ("party", "bank") else {}
    if by == "account":
        names = {label: account.name for label, account in book.accounts.by_label.items()}
    groups: dict[str, Total] = defaultdict(Total)
    overall = Total()
    for part in book.table.sums(which, _GROUPINGS.get(by, "day")):
        if part.group is None:
            name = "no date" if by in PERIOD_NAMES else f"no {by} named"
        elif by in PERIOD_NAMES:
            name = PERIOD_NAMES[by](part.group)
        else:
            name = names.get(part.group, part.group)
        for total in (groups[name], overall):
            total.add(part, is_subtracted=_is_subtracted(part, which))
    if by in PERIOD_NAMES and not by_size:
        places = {name: place for place, name in enumerate(WEEKDAYS)}
        return dict(
            sorted(groups.items(), key=lambda g: (g[0] == "no date", places.get(g[0], 0), g[0]))
        )
    order = overall.currencies
    return dict(sorted(groups.items(), key=lambda g: ([-g[1].amounts[c] for c in order], g[0])))


def _is_subtracted(part: Subtotal, which: EntryFilter) -> bool:
    return part.flow == "refund" and "out" in (which.flows or ())
