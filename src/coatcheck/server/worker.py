"""One process that answers requests, from its start to the end of its last stream."""

import asyncio
import gc
import logging
import multiprocessing
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from signal import SIGINT, SIGTERM, signal

import uvicorn

from coatcheck.admin.services import Services
from coatcheck.server.app import create_app
from coatcheck.server.logs import logging_as_json
from coatcheck.server.monitoring import Readiness

# For streams that were cut off to record their outcomes.
_RECORDING_SECONDS = 5
_GOODBYE_SECONDS = 3
_TICKS_A_SECOND = 10

_log = logging.getLogger("coatcheck")


def serve(services: Services, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    settings, readiness = services.settings, Readiness(services.store)
    config = uvicorn.Config(
        create_app(services, readiness),
        interface="asgi3",
        workers=settings.workers,
        # uvicorn's own line for a request holds its path, and so perhaps a name.
        access_log=False,
        log_config=None,
        log_level="warning",
        server_header=False,
        http="httptools",
        ws="none",
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
        timeout_lame_duck=settings.shutdown_delay,
        timeout_graceful_shutdown=settings.drain_seconds,
    )
    _tune_interpreter()
    with logging_as_json(settings.log_level):
        _Server(config, readiness, on_ready).run([listener])


def _tune_interpreter() -> None:
    # The word lists and libraries stay for good, so the collector need not walk them.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
    # A small request lets go of the interpreter at each query. Beside a large one that is being
    # masked, it then waits this long to go on.
    sys.setswitchinterval(0.001)


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, readiness: Readiness, on_ready: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._readiness = readiness
        self._on_ready = on_ready

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again at the end, before the log and the store close."""
        for number in (SIGINT, SIGTERM):
            signal(number, self.handle_exit)
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.config.workers > 1:
            _log.info("A worker has started.")
        self._on_ready()

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_A_SECOND == 0 and self._is_orphan():
            _log.warning("The supervisor is gone, so this worker stops.")
            return True
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._readiness.is_draining = True
        _log.info("Shutting down, with %d requests to finish.", len(self.server_state.tasks))
        hanging_up = asyncio.create_task(self._hang_up_on_idle_clients())
        await super().shutdown(sockets)
        hanging_up.cancel()
        if cut_off := set(self.server_state.tasks):
            await asyncio.wait(cut_off, timeout=_RECORDING_SECONDS)

    async def _hang_up_on_idle_clients(self) -> None:
        """Closing TLS waits for the client's goodbye, and an idle client is not listening."""
        await asyncio.sleep(self.config.timeout_lame_duck)
        while running := set(self.server_state.tasks):
            await asyncio.wait(running)
        await asyncio.sleep(_GOODBYE_SECONDS)
        for connection in list(self.server_state.connections):
            if self.config.is_ssl and connection.transport.is_closing():
                connection.transport.abort()

    def _is_orphan(self) -> bool:
        supervisor = multiprocessing.parent_process()
        return self.config.workers > 1 and supervisor is not None and not supervisor.is_alive()
