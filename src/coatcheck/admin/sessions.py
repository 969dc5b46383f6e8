"""Sessions that have lain idle lose their values and their history. Their audit records stay."""

import time

from coatcheck.admin import queries
from coatcheck.audit import log
from coatcheck.masking.queries import sessions, vault
from coatcheck.masking.values import NAME_KINDS
from coatcheck.storage.store import Store, Transaction

_DAY = 86_400
# So that a busy session does not cost a write for each request.
_TOUCH_SECONDS = 600


def use_session(store: Store, owner_id: int, session: str, days: float) -> None:
    """An expired session that is named again starts empty, and its numbering goes on."""
    now = int(time.time())
    with store.reading() as tx:
        scope = vault.scope_lookup(tx.cipher, owner_id, session)
        used_at = sessions.last_used(tx, scope)
    if used_at is not None and now - used_at < min(_TOUCH_SECONDS, days * _DAY):
        return
    with store.writing() as tx:
        used_at = sessions.last_used(tx, scope)
        if used_at is not None and used_at < now - days * _DAY:
            _expire(tx, owner_id, scope)
        sessions.touch(tx, owner_id, scope, now)


def expire_sessions(store: Store, days: float) -> int:
    expired = 0
    while True:
        with store.writing() as tx:
            idle = sessions.idle_since(tx, int(time.time() - days * _DAY), limit=100)
            for owner_id, scope in idle:
                _expire(tx, owner_id, scope)
        if not idle:
            break
        expired += len(idle)
    if expired:
        store.scrub()
    return expired


def _expire(tx: Transaction, owner_id: int, scope: bytes) -> None:
    # Most requests expire nothing, and it is slow to load.
    from coatcheck.admin.traces import Traces

    traces = Traces(tx, owner_id)
    values = set(traces.find_values(lambda text: True, scope))
    traces.find_names(values.__contains__, spared=NAME_KINDS)
    traces.find_history(scope)
    traces.remove_at_once(tx)
    queries.wipe_session(tx, scope)
    who = log.Attribution(None, None, "housekeeping", "expiry", vault.scope_alias(scope))
    log.record_event(tx, "expiry", who)
