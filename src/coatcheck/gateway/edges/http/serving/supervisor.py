"""Keeping several workers alive on one socket. This process holds no model and no store."""

import logging
import multiprocessing
import os
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from signal import SIG_IGN, SIGINT, SIGTERM, signal

from coatcheck.errors import CoatcheckError
from coatcheck.gateway.edges.crashes import describe_crash
from coatcheck.gateway.edges.http.monitoring.logs import logging_as_json
from coatcheck.gateway.edges.http.monitoring.metrics import SHARED_FOLDER_VARIABLE
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.settings import Settings

_SECONDS_BETWEEN_LOOKS = 0.1
# After a worker that could not start, as while the database is down.
_SECONDS_BETWEEN_TRIES = 5
_SECONDS_TO_EXIT = 10

_log = logging.getLogger("coatcheck")


def supervise(settings: Settings, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    signals: list[int] = []
    for number in (SIGINT, SIGTERM):
        signal(number, lambda number, _: signals.append(number))
    with (
        tempfile.TemporaryDirectory(prefix="coatcheck-metrics-") as counts,
        logging_as_json(settings.log_level),
    ):
        os.environ[SHARED_FOLDER_VARIABLE] = counts
        workers = [_Worker(settings, listener) for _ in range(settings.workers)]
        try:
            while not (signals or _have_started(workers)):
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            if not signals:
                on_ready()
            while not signals:
                workers = [worker.or_successor() for worker in workers]
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        finally:
            listener.close()  # Or new clients would wait in its queue for nobody.
            _stop(workers, settings.shutdown_delay + settings.drain_seconds + _SECONDS_TO_EXIT)


class _Worker:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.has_started = False
        self.failure: str | None = None
        self._given = settings, listener
        self._next_try = 0.0
        self._reports, reporter = multiprocessing.Pipe(duplex=False)
        # Not forked: threads and database connections do not survive that.
        spawning = multiprocessing.get_context("spawn")
        self.process = spawning.Process(target=_work, args=(settings, listener, reporter))
        with reporter:
            self.process.start()

    def hear(self) -> None:
        if self.has_started or self.failure or not self._reports.poll():
            return
        with self._reports:
            try:
                self.failure = self._reports.recv()
            except EOFError:
                self.failure = "A worker died while it started. Is there enough memory?"
        self.has_started = self.failure is None
        self._next_try = time.monotonic() + (_SECONDS_BETWEEN_TRIES if self.failure else 0)

    def or_successor(self) -> "_Worker":
        is_alive = self.process.is_alive()
        self.hear()
        if is_alive or time.monotonic() < self._next_try:
            return self
        cause = self.failure or f"Its exit code was {self.process.exitcode}."
        _log.error("Worker %d has ended, and is replaced. %s", self.process.pid, cause)
        return _Worker(*self._given)


def _have_started(workers: list[_Worker]) -> bool:
    for worker in workers:
        worker.hear()
        if worker.failure:
            raise CoatcheckError(worker.failure)
    return all(worker.has_started for worker in workers)


def _stop(workers: list[_Worker], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for worker in workers:
        worker.process.terminate()
    for worker in workers:
        worker.process.join(max(deadline - time.monotonic(), 0))
        worker.process.kill()


def _work(settings: Settings, listener: socket.socket, reporter: Connection) -> None:
    """A worker reports once: nothing when it serves, or why it cannot."""

    def report(failure: str | None = None) -> None:
        with suppress(OSError):
            reporter.send(failure)

    signal(SIGINT, SIG_IGN)  # Until it serves, the supervisor answers Ctrl+C for it.
    try:
        from coatcheck.gateway.edges.http.serving.worker import serve

        with closing(Runtime(settings)) as runtime:
            serve(runtime, listener, report)
    except Exception as error:
        is_expected = isinstance(error, CoatcheckError)
        report(str(error) if is_expected else f"Coatcheck has a bug ({describe_crash(error)}).")
        raise SystemExit(1) from None
