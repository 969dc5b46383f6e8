"""The store's transactions, and what a process keeps in memory of each owner's rows."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, select
from sqlalchemy.exc import DBAPIError

from coatcheck.errors import DiskFault, StoreError
from coatcheck.storage.database import Database, Reach
from coatcheck.storage.keyring import Cipher
from coatcheck.storage.mark import Mark, Progress
from coatcheck.storage.schema import owners

T = TypeVar("T")

# Bounds how long other processes wait for the lock.
_MOST_IN_A_GROUP = 32


class _Write(NamedTuple):
    work: "Callable[[Transaction], Any]"
    reach: Reach
    result: Future[Any]


class GroupCommit:
    """One of the waiting threads does the work of all. A write that waits alone is not delayed."""

    def __init__(
        self, writing: "Callable[[Callable[[], Reach]], AbstractContextManager[Transaction]]"
    ) -> None:
        self._writing = writing
        self._changed = threading.Condition()
        self._waiting: list[_Write] = []
        self._has_leader = False

    def write(self, work: "Callable[[Transaction], T]", reach: Reach) -> T:
        """Returns once the work is committed. If it raises, only its own writes are undone."""
        result: Future[T] = Future()
        context = copy_context()
        with self._changed:
            self._waiting.append(_Write(lambda tx: context.run(work, tx), reach, result))
        while self._becomes_leader(result):
            try:
                self._lead()
            finally:
                with self._changed:
                    self._has_leader = False
                    self._changed.notify_all()
        return result.result()

    def _becomes_leader(self, result: Future[Any]) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: result.done() or not self._has_leader)
            if result.done():
                return False
            self._has_leader = True
            return True

    def _lead(self) -> None:
        group: list[_Write] = []
        tx = None

        def gather() -> Reach:
            group.extend(self._take(_MOST_IN_A_GROUP))
            return Reach.of_all([write.reach for write in group])

        try:
            with self._writing(gather) as tx:
                is_alone = len(group) == 1
                ends = [(w.work(tx), None) if is_alone else _apart(w, tx) for w in group]
        except BaseException as error:
            # If the lock could not be had, all who waited for it fail together.
            for write in group if tx else [*group, *self._take(None)]:
                write.result.set_exception(error)
            return
        for write, (value, failure) in zip(group, ends, strict=True):
            if failure:
                write.result.set_exception(failure)
            else:
                write.result.set_result(value)

    def _take(self, count: int | None) -> list[_Write]:
        with self._changed:
            taken = self._waiting[:count]
            del self._waiting[:count]
        return taken


def _apart(write: _Write, tx: "Transaction") -> tuple[Any, Exception | None]:
    """A refusal is one write's own. A failure of the database is the whole group's."""
    cursor, before = tx.db.connection.cursor(), (tx.progress, tx.waiting)
    cursor.execute("SAVEPOINT one_write")
    try:
        end = write.work(tx), None
    except (DBAPIError, tx.db.dialect.loaded_dbapi.Error):
        raise
    except Exception as failure:
        cursor.execute("ROLLBACK TO SAVEPOINT one_write")
        tx.progress, tx.waiting = before
        return None, failure
    cursor.execute("RELEASE SAVEPOINT one_write")
    return end


Mirror = TypeVar("Mirror")


class Mirrors:
    """A mirror starts empty, follows what is added, and lasts for one revision of its owner."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_owner: dict[int, tuple[int, dict[type, Any]]] = {}

    def of(self, kind: type[Mirror], owner_id: int, revision: int) -> Mirror:
        with self._lock:
            kept_revision, kept = self._by_owner.get(owner_id, (-1, {}))
            if revision != kept_revision:
                kept = {}  # A transaction from before the last change gets one of its own.
            if revision > kept_revision:
                self._by_owner[owner_id] = revision, kept
            if kind not in kept:
                kept[kind] = kind()
            mirror: Mirror = kept[kind]
            return mirror

    def drop_outdated(self, db: Connection) -> None:
        """They may hold what was erased."""
        revisions = db.execute(select(owners.c.id, owners.c.revision)).all()
        with self._lock:
            for owner_id, revision in revisions:
                if owner_id in self._by_owner and self._by_owner[owner_id][0] < revision:
                    self._by_owner[owner_id] = revision, {}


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
    progress: Progress = field(default_factory=Progress)
    waiting: "tuple[Callable[[Transaction], object], ...] | None" = None
    """While other owners' writers may run beside it, its work that must wait for its turn."""

    def in_turn(self, work: "Callable[[Transaction], object]") -> None:
        """For what all owners share. It is done with no other writer, at once or at the end."""
        if self.waiting is None:
            work(self)
        else:
            self.waiting += (work,)

    def take_turn(self) -> None:
        if (waiting := self.waiting) is not None:
            self.waiting = None
            self.database.take_turn(self.db)
            for work in waiting:
                work(self)

    def note(self, **progress: Any) -> None:
        self.progress = self.progress._replace(**progress)

    @property
    def lineage(self) -> object:
        return self.database.lineage(self.db)


class Store:
    def __init__(self, database: Database, cipher: Cipher) -> None:
        self.database = database
        self.cipher = cipher
        self.mark: Mark | None = None
        self.on_new_lineage: Callable[[Transaction], None] = lambda tx: None
        """Runs first in a write to a database that may have lost commits since the last one."""
        self._lineage: object = None
        self._mirrors: dict[object, Mirrors] = {}
        # The threads of a process queue here, so that only one waits for the database's lock.
        self._writer = threading.Lock()
        self._together = GroupCommit(self._writing)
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

    def writing(self) -> AbstractContextManager[Transaction]:
        """One writer at a time, across processes. An exception rolls everything back."""
        return self._writing(Reach)

    def write_together(self, work: Callable[[Transaction], T], reach: Reach | None = None) -> T:
        """As `writing`, for short work, which may share its commit with other threads'."""
        return self._together.write(work, reach or Reach())

    @contextmanager
    def _writing(self, find_reach: Callable[[], Reach]) -> Iterator[Transaction]:
        with (
            self._turn(),
            self._noting_disk_faults(),
            self.database.writing(reach := find_reach()) as db,
        ):
            tx = Transaction(db, self.cipher, self.database)
            if (lineage := tx.lineage) != self._lineage:
                self.database.take_turn(db)
                self.on_new_lineage(tx)
            tx.waiting = None if reach.subjects is None else ()
            yield tx
            tx.take_turn()
            db.commit()
            tx.committed, self._lineage = True, lineage
            is_kept = reach.is_durable or tx.progress.is_new_start
            if self.mark and is_kept and any(tx.progress):
                self.mark.advance(tx.progress)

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
