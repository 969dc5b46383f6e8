"""Processes that analyse the messages of a large import, since Python keeps to one core.

A worker holds no key and opens no store, and it ends with the importer, however that ended.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial

import msgspec

from coatcheck.ledger.analysis import Analyser, Analysis, Job

Pending = Callable[[], list[Analysis]]
"""Waits for a job's result."""

# The one process that stores their results could not keep up with more.
_MOST_WORKERS = 4
# Several times quicker than pickling.
_JOB = msgspec.json.Decoder(Job)
_ANALYSES = msgspec.json.Decoder(list[Analysis])


def useful_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS) if cores > 1 else 0


class Workers:
    """With none, or once one has died, a job is done by `in_this_process`."""

    def __init__(self, count: int, in_this_process: Callable[[Job], list[Analysis]]) -> None:
        self.count = count
        self._in_this_process = in_this_process
        self._pool: ProcessPoolExecutor | None = None
        if count:
            with suppress(OSError):  # A container may have no room for its semaphores.
                self._pool = ProcessPoolExecutor(
                    count, multiprocessing.get_context("spawn"), _start
                )

    def submit(self, job: Job) -> Pending:
        here = partial(self._in_this_process, job) if job.messages else list
        if not (self._pool and job.messages):
            return here
        try:
            future = self._pool.submit(_analyse, msgspec.json.encode(job))
        except (BrokenExecutor, OSError):
            return here

        def result() -> list[Analysis]:
            with suppress(BrokenExecutor):
                return _ANALYSES.decode(future.result())
            return here()

        return result

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the importer's to answer.
    gc.set_threshold(100_000)  # It makes millions of objects and few cycles.
    threading.Thread(target=_end_with_importer, daemon=True).start()


def _end_with_importer() -> None:
    if importer := multiprocessing.parent_process():
        importer.join()
        os._exit(0)


_analyser = cache(Analyser)


def _analyse(job: bytes) -> bytes:
    return msgspec.json.encode(_analyser().analyse(_JOB.decode(job)))
