"""What a server does by itself: expiry, retention, and emptying its memory of what was erased.

No request would read it again, since each checks its owner's revision first. But it would stay
until that owner's next request, and a forgotten owner makes none.
"""

from coatcheck.admin.eraser import expire_sessions
from coatcheck.admin.retention import prune_log
from coatcheck.admin.services import Services
from coatcheck.audit.queries import audit
from coatcheck.ledger.categories import categories_of_party
from coatcheck.ledger.parties import party_key
from coatcheck.masking.cues.direction import way_of_skeleton
from coatcheck.masking.cues.issuer import bank_of_sender
from coatcheck.masking.cues.layouts import layout_of
from coatcheck.masking.lexicon.spelling import fold
from coatcheck.masking.scanner import Scanner


def keep_house(services: Services) -> None:
    expire_sessions(services.store, services.settings.session_days)
    if days := services.settings.retention_days:
        prune_log(services.store, "housekeeping", days)


_CACHES = (party_key, categories_of_party, bank_of_sender, layout_of, way_of_skeleton, fold)


class ErasureWatch:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._last_seen: int | None = None

    def look(self) -> None:
        with self._scanner.store.reading() as tx:
            latest = audit.last_record(tx, "erasure")
            if latest and latest.sequence != self._last_seen:
                tx.mirrors.drop_outdated(tx.db)
                self._scanner.name_book.drop_outdated(tx)
                for remembering in _CACHES:
                    remembering.cache_clear()
                self._last_seen = latest.sequence
