"""One owner's messages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, bindparam, delete, exists, func, insert, select, update

from coatcheck.storage.queries import owners
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.corpora import MESSAGES
from coatcheck.storage.schema import messages, vectors
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class NewMessage:
    public_id: str
    fingerprint: str
    wording: str
    terms: Sequence[str]
    received_at: int | None
    topic: str
    content: bytes


class MessageRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._mine = messages.c.owner_id == owner_id

    def add(self, new: Sequence[NewMessage]) -> list[int]:
        if not new:
            return []
        rows = [
            {
                "owner_id": self._owner_id,
                "lookup": self._lookup("id", message.public_id),
                "fingerprint": self._lookup("fingerprint", message.fingerprint),
                "wording": self._lookup("wording", message.wording),
                "received_at": message.received_at,
                "topic": message.topic,
                "sealed": self._tx.cipher.seal(f"message {self._owner_id}", message.content),
            }
            for message in new
        ]
        adding = insert(messages).returning(messages.c.lookup, messages.c.id)
        id_of = {row.lookup: row.id for row in self._tx.db.execute(adding, rows)}
        row_ids = [id_of[row["lookup"]] for row in rows]
        terms = {row_id: message.terms for row_id, message in zip(row_ids, new, strict=True)}
        self._tx.keywords(self._owner_id).add(MESSAGES, terms)
        return row_ids

    def remove(self, row_id: int) -> None:
        removing = delete(messages).where(self._mine, messages.c.id == row_id)
        wording = self._tx.db.execute(removing.returning(messages.c.wording)).scalar_one()
        still_used = exists().where(messages.c.wording == wording)
        self._tx.db.execute(delete(vectors).where(vectors.c.wording == wording, ~still_used))
        self._tx.keywords(self._owner_id).remove(MESSAGES, [row_id])
        owners.start_revision(self._tx, self._owner_id)

    def generated_id(self, fingerprint: str) -> str:
        """For a message that came without an id: the same at each import, and telling nothing."""
        return f"msg_{self._lookup('generated id', fingerprint)[:8].hex()}"

    def by_row_id(self, row_ids: Iterable[int]) -> dict[int, bytes]:
        return self._contents_where(messages.c.id, row_ids)

    def by_public_id(self, public_ids: Iterable[str]) -> dict[int, bytes]:
        return self._contents_where(messages.c.lookup, (self._lookup("id", i) for i in public_ids))

    def by_fingerprint(self, fingerprints: Iterable[str]) -> dict[int, bytes]:
        lookups = (self._lookup("fingerprint", fingerprint) for fingerprint in fingerprints)
        return self._contents_where(messages.c.fingerprint, lookups)

    def row_ids(self) -> list[int]:
        return list(self._tx.db.scalars(select(messages.c.id).where(self._mine).order_by("id")))

    def newest_row_id(self) -> int:
        return self._tx.db.scalar(select(func.max(messages.c.id)).where(self._mine)) or 0

    def set_topics(self, topics: Mapping[int, str]) -> None:
        this_row = update(messages).where(self._mine, messages.c.id == bindparam("row_id"))
        rows = [{"row_id": row_id, "topic": topic} for row_id, topic in topics.items()]
        self._tx.db.execute(this_row, rows)

    def without_vector(self, model: str, after: int) -> dict[bytes, int]:
        """One row id for each wording that the model has not embedded."""
        embedded = exists().where(vectors.c.wording == messages.c.wording, vectors.c.model == model)
        query = select(messages.c.wording, messages.c.id)
        rows = self._tx.db.execute(query.where(self._mine, messages.c.id > after, ~embedded))
        return {row.wording: row.id for row in rows}

    def count(self) -> int:
        return self._tx.db.execute(select(func.count()).where(self._mine)).scalar_one()

    def _contents_where(self, column: Column[Any], values: Iterable[object]) -> dict[int, bytes]:
        query = select(messages.c.id, messages.c.sealed, messages.c.owner_id)
        # The owner is checked here and not in SQL, where it would lure the planner off the index.
        return {
            row.id: self._tx.cipher.unseal(f"message {self._owner_id}", row.sealed)
            for batch in batched(values)
            for row in self._tx.db.execute(query.where(column.in_(batch)))
            if row.owner_id == self._owner_id
        }

    def _lookup(self, purpose: str, value: str) -> bytes:
        return self._tx.cipher.lookup("message", purpose, self._owner_id, value)[:16]
