"""Every request that the server refuses reaches the audit log, before its client is told."""

import threading
from collections import Counter
from contextlib import suppress
from typing import Any

from anyio.to_thread import run_sync
from litestar.datastructures import Headers
from litestar.types import ASGIApp, Receive, Scope, Send

from coatcheck.admin.keys import Key, authenticate
from coatcheck.audit.log import Attribution, record_refusal
from coatcheck.errors import Cause, StoreError, Unauthorized
from coatcheck.gateway.tally import Refusal, current_tally
from coatcheck.server.access import route_of, secret_in
from coatcheck.storage.store import Store

SECONDS_BETWEEN_SUMMARIES = 60

_NOBODY = "unknown"
_MANY_ROUTES = "any"
_NOT_LET_IN = (Cause.UNKNOWN_KEY, Cause.REVOKED, Cause.EXPIRED, Cause.LOGIN)


class Refusals:
    """A key in force has a record for each. Anyone else's are counted, so that no flood can fill
    the log: the first of a kind is recorded at once, and the rest in the next summary."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._uncounted: Counter[Refusal] = Counter()

    def recording(self, app: ASGIApp) -> ASGIApp:
        async def recorded(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_once_recorded(message: Any) -> None:
                tally = current_tally()
                is_start = message["type"] == "http.response.start"
                if is_start and tally.refusal and not tally.is_dry_run:
                    await run_sync(self._record, scope, tally.refusal, tally.caller)
                await send(message)

            await app(scope, receive, send_once_recorded)

        return recorded

    def summarise(self) -> None:
        with self._lock:
            counts = +self._uncounted
            self._uncounted = Counter(dict.fromkeys(counts, 0))
        for refusal, count in counts.items():
            self._write(
                Attribution.of_operator(refusal.key_id or _NOBODY, _MANY_ROUTES), refusal, count
            )

    def _record(self, scope: Any, refusal: Refusal, caller: Attribution | None) -> None:
        route = route_of(scope)
        if refusal.cause not in _NOT_LET_IN:
            if key_id := refusal.key_id or ((key := self._key_of(scope)) and key.id):
                return self._write(caller or Attribution.of_operator(key_id, route), refusal, 1)
            if refusal.cause is not Cause.ORIGIN:
                return None  # With no key at all, as when a browser looks for an icon.
        with self._lock:
            if refusal in self._uncounted:
                self._uncounted[refusal] += 1
                return None
            self._uncounted[refusal] = 0
        return self._write(Attribution.of_operator(refusal.key_id or _NOBODY, route), refusal, 1)

    def _key_of(self, scope: Any) -> Key | None:
        """Some refusals come before the key is looked at."""
        with suppress(Unauthorized, StoreError):
            return scope.get("auth") or authenticate(
                self._store, secret_in(Headers.from_scope(scope))
            )
        return None

    def _write(self, who: Attribution, refusal: Refusal, count: int) -> None:
        record_refusal(self._store, who, refusal.code, refusal.cause, count)
