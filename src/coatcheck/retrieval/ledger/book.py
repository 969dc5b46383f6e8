"""One owner's ledger, as one transaction sees it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from coatcheck.retrieval.ledger.entry import LABEL_KEYS, Entry, decode_entries
from coatcheck.retrieval.ledger.parties import Match, match_name, party_key
from coatcheck.retrieval.owner import Owner
from coatcheck.storage.queries import labels
from coatcheck.storage.queries.entries import EntryRows, Order
from coatcheck.storage.queries.entry_filter import EntryFilter
from coatcheck.storage.queries.labels import LabelType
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
        self.names = cache(lambda label_type: labels.every(tx, owner.id, label_type))

    def entries(
        self, which: EntryFilter, order: Order = "latest", limit: int | None = None, offset: int = 0
    ) -> list[Entry]:
        return list(decode_entries(self.rows.page(which, order, limit, offset)).values())

    def match(self, label_type: LabelType, wanted: str) -> Match:
        names: dict[int, str] = self.names(label_type)
        if label_type == "account":
            digits = "".join(filter(str.isdigit, wanted))[-4:]
            found = {i: n for i, n in names.items() if len(digits) > 2 and _same_tail(n, digits)}
            return Match(found, [] if found else list(names.values())[:5])
        if label_type == "party":
            merged = self.owner.preferences.merged_parties.items()
            wanted = next(
                (new for old, new in merged if party_key(old) == party_key(wanted)), wanted
            )
        return match_name(wanted, names, LABEL_KEYS[label_type])

    def gaps(self, which: EntryFilter) -> Gaps:
        """An unread message could be about any party or amount, so only its day rules it out."""
        unread = EntryFilter(["unread"], since=which.since, until=which.until)
        if not (which.since or which.until):
            return Gaps(self.rows.count(unread), 0)
        undated_unread = EntryFilter(["unread"], only_undated=True)
        undated = replace(which, since=None, until=None, only_undated=True)
        return Gaps(
            self.rows.count(unread) + self.rows.count(undated_unread), self.rows.count(undated)
        )

    def balances(self, which: EntryFilter) -> list[Entry]:
        """For each account, the entry that gave its balance last. The most recent comes first."""
        latest_first = decode_entries(self.rows.last_balances(which)).values()
        banks = {e.account: e.bank for e in reversed(latest_first) if e.account and e.bank}
        by_account: dict[tuple[str | None, str | None], list[Entry]] = defaultdict(list)
        for entry in latest_first:
            by_account[entry.bank or banks.get(entry.account or ""), entry.account].append(entry)
        return [_closing(entries) for entries in by_account.values()]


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
