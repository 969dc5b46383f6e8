"""What has gone from an owner's messages: to keep it out, and to tell an app that syncs."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import func, insert, select, update

from coatcheck.retrieval.queries.messages import Keys
from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import removals
from coatcheck.storage.store import Transaction

_OF_FINGERPRINTS = Prepared(
    select(removals.c.fingerprint, removals.c.lookup).where(removals.c.fingerprint.in_(KEYS))
)


class Removal(NamedTuple):
    row_id: int
    message_id: str | None
    """None if it was many messages, or one whose id may not be kept."""


class RemovalRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._mine = removals.c.owner_id == owner_id
        self._purpose = f"removal {owner_id}"

    def add(
        self,
        message_id: str | None = None,
        fingerprint: bytes | None = None,
        lookup: bytes | None = None,
    ) -> None:
        """With a fingerprint, the message stays out. `lookup` is for one with an id of its own."""
        sealed = self._tx.cipher.seal(self._purpose, message_id.encode()) if message_id else None
        row = {"fingerprint": fingerprint, "lookup": lookup, "sealed": sealed}
        self._tx.db.execute(insert(removals).values(owner_id=self._owner_id, **row))

    def kept_out(self, keys: Iterable[Keys]) -> dict[bytes, set[bytes | None]]:
        """Under each fingerprint that is, the lookups that it had."""
        found: dict[bytes, set[bytes | None]] = {}
        for fingerprint, lookup in _OF_FINGERPRINTS.among(self._tx, {k.fingerprint for k in keys}):
            found.setdefault(fingerprint, set()).add(lookup)
        return found

    def let_in(self, keys: Iterable[Keys]) -> None:
        for batch in batched(self.kept_out(keys)):
            theirs = update(removals).where(self._mine, removals.c.fingerprint.in_(batch))
            self._tx.db.execute(theirs.values(fingerprint=None, lookup=None))

    def forget_ids(self) -> None:
        self._tx.db.execute(update(removals).where(self._mine).values(sealed=None))

    def after(self, row_id: int, limit: int) -> list[Removal]:
        query = select(removals.c.id, removals.c.sealed).where(self._mine, removals.c.id > row_id)
        return [
            Removal(row, self._tx.cipher.unseal(self._purpose, sealed).decode() if sealed else None)
            for row, sealed in self._tx.db.execute(query.order_by(removals.c.id).limit(limit))
        ]

    def newest(self) -> int:
        return self._tx.db.scalar(select(func.max(removals.c.id)).where(self._mine)) or 0
