"""The store in a data folder: its files, its SQLCipher connections, opening it, and backups."""

import os
import shutil
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlcipher3 import dbapi2

from coatcheck.errors import DiskFault, InvalidInput, KeyProblem, StoreError
from coatcheck.storage.database import Database, Reach, is_current, upgrade
from coatcheck.storage.keyring import create_keyring, open_keyring
from coatcheck.storage.private_files import (
    OWNER_ONLY,
    discard_drafts,
    make_private_folder,
    naming_file_errors,
    private_draft,
    replace_private_file,
)
from coatcheck.storage.store import Store

DATABASE_FILE = "coatcheck.db"
KEYRING_FILE = "keyring.json"
MOVED_FILE = "moved-to-postgres"
_BACKUP_FOLDER = ".backup"
UNFINISHED_FILE = "unfinished"
"""There while a new store is made. It tells a first start that was killed from a lost database."""


class KeyringFile:
    def __init__(self, home: Path) -> None:
        self.path = home / KEYRING_FILE
        self.name = str(self.path)

    def read(self) -> bytes:
        return self.path.read_bytes()

    def write(self, wrapped: bytes) -> None:
        discard_drafts(self.path)  # They would still open with the master key of their day.
        replace_private_file(self.path, wrapped)


@contextmanager
def locked_keyring(home: Path) -> Iterator[KeyringFile]:
    """Held while the keys are read, made or replaced."""
    with FileLock(home / "opening.lock", mode=OWNER_ONLY):
        yield KeyringFile(home)


@contextmanager
def backup_folder(home: Path, wait_seconds: float = -1) -> Iterator[Path]:
    """Empty, and gone afterwards. One backup is made at a time."""
    folder = home / _BACKUP_FOLDER
    with FileLock(home / "backup.lock", wait_seconds, mode=OWNER_ONLY):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def discard_unfinished_backup(home: Path) -> None:
    """A backup that was killed leaves a copy of the database behind."""
    if (home / _BACKUP_FOLDER).exists():
        with suppress(Timeout), backup_folder(home, wait_seconds=0):
            pass


LOCK_WAIT_SECONDS = 30

_PRAGMAS = (
    "journal_mode = WAL",  # Readers, such as the CLI, do not wait for the server.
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
    def writing(self, reach: Reach) -> Iterator[Connection]:
        # The write lock is taken first, so what a writer reads is still true when it commits.
        with self._connected() as db:
            # FULL puts an audit record on the disk before its request leaves.
            level = "FULL" if reach.is_durable else "NORMAL"
            db.connection.cursor().execute(f"PRAGMA synchronous = {level}")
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


def open_embedded(home: Path, master_key_file: Path) -> Store:
    with naming_file_errors():
        make_private_folder(home)
        with locked_keyring(home) as place:
            _refuse_half_a_store(home)
            refuse_if_moved(home)
            if not place.path.exists():
                replace_private_file(home / UNFINISHED_FILE, b"")
                create_keyring(place, master_key_file)
            keyring = open_keyring(place, master_key_file)
            store = Store(EmbeddedDatabase(home, keyring.database), keyring.cipher())
            _bring_up_to_date(store)
            if (home / UNFINISHED_FILE).exists():
                (home / UNFINISHED_FILE).unlink()
            return store


def refuse_if_moved(home: Path, unless_to: str | None = None) -> None:
    """It would give the same placeholders to other values, and erase nothing of the real store."""
    if (moved := home / MOVED_FILE).exists():
        where = moved.read_text(encoding="utf-8", errors="replace").strip()
        if where != unless_to:
            raise StoreError(
                f"The store in {home} was moved to PostgreSQL, at {where}. Set "
                "COATCHECK_DATABASE_URL to use it there."
            )


def _refuse_half_a_store(home: Path) -> None:
    """To start afresh would give old placeholders new meanings, and hide the loss of the log."""
    database, keyring = home / DATABASE_FILE, home / KEYRING_FILE
    if database.exists() and not keyring.exists():
        raise KeyProblem(
            f"{keyring} is missing, and {DATABASE_FILE} cannot be opened without it. "
            "Restore it from a backup."
        )
    has_content = database.exists() and database.stat().st_size > 0
    if keyring.exists() and not has_content and not (home / UNFINISHED_FILE).exists():
        raise StoreError(
            f"{database} is missing or empty. Restore a backup, or begin a new store in an "
            "empty data folder."
        )


def _bring_up_to_date(store: Store) -> None:
    with store.reading() as tx:
        current = is_current(tx.db)
    if not current:
        with store.writing() as tx:
            upgrade(tx.db, tx.cipher)


# A backup is a tar file of the encrypted database and its wrapped keys. It holds no master key.
_MEMBERS = (DATABASE_FILE, KEYRING_FILE)


def back_up(database: EmbeddedDatabase, target: Path) -> None:
    with backup_folder(database.home) as folder:
        copy = folder / DATABASE_FILE
        database.copy_to(copy)
        with private_draft(target, os.link) as file, tarfile.open(fileobj=file, mode="w") as tar:
            tar.add(copy, DATABASE_FILE)
            tar.add(database.home / KEYRING_FILE, KEYRING_FILE)


def restore(
    source: Path, home: Path, master_key_file: Path, check: Callable[[Store], object]
) -> None:
    """The backup is opened and checked aside, and put in place only if that passes."""
    make_private_folder(home)
    with locked_keyring(home), tempfile.TemporaryDirectory(dir=home, prefix=".restore-") as folder:
        if any((home / name).exists() for name in (*_MEMBERS, f"{DATABASE_FILE}-wal")):
            raise StoreError(f"{home} already holds a store. Restore into an empty data folder.")
        _unpack(source, Path(folder))
        with closing(open_embedded(Path(folder), master_key_file)) as store:
            with store.reading() as tx:
                check_every_page(tx.db)
            check(store)
        for name in _MEMBERS:
            Path(folder, name).rename(home / name)


def _unpack(source: Path, folder: Path) -> None:
    """By our own names, so that no name in the file can choose a path."""
    try:
        with tarfile.open(source, "r:") as tar:
            for name in _MEMBERS:
                member = tar.extractfile(name)
                if member is None:
                    raise KeyError(name)
                with private_draft(folder / name, os.link) as file:
                    shutil.copyfileobj(member, file)
    except (tarfile.TarError, KeyError):
        raise InvalidInput(f"{source} is not a whole Coatcheck backup.") from None
