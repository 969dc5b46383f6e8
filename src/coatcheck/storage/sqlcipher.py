"""All that is particular to SQLCipher connections."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, QueuePool, create_engine
from sqlcipher3 import dbapi2

from coatcheck.errors import StoreError
from coatcheck.storage.private_files import OWNER_ONLY

LOCK_WAIT_SECONDS = 30

BEGIN_READING = "BEGIN"
# The write lock is taken first, so what a writer reads is still true when it commits.
BEGIN_WRITING = "BEGIN IMMEDIATE"

DriverError: type[Exception] = dbapi2.Error

_PRAGMAS = (
    "journal_mode = WAL",  # Readers, such as the CLI, do not wait for the server.
    "synchronous = FULL",  # An audit record is on disk before its request leaves.
    "secure_delete = ON",
    "temp_store = MEMORY",  # Temporary files would not be encrypted.
    "foreign_keys = ON",
    "cache_size = -32000",
)

_DAMAGED = "it is damaged, or belongs to another keyring. Restore it from a backup"
_CAUSES = {
    "locked": f"another program has kept it locked for {LOCK_WAIT_SECONDS} seconds",
    "full": "the disk is full",
    "readonly": "it is read-only",
    "unable to open": "its file cannot be opened",
    "not a database": _DAMAGED,
    "malformed": _DAMAGED,
    "disk i/o": "the disk reported an error",
}


def create_sqlcipher_engine(path: Path, key: bytes) -> Engine:
    if not path.exists():
        path.touch(mode=OWNER_ONLY)

    def connect() -> Any:
        connection = dbapi2.connect(
            str(path), timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA cipher_log_level = NONE")
        connection.execute(f"PRAGMA key = \"x'{key.hex()}'\"")
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    return create_engine(
        "sqlite://",
        module=dbapi2,
        creator=connect,
        poolclass=QueuePool,
        max_overflow=-1,
        hide_parameters=True,
    )


def empty_log(db: Connection) -> None:
    is_busy = db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
    if is_busy:
        raise StoreError(
            "It is erased, but a long-running reader keeps old pages in the write-ahead log. "
            "They go at the next erasure, or when the last process closes the store."
        )


def check_integrity(db: Connection) -> None:
    if db.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
        raise StoreError(f"The database cannot be used: {_DAMAGED}.")


def copy(db: Connection, path: Path) -> None:
    db.exec_driver_sql("VACUUM INTO ?", (str(path),))


def explain(error: BaseException) -> StoreError:
    """The driver's own message can quote a query, so only its cause is passed on."""
    said = str(error).lower()
    cause = next((cause for sign, cause in _CAUSES.items() if sign in said), type(error).__name__)
    return StoreError(f"The database cannot be used: {cause}.")
