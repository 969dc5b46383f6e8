"""Opening the store, and its transactions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage import sqlcipher
from coatcheck.storage.cipher import Cipher
from coatcheck.storage.keyring import create_keyring, open_keyring
from coatcheck.storage.migrate import is_current, upgrade
from coatcheck.storage.private_files import OWNER_ONLY, make_private_folder

DATABASE_FILE = "coatcheck.db"
KEYRING_FILE = "keyring.json"


def keyring_lock(home: Path) -> FileLock:
    """Held while the keys are read, made or replaced."""
    return FileLock(home / "opening.lock", mode=OWNER_ONLY)


@dataclass(slots=True)
class Transaction:
    """What every query takes. `committed` turns true once the writes are on disk."""

    db: Connection
    cipher: Cipher
    committed: bool = False


class Store:
    def __init__(self, engine: Engine, cipher: Cipher) -> None:
        self._engine = engine
        self._cipher = cipher
        # SQLite polls for its lock; this one queues the threads of a process instead.
        self._writer = threading.Lock()

    @classmethod
    def open(cls, home: Path, master_key_file: Path) -> Self:
        """Open the store in `home`, making or upgrading it if need be."""
        try:
            make_private_folder(home)
            with keyring_lock(home):
                return cls._open_alone(home, master_key_file)
        except OSError as error:
            raise StoreError(
                f"{error.filename or home} cannot be used: {error.strerror}."
            ) from None

    @classmethod
    def _open_alone(cls, home: Path, master_key_file: Path) -> Self:
        database, keyring_file = home / DATABASE_FILE, home / KEYRING_FILE
        if not keyring_file.exists():
            if database.exists():
                raise KeyProblem(
                    f"{keyring_file} is missing, and {DATABASE_FILE} cannot be opened without it. "
                    "Restore it from a backup."
                )
            create_keyring(keyring_file, master_key_file)
        keyring = open_keyring(keyring_file, master_key_file)
        engine = sqlcipher.create_sqlcipher_engine(database, keyring.database)
        store = cls(engine, Cipher(keyring.data, keyring.lookup, keyring.signing))
        with store.reading() as tx:
            current = is_current(tx.db)
        if not current:
            with store.writing() as tx:
                upgrade(tx.db)
        return store

    def check(self) -> None:
        """Raises `StoreError` unless the database can be read."""
        with self.reading() as tx:
            is_current(tx.db)

    def check_every_page(self) -> None:
        with self.reading() as tx:
            sqlcipher.check_integrity(tx.db)

    def scrub(self) -> None:
        """After an erasure: the write-ahead log still holds the pages as they were before."""
        with self._writer, self._transaction(None) as tx:
            sqlcipher.empty_log(tx.db)

    def copy_to(self, path: Path) -> None:
        """A consistent copy under the same key. Other processes may write meanwhile."""
        with self._transaction(None) as tx:
            sqlcipher.copy(tx.db, path)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """A consistent view that commits nothing."""
        with self._transaction(sqlcipher.BEGIN_READING) as tx:
            yield tx

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """One writer at a time, across processes. An exception rolls everything back."""
        with self._writer, self._transaction(sqlcipher.BEGIN_WRITING) as tx:
            yield tx
            tx.db.commit()
            tx.committed = True

    @contextmanager
    def _transaction(self, begin: str | None) -> Iterator[Transaction]:
        try:
            with self._engine.connect() as connection:
                if begin:
                    connection.exec_driver_sql(begin)
                yield Transaction(connection, self._cipher)
        except DBAPIError as error:
            raise sqlcipher.explain(error.orig or error) from None
        except sqlcipher.DriverError as error:
            raise sqlcipher.explain(error) from None
