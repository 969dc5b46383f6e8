"""Reading a store out of its folder, for a move to another database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from coatcheck.errors import StoreError
from coatcheck.storage.embedded.database import EmbeddedDatabase
from coatcheck.storage.embedded.folder import DATABASE_FILE, locked_keyring
from coatcheck.storage.keyring import open_keyring
from coatcheck.storage.migrate import is_current, upgrade
from coatcheck.storage.private_files import naming_file_errors
from coatcheck.storage.store import Transaction

_WAIT_MILLISECONDS = 2000


@dataclass(frozen=True, slots=True, repr=False)
class Leaving:
    tx: Transaction
    wrapped_keys: bytes

    def last_ids(self) -> dict[str, int]:
        """The highest that each table has given out, whether or not its row is still there."""
        rows = self.tx.db.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")
        return {row.name: row.seq for row in rows}


@contextmanager
def leaving(home: Path, master_key_file: Path) -> Iterator[Leaving]:
    """No other process has it open meanwhile. An older schema is upgraded, but never committed."""
    database_file = home / DATABASE_FILE
    with naming_file_errors():
        if not (database_file.is_file() and database_file.stat().st_size):
            raise StoreError(f"{home} holds no store.")
        with locked_keyring(home) as place:
            keyring, wrapped = open_keyring(place, master_key_file), place.read()
    with closing(EmbeddedDatabase(home, keyring.database)) as database, database.reading() as db:
        _shut_others_out(db, home)
        if not is_current(db):
            upgrade(db)
        yield Leaving(Transaction(db, keyring.cipher(), database), wrapped)


def _shut_others_out(db: Connection, home: Path) -> None:
    """An idle gateway counts too: afterwards it would give out the same placeholders again."""
    db.exec_driver_sql("SELECT count(*) FROM sqlite_master").all()
    db.exec_driver_sql("ROLLBACK")
    db.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
    db.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
    try:
        db.exec_driver_sql("BEGIN IMMEDIATE")
    except OperationalError as error:
        if "locked" not in str(error.orig):
            raise
        raise StoreError(
            f"Another process has the store in {home} open. Stop it, and try again."
        ) from None
