"""Emptying this process's memory of what any process has erased.

No request would read it again, since each checks its owner's revision first. But it would stay
until that owner's next request, and a forgotten owner makes none.
"""

from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ledger.parties import party_key
from coatcheck.masking.cues.layouts import layout_of
from coatcheck.storage.queries import audit


class ErasureWatch:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._last_seen: int | None = None

    def look(self) -> None:
        with self._runtime.store.reading() as tx:
            latest = audit.last_record(tx, "erasure")
            if latest and latest.sequence != self._last_seen:
                tx.mirrors.drop_outdated(tx.db)
                self._runtime.name_book.drop_outdated(tx)
                party_key.cache_clear()
                layout_of.cache_clear()
                self._last_seen = latest.sequence
