"""The wrapped keys, in the database, so that a gateway needs no folder of its own."""

from uuid import UUID

from sqlalchemy import Connection, LargeBinary, Uuid, column, delete, insert, select, table, update

_KEYRING = table("keyring", column("id", Uuid), column("wrapped", LargeBinary))


class KeyringRow:
    name = "The table `keyring`"

    def __init__(self, db: Connection) -> None:
        self._db = db

    def identity(self) -> UUID | None:
        """It tells one store from another, and outlasts a change of the master key."""
        found: UUID | None = self._db.scalar(select(_KEYRING.c.id))
        return found

    def read(self) -> bytes:
        return self._db.scalar(select(_KEYRING.c.wrapped)) or b""

    def write(self, wrapped: bytes) -> None:
        if not self._db.execute(update(_KEYRING).values(wrapped=wrapped)).rowcount:
            self._db.execute(insert(_KEYRING).values(wrapped=wrapped))

    def remove(self) -> None:
        self._db.execute(delete(_KEYRING))
