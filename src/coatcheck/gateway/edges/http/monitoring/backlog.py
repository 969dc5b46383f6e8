"""Writing log lines from a thread, so that a slow reader of the log never holds up a request."""

import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

MOST_LINES = 20_000

_SECONDS_BETWEEN = 0.1
_LAST_SECONDS = 2
# A pipe keeps a write of this size whole, so the lines of two workers never mix.
_WHOLE_BYTES = 4096


class Backlog:
    def __init__(self, descriptor: int, line_about_loss: Callable[[int], bytes]) -> None:
        self._descriptor = descriptor
        self._line_about_loss = line_about_loss
        self._lines: deque[bytes] = deque()
        self._lost = 0
        self._closing = threading.Event()
        self._writer = threading.Thread(target=self._keep_writing, name="log", daemon=True)
        self._writer.start()

    def add(self, line: bytes) -> None:
        if len(self._lines) >= MOST_LINES:
            self._lost += 1
            return
        if self._lost:
            self._lines.append(self._line_about_loss(self._lost))
            self._lost = 0
        self._lines.append(line)

    def close(self) -> None:
        self._closing.set()
        self._writer.join(_LAST_SECONDS)

    def _keep_writing(self) -> None:
        while not self._closing.wait(_SECONDS_BETWEEN):
            self._write()
        self._write()

    def _write(self) -> None:
        while self._lines:
            batch = self._lines.popleft()
            while self._lines and len(batch) + len(self._lines[0]) <= _WHOLE_BYTES:
                batch += self._lines.popleft()
            with suppress(OSError):  # There is nowhere left to say so.
                while batch:
                    batch = batch[os.write(self._descriptor, batch) :]
