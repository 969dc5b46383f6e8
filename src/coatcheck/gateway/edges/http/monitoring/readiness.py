"""Whether this process should be sent requests."""

import asyncio
import threading
import time
from concurrent.futures import Future

from coatcheck.errors import ShuttingDown, StoreError
from coatcheck.storage.store import Store

PATIENCE_SECONDS = 2.0
# A probe may hang on a dead connection long after new ones work again.
_ABANDONED_AFTER_SECONDS = 10


class Readiness:
    def __init__(self, store: Store) -> None:
        self.is_draining = False
        self._store = store
        self._probe: asyncio.Future[Exception | None] | None = None
        self._abandon_at = 0.0

    async def obstacle(self) -> Exception | None:
        """Callers share one probe in its own thread: a hung database holds all the usual ones."""
        if self.is_draining:
            return ShuttingDown("This server is shutting down.")
        if self._probe is None or self._probe.done() or time.monotonic() > self._abandon_at:
            self._abandon_at = time.monotonic() + _ABANDONED_AFTER_SECONDS
            finding: Future[Exception | None] = Future()
            threading.Thread(target=self._look, args=(finding,), daemon=True).start()
            self._probe = asyncio.wrap_future(finding)
        probe = self._probe
        await asyncio.wait([probe], timeout=PATIENCE_SECONDS)
        return probe.result() if probe.done() else StoreError("The database does not answer.")

    def _look(self, finding: Future[Exception | None]) -> None:
        try:
            self._store.check()
        except Exception as error:
            finding.set_result(error)
        else:
            finding.set_result(None)
