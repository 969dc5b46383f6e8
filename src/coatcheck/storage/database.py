"""What each kind of database does in its own way. All other SQL is the same for both."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from coatcheck.errors import StoreError
from coatcheck.storage.keyring import KeyringPlace

NEWER_STORE = "The store was written by a newer Coatcheck. Upgrade this one."

_MIGRATIONS = Path(__file__).with_name("migrations")


def is_current(db: Connection) -> bool:
    if not inspect(db).has_table("alembic_version"):
        return False
    found = db.scalar(text("SELECT version_num FROM alembic_version"))
    if found not in _versions():
        raise StoreError(NEWER_STORE)
    return bool(found == newest_version())


def newest_version() -> str:
    return max(_versions())


def _versions() -> list[str]:
    """Read from the migrations' file names, which saves importing Alembic at each start."""
    return [path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py")]


def upgrade(db: Connection) -> None:
    """Runs inside the caller's transaction, so an interrupted upgrade changes nothing."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


# What each kind of database does in its own way. All other SQL is the same for both.
class Database(ABC):
    """Its transactions turn whatever the driver raises into a `StoreError`."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """In a snapshot, which waits for no writer."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Connection]:
        """In a transaction that holds the one write lock. The caller commits."""

    @abstractmethod
    def keyring(self) -> AbstractContextManager[KeyringPlace]:
        """No other process reads or replaces the keys meanwhile."""

    def check(self, db: Connection) -> None:
        """Raises `StoreError` if it is no longer fit for this process to use."""
        is_current(db)

    def lineage(self, db: Connection) -> object:
        """It changes when committed rows may have been lost, so that no copy of them may stay."""
        return None

    @abstractmethod
    def scrub(self) -> None:
        """Drop as much as can be of what deleted rows have left behind."""

    @abstractmethod
    def close(self) -> None: ...
