"""All that is particular to SQLCipher connections."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlcipher3 import dbapi2

from coatcheck.errors import DiskFault, StoreError
from coatcheck.storage.database import Database
from coatcheck.storage.embedded.folder import (
    DATABASE_FILE,
    KeyringFile,
    discard_unfinished_backup,
    locked_keyring,
)
from coatcheck.storage.private_files import OWNER_ONLY

LOCK_WAIT_SECONDS = 30

_PRAGMAS = (
    "journal_mode = WAL",  # Readers, such as the CLI, do not wait for the server.
    "synchronous = FULL",  # An audit record is on disk before its request leaves.
    "secure_delete = ON",
    "temp_store = MEMORY",  # Temporary files would not be encrypted.
    "foreign_keys = ON",
)
# Each connection has a page cache of its own. Only the first two, which are all that a command
# or a quiet server opens, get a large one.
_LARGE_CACHES_KB, _SMALL_CACHE_KB = (32_000, 32_000), 4_000

_DAMAGED = "it is damaged, or belongs to another keyring. Restore it from a backup"
_DISK_FULL, _DISK_ERROR = "the disk is full", "the disk is full, or reported an error"
_CAUSES = {
    "locked": f"another program has kept it locked for {LOCK_WAIT_SECONDS} seconds",
    "full": _DISK_FULL,
    "readonly": "it is read-only",
    "unable to open": "its file cannot be opened",
    "not a database": _DAMAGED,
    "malformed": _DAMAGED,
    "disk i/o": _DISK_ERROR,  # A full one says this at opening.
}


class EmbeddedDatabase(Database):
    def __init__(self, home: Path, key: bytes) -> None:
        self.home = home
        self._engine = _create_engine(home / DATABASE_FILE, key)
        self._impatient_until = 0.0

    def reading(self) -> AbstractContextManager[Connection]:
        return self._connected("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        # The write lock is taken first, so what a writer reads is still true when it commits.
        with self._connected() as db:
            self._take_write_lock(db)
            yield db

    def keyring(self) -> AbstractContextManager[KeyringFile]:
        return locked_keyring(self.home)

    def scrub(self) -> None:
        """The write-ahead log still holds the pages as they were before."""
        discard_unfinished_backup(self.home)
        with self._connected() as db:
            is_busy = db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
        if is_busy:
            raise StoreError(
                "It is erased, but a long-running reader keeps old pages in the write-ahead log. "
                "They go at the next erasure, or when the last process closes the store."
            )

    def close(self) -> None:
        self._engine.dispose()

    def copy_to(self, path: Path) -> None:
        """A consistent copy under the same key. Other processes may write meanwhile."""
        with self._connected() as db:
            db.exec_driver_sql("VACUUM INTO ?", (str(path),))

    def _take_write_lock(self, db: Connection) -> None:
        """Once a wait has been in vain, those who queued behind it only try, and do not wait."""
        is_impatient = time.monotonic() < self._impatient_until
        if is_impatient:
            db.exec_driver_sql("PRAGMA busy_timeout = 0")
        try:
            db.exec_driver_sql("BEGIN IMMEDIATE")
        except DBAPIError:
            self._impatient_until = time.monotonic() + LOCK_WAIT_SECONDS
            raise
        finally:
            if is_impatient:
                db.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")
        self._impatient_until = 0.0

    @contextmanager
    def _connected(self, begin: str | None = None) -> Iterator[Connection]:
        try:
            with self._engine.connect() as db, _discarded_at_damage(db):
                if begin:
                    db.exec_driver_sql(begin)
                yield db
        except DBAPIError as error:
            raise _explain(error.orig or error) from None
        except dbapi2.Error as error:
            raise _explain(error) from None


@contextmanager
def _discarded_at_damage(db: Connection) -> Iterator[None]:
    """A connection that has met one bad page refuses all others from then on."""
    try:
        yield
    except (DBAPIError, dbapi2.Error) as error:
        if type(getattr(error, "orig", error)) is dbapi2.DatabaseError:
            db.invalidate()
        raise


def check_every_page(db: Connection) -> None:
    if db.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
        raise StoreError(f"The database cannot be used: {_DAMAGED}.")


def _create_engine(path: Path, key: bytes) -> Engine:
    if not path.exists():
        path.touch(mode=OWNER_ONLY)

    large_caches = iter(_LARGE_CACHES_KB)

    def connect() -> Any:
        connection = dbapi2.connect(
            str(path), timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA cipher_log_level = NONE")
        connection.execute(f"PRAGMA key = \"x'{key.hex()}'\"")
        for pragma in (*_PRAGMAS, f"cache_size = -{next(large_caches, _SMALL_CACHE_KB)}"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    return create_engine(
        "sqlite://",
        module=dbapi2,
        creator=connect,
        poolclass=QueuePool,
        max_overflow=-1,
        # A commit empties the page cache of every other connection, so the last one is the warmest.
        pool_use_lifo=True,
        hide_parameters=True,
    )


def _explain(error: BaseException) -> StoreError:
    """The driver's own message can quote a query, so only its cause is passed on."""
    said = str(error).lower()
    cause = next((cause for sign, cause in _CAUSES.items() if sign in said), type(error).__name__)
    kind = DiskFault if cause in (_DISK_FULL, _DISK_ERROR) else StoreError
    return kind(f"The database cannot be used: {cause}.")
