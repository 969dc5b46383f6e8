"""The server's log: a JSON object a line on standard error, whoever wrote it."""

import logging
import os
import sys
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import msgspec

from coatcheck.errors import describe_crash
from coatcheck.gateway.tally import CURRENT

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


_OURS = "coatcheck"
_WITHHELD = "Withheld, since it may quote private text."

_log = logging.getLogger(_OURS)


@contextmanager
def logging_as_json(level: str) -> Iterator[None]:
    """Enter this once libraries are loaded: some bring a handler of their own."""
    for logger in list(logging.root.manager.loggerDict.values()):
        if isinstance(logger, logging.Logger) and logger.handlers:
            logger.handlers, logger.propagate = [], True
    _log.setLevel(level.upper())
    warnings.showwarning = _log_warning
    threading.excepthook = sys.unraisablehook = _log_stray_exception
    with closing(Backlog(sys.stderr.fileno(), _line_about_loss)) as backlog:
        others = max(_log.level, logging.WARNING)
        logging.basicConfig(handlers=[_Handler(backlog)], level=others, force=True)
        yield


class _Handler(logging.Handler):
    def __init__(self, backlog: Backlog) -> None:
        super().__init__()
        self._backlog = backlog

    def emit(self, record: logging.LogRecord) -> None:
        self._backlog.add(_line(record))


def _line(record: logging.LogRecord) -> bytes:
    fields: dict[str, object] = {
        "time": datetime.fromtimestamp(record.created, UTC),
        "level": record.levelname.lower(),
        "logger": record.name,
        "pid": record.process,
    }
    if record.name.partition(".")[0] == _OURS:
        fields["message"] = record.getMessage()
    else:
        fields["message"] = record.msg if _is_literal(record.msg) else _WITHHELD
        fields["source"] = f"{record.filename}:{record.lineno}"
    if tally := CURRENT.get(None):
        fields["request_id"] = tally.request_id
    if summary := getattr(record, "summary", None):
        fields |= msgspec.to_builtins(summary)
    if record.exc_info and record.exc_info[1]:
        fields["crash"] = describe_crash(record.exc_info[1])
    return msgspec.json.encode(fields) + b"\n"


def _is_literal(message: object) -> bool:
    """A library's words are shown only as its source has them, with no value filled in."""
    return isinstance(message, str) and any(
        message is constant
        for frame, _ in traceback.walk_stack(None)
        for constant in frame.f_code.co_consts
    )


def _line_about_loss(count: int) -> bytes:
    said = f"{count} lines were dropped, because nothing read this log."
    return _line(logging.LogRecord(_OURS, logging.WARNING, "", 0, said, None, None))


def _log_warning(
    message: object, category: type[Warning], filename: str, lineno: int, *_: Any, **__: Any
) -> None:
    _log.warning("%s at %s:%d", category.__name__, filename.rpartition("/")[2], lineno)


def _log_stray_exception(stray: Any) -> None:
    _log.error("An exception was not caught.", exc_info=stray.exc_value)
