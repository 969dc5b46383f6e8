"""Short writes that wait at the same time share one transaction, and so one trip to the disk."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from contextvars import copy_context
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sqlalchemy.exc import DBAPIError

if TYPE_CHECKING:
    from coatcheck.storage.store import Transaction

T = TypeVar("T")

# Bounds how long other processes wait for the lock.
_MOST_IN_A_GROUP = 32


class _Write(NamedTuple):
    work: "Callable[[Transaction], Any]"
    result: Future[Any]


class GroupCommit:
    """One of the waiting threads does the work of all. A write that waits alone is not delayed."""

    def __init__(self, writing: "Callable[[], AbstractContextManager[Transaction]]") -> None:
        self._writing = writing
        self._changed = threading.Condition()
        self._waiting: list[_Write] = []
        self._has_leader = False

    def write(self, work: "Callable[[Transaction], T]") -> T:
        """Returns once the work is on disk. If it raises, only its own writes are undone."""
        result: Future[T] = Future()
        context = copy_context()
        with self._changed:
            self._waiting.append(_Write(lambda tx: context.run(work, tx), result))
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
        try:
            with self._writing() as tx:
                group = self._take(_MOST_IN_A_GROUP)
                is_alone = len(group) == 1
                ends = [(w.work(tx), None) if is_alone else _apart(w, tx) for w in group]
        except BaseException as error:
            # If the lock could not be had, all who waited for it fail together.
            for write in group or self._take(None):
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
    cursor = tx.db.connection.cursor()
    cursor.execute("SAVEPOINT one_write")
    try:
        end = write.work(tx), None
    except (DBAPIError, tx.db.dialect.loaded_dbapi.Error):
        raise
    except Exception as failure:
        cursor.execute("ROLLBACK TO SAVEPOINT one_write")
        return None, failure
    cursor.execute("RELEASE SAVEPOINT one_write")
    return end
