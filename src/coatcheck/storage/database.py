"""What each kind of database does in its own way. All other SQL is the same for both."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager

from sqlalchemy import Connection

from coatcheck.storage.keyring import KeyringPlace
from coatcheck.storage.migrate import is_current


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
