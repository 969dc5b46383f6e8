"""A mirror's columns, sealed in one row, so that a new process need not read a million.

The rows stay the truth: a mirror starts from its snapshot and reads what was added since. An
owner's snapshots go when their revision rises, so none outlives anything that is removed.
"""

import zlib
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, delete, insert, select

from coatcheck.storage import owners
from coatcheck.storage.keyring import BrokenSeal
from coatcheck.storage.schema import snapshots
from coatcheck.storage.store import Transaction


class Snapshot(NamedTuple):
    position: int
    """How far its mirror had read."""
    columns: Mapping[str, NDArray[Any]]
    codes: Mapping[str, Mapping[Hashable, int]]
    """For a column of small numbers, the number of each value."""

    def packed(self) -> bytes:
        columns = {
            name: (column.dtype.str, zlib.compress(column.tobytes(), level=1))
            for name, column in self.columns.items()
        }
        # Copies, since another thread may be adding to them.
        return msgspec.msgpack.encode((columns, {n: dict(its) for n, its in self.codes.items()}))


class SnapshotRow:
    """A snapshot with other columns must have another `name`."""

    def __init__(self, tx: Transaction, owner_id: int, name: str) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._name = name

    def position(self) -> int:
        return self._tx.db.scalar(select(snapshots.c.position).where(self._its)) or 0

    def load(self) -> Snapshot | None:
        """A damaged one is passed over."""
        query = select(snapshots.c.position, snapshots.c.sealed).where(self._its)
        with suppress(BrokenSeal):
            for position, sealed in self._tx.db.execute(query).all():
                packed = self._tx.cipher.unseal(self._purpose(position), sealed)
                columns, codes = msgspec.msgpack.decode(packed)
                arrays = {n: np.frombuffer(zlib.decompress(z), t) for n, (t, z) in columns.items()}
                return Snapshot(position, arrays, codes)
        return None

    def save(self, position: int, packed: bytes) -> None:
        sealed = self._tx.cipher.seal(self._purpose(position), packed)
        row = {"owner_id": self._owner_id, "name": self._name, "position": position}
        self._tx.db.execute(delete(snapshots).where(self._its))
        self._tx.db.execute(insert(snapshots), row | {"sealed": sealed})

    @property
    def _its(self) -> ColumnElement[bool]:
        return (snapshots.c.owner_id == self._owner_id) & (snapshots.c.name == self._name)

    def _purpose(self, position: int) -> str:
        revision = owners.revision(self._tx, self._owner_id)
        return f"snapshot {self._owner_id} {revision} {self._name} {position}"
