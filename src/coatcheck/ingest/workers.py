"""Processes that analyse the messages of a large import, since Python keeps to one core.

A worker reads jobs from a pipe, and writes analyses to another. It holds no key and opens no
store, and it ends when its pipe closes, however the importer ended.
"""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen

import msgspec

from coatcheck.ledger.analysis import Analyser, Analysis, Job

Analyse = Callable[[Job], list[Analysis]]

# The one process that stores their results could not keep up with more.
_MOST_WORKERS = 4
_JOB = msgspec.json.Decoder(Job)
_ANALYSES = msgspec.json.Decoder(list[Analysis])


def useful_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS) if cores > 1 else 0


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """An import makes millions of objects and few cycles, and each search for those is long."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Workers:
    """Each starts with its first job. With none, a job is done at once, by `in_this_process`."""

    def __init__(self, count: int, in_this_process: Analyse) -> None:
        self.count = count
        self._in_this_process = in_this_process
        self._all = [_Worker() for _ in range(count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count) if count else None

    def submit(self, job: Job) -> Future[list[Analysis]]:
        if self._threads and job.messages:
            return self._threads.submit(self._analyse, job)
        done: Future[list[Analysis]] = Future()
        done.set_result(self._in_this_process(job) if job.messages else [])
        return done

    def close(self) -> None:
        self._in_this_process = lambda job: []  # Nobody waits for what is under way.
        for worker in self._all:
            worker.kill()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)
        for worker in self._all:
            worker.close()

    def _analyse(self, job: Job) -> list[Analysis]:
        """A job that a worker fails at is done here, so that any error is raised here too."""
        worker = self._idle.get()
        try:
            return worker.analyse(job)
        except (OSError, msgspec.DecodeError):
            worker.kill()
            return self._in_this_process(job)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self) -> None:
        self._process: Popen[bytes] | None = None
        self._is_killed = False

    def analyse(self, job: Job) -> list[Analysis]:
        if self._process is None and not self._is_killed:
            # -P keeps the current folder out of its imports. A traceback might quote a message.
            # In a group of its own it gets no Ctrl-C, which is the importer's to answer.
            command = [sys.executable, "-P", "-m", __name__]
            self._process = Popen(  # noqa: S603
                command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, process_group=0
            )
        if self._is_killed or not (self._process and self._process.stdin and self._process.stdout):
            raise BrokenPipeError
        self._process.stdin.write(msgspec.json.encode(job) + b"\n")
        self._process.stdin.flush()
        return _ANALYSES.decode(self._process.stdout.readline())

    def kill(self) -> None:
        self._is_killed = True
        if self._process:
            self._process.kill()

    def close(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()


def _work() -> None:
    analyser = Analyser()
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(msgspec.json.encode(analyser.analyse(_JOB.decode(line))) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with collecting_rarely():
        _work()
