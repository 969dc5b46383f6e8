"""One owner's ledger, as one transaction sees it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from coatcheck.ledger.entry import Entry, decode_entries
from coatcheck.ledger.entry_filter import EntryFilter
from coatcheck.ledger.mirror import LedgerMirror
from coatcheck.ledger.parties import Match, Names, party_key
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.queries.labels import LabelType
from coatcheck.ledger.table import EntryTable, Order
from coatcheck.retrieval.owner import Owner
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Gaps:
    """What a query could not count."""

    unread: int
    undated: int


class Book:
    def __init__(self, tx: Transaction, owner: Owner) -> None:
        self.owner = owner
        self.rows = EntryRows(tx, owner.id)
        self._tx = tx
        self._state = self.rows.state()
        self._mirror = tx.mirrors.of(LedgerMirror, owner.id, self._state.revision)

    @cached_property
    def table(self) -> EntryTable:
        return self._mirror.table(self.rows, self._state.version)

    def names(self, label_type: LabelType) -> Names:
        return self._mirror.names(self._tx, self.owner.id, label_type, self._state)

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

    def match(self, label_type: LabelType, wanted: str) -> Match:
        names = self.names(label_type)
        if label_type != "account":
            return names.match(self._merged(wanted) if label_type == "party" else wanted)
        digits = "".join(filter(str.isdigit, wanted))[-4:]
        accounts = names.by_id.items() if len(digits) > 2 else ()
        return Match({i: name for i, name in accounts if _same_tail(name, digits)}, [])

    def suggestions(self, label_type: LabelType, wanted: str) -> list[str]:
        """For a name that matches nothing."""
        names = self.names(label_type)
        if label_type == "account":
            return list(names.by_id.values())[:5]
        return names.resembling(self._merged(wanted) if label_type == "party" else wanted)

    def gaps(self, which: EntryFilter) -> Gaps:
        """An unread message could be about any party or amount, so only its day rules it out."""
        unread = EntryFilter(["unread"], since=which.since, until=which.until)
        if not (which.since or which.until):
            return Gaps(self.table.count(unread), 0)
        undated_unread = EntryFilter(["unread"], only_undated=True)
        undated = replace(which, since=None, until=None, only_undated=True)
        return Gaps(
            self.table.count(unread) + self.table.count(undated_unread), self.table.count(undated)
        )

    def balances(self, which: EntryFilter) -> list[Entry]:
        """For each account, the entry that gave its balance last. The most recent comes first."""
        latest_first = decode_entries(
            self.rows.of_messages(self.table.last_balances(which))
        ).values()
        banks = {e.account: e.bank for e in reversed(latest_first) if e.account and e.bank}
        by_account: dict[tuple[str | None, str | None], list[Entry]] = defaultdict(list)
        for entry in latest_first:
            by_account[entry.bank or banks.get(entry.account or ""), entry.account].append(entry)
        return [_closing(entries) for entries in by_account.values()]

    def _merged(self, party: str) -> str:
        merged = self.owner.preferences.merged_parties.items()
        return next((new for old, new in merged if party_key(old) == party_key(party)), party)


def _same_tail(first: str, second: str) -> bool:
    return first.endswith(second) or second.endswith(first)


def _closing(latest_first: Sequence[Entry]) -> Entry:
    """A statement's rows share a time and may run either way: the last is one that none follows."""
    newest = latest_first[0]
    tied = [e for e in latest_first if (e.day, e.received_at) == (newest.day, newest.received_at)]
    openings = {_opening(entry) for entry in tied}
    return next((e for e in tied if e.balance and e.balance.amount not in openings), newest)


def _opening(entry: Entry) -> Decimal | None:
    if not (entry.balance and entry.amount):
        return None
    return entry.balance.amount + (-entry.amount if entry.direction == "in" else entry.amount)
