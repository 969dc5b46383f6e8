"""The currency of an amount that names none: its sender's, the owner's, or the inbox's."""

from collections import Counter

from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY
from coatcheck.retrieval.owner import Owner
from coatcheck.storage.store import Transaction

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
