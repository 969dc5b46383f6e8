"""Emptying this process's memory of what any process has erased.

No request would read it again, since each checks its owner's revision first. But it would stay
until that owner's next request, and a forgotten owner makes none.
"""

from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ledger.categories.words import categories_of_party
from coatcheck.ledger.parties import party_key
from coatcheck.masking.cues.direction import way_of_skeleton
from coatcheck.masking.cues.issuer import bank_of_sender
from coatcheck.masking.cues.layouts import layout_of
from coatcheck.masking.lexicon.spelling import fold
from coatcheck.storage.queries import audit

_CACHES = (party_key, categories_of_party, bank_of_sender, layout_of, way_of_skeleton, fold)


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
                for remembering in _CACHES:
                    remembering.cache_clear()
                self._last_seen = latest.sequence
