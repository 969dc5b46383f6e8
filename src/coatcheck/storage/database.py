"""What each kind of database does in its own way. All other SQL is the same for both."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, inspect, text

from coatcheck.errors import StoreError
from coatcheck.storage.keyring import Cipher, KeyringPlace
from coatcheck.storage.schema import create_tables

NEWER_STORE = "The store was written by a newer Coatcheck. Upgrade this one."

_FIRST_RELEASE = "0008"
_MIGRATIONS = Path(__file__).with_name("migrations")


def is_current(db: Connection) -> bool:
    found = _version_of(db)
    if found and found < _FIRST_RELEASE:
        raise StoreError("The store is older than the first release, which can still upgrade it.")
    if found and found > newest_version():
        raise StoreError(NEWER_STORE)
    return found == newest_version()


def newest_version() -> str:
    """Read from the migrations' file names, which saves importing Alembic at each start."""
    return max(path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


def upgrade(db: Connection, cipher: Cipher | None) -> None:
    """In the caller's transaction, so an interruption changes nothing. A new store needs no key."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db, "cipher": cipher})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    if (found := _version_of(db)) is None:
        create_tables(db)
        command.stamp(config, "head")
        return
    if found == _FIRST_RELEASE:
        command.stamp(config, "base", purge=True)
    command.upgrade(config, "head")


def _version_of(db: Connection) -> str | None:
    is_made = inspect(db).has_table("alembic_version")
    return str(db.scalar(text("SELECT version_num FROM alembic_version"))) if is_made else None


class Reach(NamedTuple):
    """What a write touches, and how safe it must be."""

    subjects: frozenset[str] | None = None
    """The owners and keys whose rows it writes; None for anything. All else is `in_turn`."""
    is_durable: bool = True
    """If not, it is seen at once, and reaches the disk with the next commit that is."""

    @classmethod
    def of_all(cls, each: Sequence["Reach"]) -> "Reach":
        named = [reach.subjects for reach in each if reach.subjects is not None]
        subjects = frozenset[str]().union(*named) if len(named) == len(each) else None
        return cls(subjects, any(reach.is_durable for reach in each))


class Database(ABC):
    """Its transactions turn whatever the driver raises into a `StoreError`."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """In a snapshot, which waits for no writer."""

    @abstractmethod
    def writing(self, reach: Reach) -> AbstractContextManager[Connection]:
        """In a transaction beside which nothing writes within its reach. The caller commits."""

    def take_turn(self, db: Connection) -> None:  # noqa: B027 - a single writer always has it
        """From now until the commit, no other transaction has its turn."""

    @abstractmethod
    def keyring(self) -> AbstractContextManager[KeyringPlace]:
        """No other process reads or replaces the keys meanwhile."""

    def check(self, db: Connection) -> None:
        """Raises `StoreError` if it is no longer fit for this process to use."""
        is_current(db)

    def lineage(self, db: Connection) -> object:
        """It changes when committed rows may have been lost, so that no copy of them may stay."""
        return None

    def birthplace(self, db: Connection) -> str | None:
        """What a restored copy does not share with its original, if the database has that."""
        return None

    @abstractmethod
    def scrub(self) -> None:
        """Drop as much as can be of what deleted rows have left behind."""

    @abstractmethod
    def close(self) -> None: ...
