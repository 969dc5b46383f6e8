"""One owner's imports, and the messages that each holds.

A message is held by every import that had it, and goes with the last of them. One that no import
holds was posted by an app, or is older than the record of imports, and stays.
"""

from collections.abc import Collection, Iterable

from sqlalchemy import bindparam, delete, exists, false, func, insert, select, update

from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import import_messages as holds
from coatcheck.storage.schema import imports
from coatcheck.storage.store import Transaction

_HOLD = Prepared(insert(holds))
_HOLDERS = Prepared(
    select(holds.c.message_id, holds.c.import_id).where(holds.c.message_id.in_(KEYS))
)
_RELEASE = Prepared(delete(holds).where(holds.c.message_id == bindparam("message")))
_OTHERS = holds.alias()
_SAME_MESSAGE = _OTHERS.c.message_id == holds.c.message_id


class ImportRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._mine = imports.c.owner_id == owner_id

    def public_id(self, digest: str) -> str:
        """The same each time that a file is imported, and telling nothing of it."""
        return f"imp_{self._lookup(digest)[:5].hex()}"

    def save(self, public_id: str, content: bytes, *, has_documents: bool = False) -> int:
        lookup, sealed = self._lookup(public_id), self._tx.cipher.seal(self._purpose, content)
        changing = update(imports).where(imports.c.lookup == lookup).values(sealed=sealed)
        adding = insert(imports).values(
            owner_id=self._owner_id, lookup=lookup, has_documents=has_documents, sealed=sealed
        )
        known = self._tx.db.scalar(changing.returning(imports.c.id))
        return int(known or self._tx.db.execute(adding.returning(imports.c.id)).scalar_one())

    def every(self) -> dict[int, bytes]:
        """The oldest first."""
        query = select(imports.c.id, imports.c.sealed).where(self._mine).order_by(imports.c.id)
        unseal = self._tx.cipher.unseal
        return {row: unseal(self._purpose, sealed) for row, sealed in self._tx.db.execute(query)}

    def remove(self, row_ids: Iterable[int]) -> None:
        for batch in batched(row_ids):
            self._tx.db.execute(delete(imports).where(self._mine, imports.c.id.in_(batch)))

    def remove_empty(self) -> None:
        is_empty = ~exists().where(holds.c.import_id == imports.c.id)
        of_messages = imports.c.has_documents == false()
        self._tx.db.execute(delete(imports).where(self._mine, of_messages, is_empty))

    def hold(self, row_id: int, added: Iterable[int], known: Collection[int]) -> bool:
        """Whether it holds any of them."""
        holders = _HOLDERS.among(self._tx, known)
        shared = {message for message, _ in holders} - {m for m, by in holders if by == row_id}
        new = sorted({*added, *shared})
        _HOLD.run_each(self._tx, [{"message_id": m, "import_id": row_id} for m in new])
        return bool(new or holders)

    def release(self, message_ids: Collection[int]) -> None:
        held = {message for message, _ in _HOLDERS.among(self._tx, message_ids)}
        _RELEASE.run_each(self._tx, [{"message": message} for message in held])

    def held_alone(self, row_id: int, after: int, limit: int) -> list[int]:
        is_shared = exists().where(_SAME_MESSAGE, _OTHERS.c.import_id != row_id)
        query = select(holds.c.message_id).where(
            holds.c.import_id == row_id, holds.c.message_id > after, ~is_shared
        )
        return list(self._tx.db.scalars(query.order_by(holds.c.message_id).limit(limit)))

    def count_held(self, row_id: int) -> tuple[int, int]:
        """Those that it was the first to have, and all."""
        is_first = ~exists().where(_SAME_MESSAGE, _OTHERS.c.import_id < row_id)
        counts = select(func.count().filter(is_first), func.count())
        first, held = self._tx.db.execute(counts.where(holds.c.import_id == row_id)).one()
        return first, held

    @property
    def _purpose(self) -> str:
        return f"import {self._owner_id}"

    def _lookup(self, value: str) -> bytes:
        return self._tx.cipher.lookup("import", self._owner_id, value)[:16]
