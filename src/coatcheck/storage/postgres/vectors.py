"""Vector search by pgvector: exact, or by HNSW for a wide search of many chunks.

All owners share one graph for each size of vector. A walk through it knows no filter, so its
result counts only if enough of it is allowed. Otherwise the search is exact.

Messages are always searched exactly. They share their vectors, so there are few, and those of one
bank's template lie so close together that a graph falls into islands.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Float,
    LargeBinary,
    Select,
    cast,
    exists,
    func,
    insert,
    literal_column,
    select,
)

from coatcheck.storage.postgres.keywords import FullTextIndex
from coatcheck.storage.postgres.rotation import Rotation, Vectors
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.corpora import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.queries.sources import Scoping, SourceRows
from coatcheck.storage.schema import HalfVector, chunks, messages
from coatcheck.storage.search import VectorSearch
from coatcheck.storage.store import Transaction

LARGE = 20_000
"""With fewer allowed rows than this, an exact search is about as quick as the graph."""

# With pgvector's defaults, a walk misses whole groups of near duplicates.
_GRAPH = "m = 32, ef_construction = 100"
# pgvector's limits for HNSW.
_BREADTH = 1000
_MOST_DIMENSIONS = 4000


class PgVectorSearch(VectorSearch):
    def add(self, corpus: Corpus, by_wording: Mapping[bytes, bytes]) -> None:
        packed = np.frombuffer(b"".join(by_wording.values()), np.int8).reshape(len(by_wording), -1)
        block = _unit(packed)
        rotated = _rotation(self._tx, self._owner_id, block.shape[1]).apply(block)
        if _has_graph(corpus, block.shape[1]):
            self._ensure_graph(corpus, block.shape[1])
        rows = [
            {"owner_id": self._owner_id, "model": self._model, "wording": w, "vector": _text(v)}
            for w, v in zip(by_wording, rotated, strict=True)
        ]
        self._tx.db.execute(insert(corpus.vectors), rows)

    def among(self, wanted: Selection | Scoping) -> "_Candidates":
        tx, owner_id = self._tx, self._owner_id
        if isinstance(wanted, Scoping):
            in_scope = chunks.c.source_id.in_(SourceRows(tx, owner_id).selecting(wanted))
            return _Candidates(tx, owner_id, self._model, CHUNKS, [in_scope])
        allowed = wanted.conditions()
        if wanted.mentions:
            mentioning = FullTextIndex(tx, owner_id).selecting_mentions(wanted.mentions)
            allowed.append(messages.c.id.in_(mentioning))
        return _Candidates(tx, owner_id, self._model, MESSAGES, allowed)

    def _ensure_graph(self, corpus: Corpus, dimensions: int) -> None:
        """Not in a migration, because the model decides the size."""
        table, name = corpus.vectors.name, f"{corpus.vectors.name}_hnsw_{dimensions}"
        if not self._tx.db.scalar(select(func.to_regclass(name))):
            self._tx.db.exec_driver_sql(
                f"CREATE INDEX {name} ON {table} "
                f"USING hnsw ((vector::halfvec({dimensions})) halfvec_cosine_ops) "
                f"WITH ({_GRAPH}) WHERE vector_dims(vector) = {dimensions}"
            )


class _Candidates:
    def __init__(
        self,
        tx: Transaction,
        owner_id: int,
        model: str,
        corpus: Corpus,
        allowed: Sequence[ColumnElement[bool]],
    ) -> None:
        self._tx, self._owner_id, self._corpus = tx, owner_id, corpus
        self._items, self._vectors = items, vectors = corpus.items, corpus.vectors
        self._allowed = [items.c.owner_id == owner_id, *allowed]
        self._mine = (vectors.c.owner_id == owner_id) & (vectors.c.model == model)
        self._paired = self._mine & (vectors.c.wording == items.c.wording)
        counting = select(func.count(), func.count(vectors.c.id)).where(*self._allowed)
        counted = tx.db.execute(counting.select_from(items.outerjoin(vectors, self._paired)))
        total, self._embedded = counted.one()
        self.without_vector = total - self._embedded

    def nearest(self, query: Vectors, limit: int, floor: float) -> list[int]:
        if not self._embedded:
            return []
        dimensions = query.shape[1]
        rotated = _rotation(self._tx, self._owner_id, dimensions).apply(query)[0]
        target = cast(_text(rotated), HalfVector(dimensions))
        near = self._walk(target, dimensions, limit) or self._compare_all(target, limit)
        close = [wording for wording, distance in near[:limit] if 1 - distance >= floor]
        return self._rows_of(close, limit)

    def vectors_of(self, row_ids: Iterable[int]) -> dict[int, Vectors]:
        query = select(self._items.c.id, func.halfvec_send(self._vectors.c.vector))
        query = query.where(self._paired, *self._allowed)
        sent = {
            row_id: np.frombuffer(vector, ">f2", offset=4)
            for batch in batched(row_ids)
            for row_id, vector in self._tx.db.execute(query.where(self._items.c.id.in_(batch)))
        }
        if not sent:
            return {}
        block = _unit(np.stack(list(sent.values())))
        restored = _rotation(self._tx, self._owner_id, block.shape[1]).undo(block)
        return dict(zip(sent, restored, strict=True))

    def _compare_all(self, target: ColumnElement[Any], limit: int) -> Sequence[Any]:
        vectors = self._vectors
        distance = _distance(vectors.c.vector, target)
        query = select(vectors.c.wording, distance).where(self._mine, self._is_used(vectors))
        return self._tx.db.execute(query.order_by(distance, vectors.c.id).limit(limit)).all()

    def _walk(self, target: ColumnElement[Any], dimensions: int, limit: int) -> Sequence[Any]:
        """Nothing if the query's neighbourhood is mostly filtered out: it would miss some."""
        is_worth_it = self._embedded >= LARGE and 4 * limit <= _BREADTH
        if not (is_worth_it and _has_graph(self._corpus, dimensions)):
            return []
        vectors = self._vectors
        # Both expressions must be those of the index, to the letter.
        distance = _distance(cast(vectors.c.vector, HalfVector(dimensions)), target)
        walked = (
            select(vectors.c.wording, distance, self._mine.label("is_mine"))
            .where(func.vector_dims(vectors.c.vector) == literal_column(str(dimensions)))
            .order_by(distance)
            .limit(_BREADTH)
            .subquery()
        )
        query = select(walked.c.wording, walked.c.distance).order_by(walked.c.distance)
        self._tx.db.execute(select(func.set_config("hnsw.ef_search", str(_BREADTH), True)))
        found = self._tx.db.execute(query.where(walked.c.is_mine, self._is_used(walked))).all()
        return found if len(found) * 4 >= _BREADTH else []

    def _is_used(self, vectors: Any) -> ColumnElement[bool]:
        return exists().where(self._items.c.wording == vectors.c.wording, *self._allowed)

    def _rows_of(self, wordings: list[bytes], limit: int) -> list[int]:
        items = self._items
        ranked = (
            func.unnest(cast(wordings, ARRAY(LargeBinary)))
            .table_valued("wording", with_ordinality="rank")
            .render_derived()
        )
        query: Select[int] = (
            select(items.c.id)
            .join(ranked, ranked.c.wording == items.c.wording)
            .where(*self._allowed)
            .order_by(ranked.c.rank)
        )
        if self._corpus is MESSAGES:  # Thousands of them may share a vector.
            query = query.order_by(items.c.received_at.desc().nulls_last()).limit(limit)
        return list(self._tx.db.scalars(query.order_by(items.c.id)))


def _has_graph(corpus: Corpus, dimensions: int) -> bool:
    return corpus is CHUNKS and dimensions <= _MOST_DIMENSIONS


def _rotation(tx: Transaction, owner_id: int, dimensions: int) -> Rotation:
    return Rotation(tx.cipher.lookup("rotation", owner_id, dimensions), dimensions)


def _distance(vector: ColumnElement[Any], target: ColumnElement[Any]) -> ColumnElement[float]:
    return vector.op("<=>", return_type=Float)(target).label("distance")


def _unit(rows: Any) -> Vectors:
    block = rows.astype(np.float32)
    return np.asarray(block / np.linalg.norm(block, axis=1, keepdims=True), dtype=np.float32)


def _text(vector: Vectors) -> str:
    return f"[{','.join(f'{number:.5g}' for number in vector.tolist())}]"
