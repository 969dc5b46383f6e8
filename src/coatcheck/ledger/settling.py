"""Bringing the entries up to date with the readings.

Each step is worked out from a snapshot, and written in one short transaction if the snapshot still
holds. The rest stays marked, so an interrupted run is finished by the next reader of the ledger.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import msgspec

from coatcheck.ledger.drafting import Drafter
from coatcheck.ledger.learning import learn
from coatcheck.ledger.links import link_entries, relink_after
from coatcheck.ledger.queries import links
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.queries.readings import EVERY_ORIGIN, ReadingRows, SealedReading
from coatcheck.ledger.records import Entry, Report, decode_entries, group_of, save_entries
from coatcheck.owners.owner import Owner
from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction

_DOMINANT_SHARE = 0.8


class UsualCurrencies:
    """The inbox is counted once, and only if an amount needs it."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._known: dict[str, str] = {}
        self._counts: dict[bytes, Counter[str]] | None = None

    def of(self, tx: Transaction, origin: str) -> str:
        if origin not in self._known:
            readings = ReadingRows(tx, self._owner.id)
            if self._counts is None:
                self._counts = readings.currencies_by_origin()
            self._known[origin] = (
                _dominant(self._counts.get(readings.origin_lookup(origin), Counter()))
                or next(iter(self._owner.preferences.currencies), None)
                or _dominant(sum(self._counts.values(), Counter()))
                or UNKNOWN_CURRENCY
            )
        return self._known[origin]


def _dominant(counts: Counter[str]) -> str | None:
    most = counts.most_common(1)
    return most[0][0] if most and most[0][1] >= _DOMINANT_SHARE * counts.total() else None


# In readings. An amount that has more is a step of its own.
_STEP = 2000
SHORT_STEP = 200
"""Slower in all than an import's, but other owners hardly wait."""
_MOST_ATTEMPTS = 3


def settle(
    store: Store,
    owner: Owner,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    *,
    learns: bool = True,
    step: int | None = None,
) -> None:
    """All that waits now. What a running import adds meanwhile is left to it.

    Learning takes a sender's whole history, so a writer of a few messages leaves it to the reader.
    """
    if learns:
        _learn_wordings(store, owner)
    with store.reading() as tx:
        if not (ReadingRows(tx, owner.id).has_unsettled() or links.waiting(tx, owner.id, 1)):
            return
        # The new messages may tell the currency of earlier ones that named none.
        doubtful = EntryRows(tx, owner.id).without_currency()
    if doubtful:
        with store.writing() as tx:
            ReadingRows(tx, owner.id).unsettle(doubtful)
    _settle_readings(store, owner, on_progress, step or _STEP)
    link_entries(store, owner.id)


def _learn_wordings(store: Store, owner: Owner) -> None:
    with store.reading() as tx:
        origins = ReadingRows(tx, owner.id).unlearnt().keys() - {EVERY_ORIGIN}
    for origin in origins:
        for _ in range(_MOST_ATTEMPTS):
            if _learn_origin(store, owner, origin):
                break


def _learn_origin(store: Store, owner: Owner, origin: bytes) -> bool:
    """False if its messages changed meanwhile."""
    with store.reading() as tx:
        readings = ReadingRows(tx, owner.id)
        if (stamp := readings.unlearnt().get(origin)) is None:
            return True
        rows = readings.of_origin(origin)
        reports = [Report.of(readings.unseal(row), owner.zone) for row in rows]
    learnt, changes = learn(reports), {}
    for row, before in zip(rows, reports, strict=True):
        reading = learnt.get(row.message_id)
        after = replace(before, reading=reading or before.record.reading)
        amount = group_of(after.reading, after.payment)
        if after.reading != before.reading or readings.group(row.message_id, amount) != row.amount:
            changes[row.message_id] = amount, msgspec.json.encode(reading) if reading else None
    for batch in (*batched(changes), []):
        with store.writing() as tx:
            readings = ReadingRows(tx, owner.id)
            if readings.unlearnt().get(origin) != stamp:
                return False
            if batch:
                readings.set_learnt({row_id: changes[row_id] for row_id in batch})
            else:
                readings.mark_learnt(origin)
    return True


def _settle_readings(
    store: Store, owner: Owner, on_progress: Callable[[int, int], None], size: int
) -> None:
    with store.reading() as tx:
        total, last = ReadingRows(tx, owner.id).count_unsettled()
    currencies, first, done = UsualCurrencies(owner), 0, 0
    while True:
        on_progress(min(done, total), total)
        with store.reading() as tx:
            readings = ReadingRows(tx, owner.id)
            if not (waiting := readings.unsettled(first, last, size)):
                return
            first = waiting[0][0]
            amounts = _next_amounts(readings, [amount for _, amount in waiting], size)
            step = _draft(tx, _as_it_is_now(tx, owner), amounts, currencies)
        with store.writing() as tx:
            if step.still_holds(tx):
                done += step.write(tx)


def _next_amounts(readings: ReadingRows, waiting: Sequence[int], size: int) -> list[int]:
    sizes = readings.count_by_amount(set(waiting))
    amounts, room = [], size
    for amount in dict.fromkeys(waiting):
        if sizes[amount] <= room or room == size:
            amounts.append(amount)
            room -= sizes[amount]
    return amounts


@dataclass(frozen=True, slots=True, repr=False)
class _Step:
    owner: Owner
    amounts: list[int]
    readings: list[SealedReading]
    changes: dict[int, Entry | None]
    """For each message whose entry is written, or goes."""
    days: set[date | None]
    """On which payments may have changed."""

    def still_holds(self, tx: Transaction) -> bool:
        """Readings that came since do no harm while they are marked: they bring a new step."""
        newest = self.readings[-1].message_id
        now = ReadingRows(tx, self.owner.id).with_amounts(self.amounts)
        now = [row for row in now if row.message_id <= newest or row.is_settled]
        return now == self.readings and _as_it_is_now(tx, self.owner) == self.owner

    def write(self, tx: Transaction) -> int:
        entries = {row_id: entry for row_id, entry in self.changes.items() if entry}
        save_entries(tx, self.owner.id, entries, replacing=self.changes, linked=False)
        relink_after(tx, self.owner.id, self.days)
        settled = [row.message_id for row in self.readings if not row.is_settled]
        ReadingRows(tx, self.owner.id).mark_settled(settled)
        return len(settled)


def _draft(tx: Transaction, owner: Owner, amounts: list[int], currencies: UsualCurrencies) -> _Step:
    readings, zone = ReadingRows(tx, owner.id), owner.zone
    rows = readings.with_amounts(amounts)
    by_amount: dict[int, list[Report]] = defaultdict(list)
    for row in rows:
        by_amount[row.amount].append(Report.of(readings.unseal(row), zone))
    drafter = Drafter(owner.preferences, partial(currencies.of, tx))
    drafts = dict(entry for reports in by_amount.values() for entry in drafter.entries(reports))
    stored = decode_entries(EntryRows(tx, owner.id).of_messages([row.message_id for row in rows]))
    stored = {row_id: entry.unlinked or entry for row_id, entry in stored.items()}
    changes = {
        row_id: drafts.get(row_id)
        for row_id, _, is_settled, *_ in rows
        if (draft := drafts.get(row_id)) != stored.get(row_id)
        or (not is_settled and draft and draft.link)  # Its payment may have changed.
    }
    touched = (entry for row_id in changes for entry in (stored.get(row_id), drafts.get(row_id)))
    return _Step(owner, amounts, rows, changes, {entry.day for entry in touched if entry})


def _as_it_is_now(tx: Transaction, owner: Owner) -> Owner:
    """The owner may have changed a rule meanwhile."""
    return Owner.find(tx, owner.name) or owner
