"""The chunks of one owner's documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, exists, insert, select, update

from coatcheck.retrieval.index.backends import keyword_index
from coatcheck.retrieval.queries.filters import CHUNKS
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.storage.prepared import batched
from coatcheck.storage.schema import chunk_keys, chunk_vectors, chunks
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True, repr=False)
class NewChunk:
    fingerprint: Sequence[str]
    """Chunks with equal fingerprints are duplicates."""
    wording: str
    terms: Sequence[str]
    keys: Sequence[str]
    """Each finds the chunk exactly."""
    priority: int
    content: bytes


@dataclass(frozen=True, slots=True)
class Placing:
    source_row: int
    fingerprint: bytes
    priority: int


class ChunkRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._mine = chunks.c.owner_id == owner_id

    def add(self, source_row: int, new: Sequence[NewChunk]) -> None:
        rows = [
            {
                "owner_id": self._owner_id,
                "source_id": source_row,
                "position": position,
                "priority": chunk.priority,
                "fingerprint": self._lookup("fingerprint", *chunk.fingerprint),
                "wording": self._lookup("wording", chunk.wording),
                "sealed": self._tx.cipher.seal(f"chunk {self._owner_id}", chunk.content),
            }
            for position, chunk in enumerate(new)
        ]
        self._tx.db.execute(insert(chunks), rows)
        by_row = dict(zip(self.of_source(source_row), new, strict=True))
        keyword_index(self._tx, self._owner_id).add(CHUNKS, {r: c.terms for r, c in by_row.items()})
        keys = [
            {"owner_id": self._owner_id, "chunk_id": row_id, "lookup": self._lookup("key", key)}
            for row_id, chunk in by_row.items()
            for key in dict.fromkeys(chunk.keys)
        ]
        self._tx.db.execute(insert(chunk_keys), keys)

    def remove_of_source(self, source_row: int) -> None:
        """With their keywords, and the vectors that no other chunk shares."""
        removing = delete(chunks).where(self._mine, chunks.c.source_id == source_row)
        removed = self._tx.db.execute(removing.returning(chunks.c.id, chunks.c.wording)).all()
        is_shared = exists().where(chunks.c.wording == chunk_vectors.c.wording)
        for batch in batched(row.wording for row in removed):
            unused = delete(chunk_vectors).where(chunk_vectors.c.wording.in_(batch), ~is_shared)
            self._tx.db.execute(unused)
        keyword_index(self._tx, self._owner_id).remove(CHUNKS, (row.id for row in removed))

    def set_priorities(self, source_row: int, priorities: Sequence[int]) -> None:
        pairs = zip(self.of_source(source_row), priorities, strict=True)
        rows = [{"row_id": row_id, "priority": priority} for row_id, priority in pairs]
        self._tx.db.execute(update(chunks).where(chunks.c.id == bindparam("row_id")), rows)

    def count_unseen(self, new: Sequence[NewChunk]) -> int:
        unseen = {self._lookup("fingerprint", *chunk.fingerprint) for chunk in new}
        for batch in batched(list(unseen)):
            stored = select(chunks.c.fingerprint).where(chunks.c.fingerprint.in_(batch))
            unseen -= set(self._tx.db.scalars(stored))
        return len(unseen)

    def of_source(self, source_row: int) -> list[int]:
        query = select(chunks.c.id).where(chunks.c.source_id == source_row)
        return list(self._tx.db.scalars(query.order_by(chunks.c.position)))

    def by_key(self, key: str, scoping: Scoping) -> list[int]:
        allowed = SourceRows(self._tx, self._owner_id).selecting(scoping)
        query = select(chunks.c.id).join(chunk_keys).where(chunks.c.source_id.in_(allowed))
        keyed = query.where(chunk_keys.c.lookup == self._lookup("key", key))
        return sorted(self._tx.db.scalars(keyed))

    def by_row_id(self, row_ids: Iterable[int]) -> dict[int, tuple[int, bytes]]:
        """The source's row and the content of each."""
        query = select(chunks.c.id, chunks.c.owner_id, chunks.c.source_id, chunks.c.sealed)
        return {
            row.id: (row.source_id, self._tx.cipher.unseal(f"chunk {self._owner_id}", row.sealed))
            for batch in batched(row_ids)
            for row in self._tx.db.execute(query.where(chunks.c.id.in_(batch)))
            if row.owner_id == self._owner_id
        }

    def placings(self, row_ids: Iterable[int]) -> dict[int, Placing]:
        query = select(chunks.c.id, chunks.c.source_id, chunks.c.fingerprint, chunks.c.priority)
        return {
            row.id: Placing(row.source_id, row.fingerprint, row.priority)
            for batch in batched(row_ids)
            for row in self._tx.db.execute(query.where(chunks.c.id.in_(batch)))
        }

    def without_vector(
        self, model: str, scoping: Scoping, *, source_row: int | None, outdated_only: bool
    ) -> dict[bytes, int]:
        """One row for each wording that the model has not embedded. Outdated: another model has."""
        embedded = exists().where(chunk_vectors.c.wording == chunks.c.wording)
        allowed = SourceRows(self._tx, self._owner_id).selecting(scoping)
        query = select(chunks.c.wording, chunks.c.id).where(
            chunks.c.source_id.in_(allowed if source_row is None else [source_row]),
            ~embedded.where(chunk_vectors.c.model == model),
            *([embedded] if outdated_only else []),
        )
        return {row.wording: row.id for row in self._tx.db.execute(query)}

    def _lookup(self, purpose: str, *values: str) -> bytes:
        return self._tx.cipher.lookup("chunk", purpose, self._owner_id, *values)[:16]
