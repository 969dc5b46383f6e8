"""What a process keeps of an owner's ledger, and how that follows the database."""

import threading

from coatcheck.ledger.entry import LABEL_KEYS
from coatcheck.ledger.parties import Names
from coatcheck.ledger.queries import labels
from coatcheck.ledger.queries.entries import EntryRows, LedgerState
from coatcheck.ledger.queries.labels import LabelType
from coatcheck.ledger.table import EntryTable
from coatcheck.storage.store import Transaction


class LedgerMirror:
    """It gives each transaction exactly what that one sees, whichever process wrote it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._table = EntryTable()
        self._version = 0
        self._names: dict[LabelType, tuple[LedgerState, Names]] = {}

    def table(self, rows: EntryRows, version: int) -> EntryTable:
        with self._lock:
            if version > self._version:
                self._table = self._table.updated(rows.written_after(self._version))
                self._version = version
            if version == self._version:
                return self._table
        # The transaction began before the last one that came here.
        return EntryTable().updated(rows.written_after(0))

    def names(
        self, tx: Transaction, owner_id: int, label_type: LabelType, state: LedgerState
    ) -> Names:
        kept = self._names.get(label_type)
        if kept is None or kept[0] != state:
            names = Names(labels.every(tx, owner_id, label_type), LABEL_KEYS[label_type])
            kept = self._names[label_type] = state, names
        return kept[1]
