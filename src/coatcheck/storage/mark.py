"""A small sealed file outside the database, of how far the store has come.

It is written after each commit, so it is never ahead of a whole store. One that is behind it has
lost commits, or is a restored backup.
"""

import logging
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec
from filelock import FileLock

from coatcheck.storage.keyring import BrokenSeal, Cipher
from coatcheck.storage.private_files import (
    OWNER_ONLY,
    create_private_file,
    make_private_folder,
    replace_private_file,
)

# The first line has one length, and is overwritten in place. Each later line is an act.
_HEAD_BYTES = 320
_HEAD_LINE = 2 * (_HEAD_BYTES + 29) + 1
_NOT_WRITTEN = "%s cannot be written (%s), so a store that goes back in time may not be noticed."

_log = logging.getLogger(__name__)


class Progress(NamedTuple):
    """What a transaction did that the mark keeps."""

    record: tuple[int, str] | None = None
    """The sequence and the digest of its last audit record."""
    counter: tuple[bytes, str, int] | None = None
    """The scope, the kind and the number of the last placeholder that it gave out."""
    acts: tuple[bytes, ...] = ()
    """What must be done again if it is lost: revocations and erasures."""
    is_new_start: bool = False
    """It has recorded a loss, so the mark goes back to it."""


class Reached(NamedTuple):
    birthplace: str
    """Random. A store that names another was copied here without its mark."""
    record: tuple[int, str] | None = None
    counter: tuple[bytes, str, int] | None = None


class Mark:
    def __init__(self, folder: Path, cipher: Cipher) -> None:
        self.path = folder / f"mark-{cipher.lookup('mark')[:4].hex()}"
        self._cipher = cipher
        self._is_failing = False
        self._lock = FileLock(folder / "mark.lock", mode=OWNER_ONLY, poll_interval=0.001)

    def read(self) -> Reached | None:
        """A missing or damaged one begins afresh. None if the folder cannot be written."""
        with suppress(OSError), self._opened() as (_, reached):
            return reached
        return None

    def advance(self, progress: Progress) -> bool:
        """A failure is no reason to refuse what is committed. It is logged when it begins."""
        try:
            self._advance(progress)
        except OSError as error:
            if not self._is_failing:
                _log.warning(_NOT_WRITTEN, self.path, error.strerror)
            self._is_failing = True
        else:
            self._is_failing = False
        return not self._is_failing

    def _advance(self, progress: Progress) -> None:
        with self._opened() as (file, reached):
            if progress.is_new_start:
                reached = Reached(reached.birthplace)
            record = max(filter(None, (reached.record, progress.record)), default=None)
            counter = progress.counter or reached.counter
            file.seek(0)
            file.write(self._head(Reached(reached.birthplace, record, counter)))
            if progress.acts:
                file.seek(0, os.SEEK_END)
                file.write(b"".join(map(self._act_line, progress.acts)))
                os.fsync(file.fileno())

    def acts(self) -> list[bytes]:
        with suppress(OSError), self._opened() as (file, _):
            return self._acts_in(file)
        return []

    def drop(self, acts: Sequence[bytes]) -> None:
        with suppress(OSError), self._lock:
            with self._opened() as (file, reached):
                kept = [act for act in self._acts_in(file) if act not in acts]
            content = [self._head(reached), *map(self._act_line, kept)]
            replace_private_file(self.path, b"".join(content))

    @contextmanager
    def _opened(self) -> Iterator[tuple[BinaryIO, Reached]]:
        if not self.path.exists():
            make_private_folder(self.path.parent)
            with suppress(FileExistsError):
                create_private_file(self.path, b"")
        with self._lock, self.path.open("r+b", buffering=0) as file:
            if head := self._unsealed("mark", file.read(_HEAD_LINE)):
                reached = msgspec.json.decode(head, type=Reached)
            else:
                file.seek(0)
                file.write(self._head(reached := Reached(secrets.token_hex(8))))
                os.fsync(file.fileno())
            yield file, reached

    def _acts_in(self, file: BinaryIO) -> list[bytes]:
        return [act for line in file.read().split() if (act := self._unsealed("act", line))]

    def _head(self, reached: Reached) -> bytes:
        content = msgspec.json.encode(reached).ljust(_HEAD_BYTES)
        return self._cipher.seal("mark", content).hex().encode() + b"\n"

    def _act_line(self, act: bytes) -> bytes:
        """It begins a line too, in case a crash has cut the one before."""
        return b"\n" + self._cipher.seal("act", act).hex().encode() + b"\n"

    def _unsealed(self, purpose: str, line: bytes) -> bytes | None:
        try:
            return self._cipher.unseal(purpose, bytes.fromhex(line.decode()))
        except (BrokenSeal, ValueError):
            return None
