"""The store's transactions."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import Connection

from coatcheck.errors import DiskFault, StoreError
from coatcheck.storage.cipher import Cipher
from coatcheck.storage.database import Database
from coatcheck.storage.group_commit import GroupCommit
from coatcheck.storage.mirrors import Mirrors

T = TypeVar("T")

# A server that is not ready gets no requests, so no write would show that the disk has recovered.
# A trial write would not tell either: a small one often fits where a request's does not.
DISK_FAULT_SECONDS = 10

_QUEUE_SECONDS = 30


@dataclass(slots=True)
class Transaction:
    """What every query takes. `committed` turns true once the writes are on disk."""

    db: Connection
    cipher: Cipher
    database: Database
    mirrors: Mirrors = field(default_factory=Mirrors)
    """Shared between readers only: what a writer sees may yet be rolled back."""
    committed: bool = False

    @property
    def lineage(self) -> object:
        return self.database.lineage(self.db)


class Store:
    def __init__(self, database: Database, cipher: Cipher) -> None:
        self.database = database
        self.cipher = cipher
        self._mirrors: dict[object, Mirrors] = {}
        # The threads of a process queue here, so that only one waits for the database's lock.
        self._writer = threading.Lock()
        self._together = GroupCommit(self.writing)
        self._disk_fault = ""
        self._disk_fault_until = 0.0

    def check(self) -> None:
        """Raises `StoreError` unless the database can be used."""
        if time.monotonic() < self._disk_fault_until:
            raise DiskFault(self._disk_fault)
        with self.reading() as tx:
            self.database.check(tx.db)

    def scrub(self) -> None:
        """After an erasure."""
        with self.reading() as tx:
            tx.mirrors.drop_outdated(tx.db)
        with self._turn():
            self.database.scrub()

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """A consistent view that commits nothing."""
        with self.database.reading() as db:
            yield Transaction(db, self.cipher, self.database, self._mirrors_for(db))

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """One writer at a time, across processes. An exception rolls everything back."""
        with self._turn(), self._noting_disk_faults(), self.database.writing() as db:
            tx = Transaction(db, self.cipher, self.database)
            yield tx
            db.commit()
            tx.committed = True

    def write_together(self, work: Callable[[Transaction], T]) -> T:
        """As `writing`, for short work, which may share its commit with other threads'."""
        return self._together.write(work)

    def _mirrors_for(self, db: Connection) -> Mirrors:
        lineage = self.database.lineage(db)
        if (mirrors := self._mirrors.get(lineage)) is None:
            mirrors = Mirrors()
            self._mirrors = {lineage: mirrors}
        return mirrors

    @contextmanager
    def _noting_disk_faults(self) -> Iterator[None]:
        try:
            yield
        except DiskFault as fault:
            self._disk_fault = str(fault)
            self._disk_fault_until = time.monotonic() + DISK_FAULT_SECONDS
            raise
        self._disk_fault_until = 0.0

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._writer.acquire(timeout=_QUEUE_SECONDS):
            raise StoreError(
                f"The database cannot be used: it has been locked for {_QUEUE_SECONDS} seconds."
            )
        try:
            yield
        finally:
            self._writer.release()
