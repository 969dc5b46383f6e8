"""Bringing the entries up to date with the readings.

Each step is one short transaction and leaves the rest marked, so an interrupted run is finished by
the next reader of the ledger.
"""

from collections import Counter, defaultdict
from functools import cached_property

from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY
from coatcheck.retrieval.ledger.drafting import Drafter
from coatcheck.retrieval.ledger.entry import save_entries
from coatcheck.retrieval.ledger.records import Report
from coatcheck.retrieval.ledger.refunds import link_refunds, relink_after
from coatcheck.retrieval.owner import Owner
from coatcheck.storage.queries.entries import EntryRows
from coatcheck.storage.queries.readings import ReadingRows
from coatcheck.storage.store import Store, Transaction

_STEP = 500
_DOMINANT_SHARE = 0.8


def settle(store: Store, owner: Owner) -> None:
    with store.reading() as tx:
        has_readings = ReadingRows(tx, owner.id).unsettled_amounts(1)
        if not (has_readings or EntryRows(tx, owner.id).to_link(1)):
            return
    with store.writing() as tx:
        # The new messages may tell the currency of earlier ones that named none.
        ReadingRows(tx, owner.id).unsettle_currency(UNKNOWN_CURRENCY)
    currencies = _UsualCurrencies(store, owner)
    while True:
        with store.writing() as tx:
            # The owner may have changed a rule since `owner` was read.
            current = Owner.find(tx, owner.name) or owner
            drafter = Drafter(current.preferences, currencies.of)
            if not (_settle_some(tx, current, drafter) or link_refunds(tx, owner.id, _STEP)):
                return


def _settle_some(tx: Transaction, owner: Owner, drafter: Drafter) -> bool:
    readings, zone = ReadingRows(tx, owner.id), owner.zone
    amounts = readings.unsettled_amounts(_STEP)
    if not amounts:
        return False
    by_amount: dict[int, list[Report]] = defaultdict(list)
    changed_days = set()
    for row in readings.with_amounts(amounts):
        report = Report.of(row, zone)
        by_amount[row.amount].append(report)
        if not row.is_settled:
            changed_days.add(report.day)
    entries = dict(entry for reports in by_amount.values() for entry in drafter.entries(reports))
    row_ids = [report.row_id for reports in by_amount.values() for report in reports]
    save_entries(tx, owner.id, entries, replacing=row_ids, linked=False)
    relink_after(EntryRows(tx, owner.id), changed_days)
    readings.mark_settled(amounts)
    return True


class _UsualCurrencies:
    """The currency of an amount that names none: its sender's, the owner's, or the inbox's."""

    def __init__(self, store: Store, owner: Owner) -> None:
        self._store = store
        self._owner = owner
        self._known: dict[str, str] = {}

    def of(self, origin: str) -> str:
        if origin not in self._known:
            with self._store.reading() as tx:
                lookup = ReadingRows(tx, self._owner.id).origin_lookup(origin)
            self._known[origin] = (
                _dominant(self._counts.get(lookup, Counter()))
                or next(iter(self._owner.preferences.currencies), None)
                or _dominant(sum(self._counts.values(), Counter()))
                or UNKNOWN_CURRENCY
            )
        return self._known[origin]

    @cached_property
    def _counts(self) -> dict[bytes, Counter[str]]:
        with self._store.reading() as tx:
            return ReadingRows(tx, self._owner.id).currencies_by_origin()


def _dominant(counts: Counter[str]) -> str | None:
    most = counts.most_common(1)
    return most[0][0] if most and most[0][1] >= _DOMINANT_SHARE * counts.total() else None
