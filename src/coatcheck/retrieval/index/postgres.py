"""PostgreSQL's indexes: full-text search over keyed hashes, and pgvector over rotated vectors.

The hashes are each owner's own, so a search never touches another owner's text. A term's
positions only count it: the order of the words is not kept. PostgreSQL's own ranking does not
know how rare a term is, so BM25 is worked out here, with the constants of FTS5.

The public model can then neither be compared with them nor used to turn them back into text.
It is no encryption: enough pairs of a known text and its vector give the rotation away.

All owners share one graph for each size of vector. A walk through it knows no filter, so its
result counts only if enough of it is allowed. Otherwise the search is exact.

Messages are always searched exactly. They share their vectors, so there are few, and those of one
bank's template lie so close together that a graph falls into islands.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Float,
    Grouping,
    LargeBinary,
    Select,
    Text,
    cast,
    column,
    delete,
    exists,
    func,
    insert,
    literal,
    literal_column,
    select,
    table,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from coatcheck.retrieval.index.interface import KeywordIndex, VectorSearch
from coatcheck.retrieval.queries.filters import CHUNKS, MESSAGES, Corpus, Selection
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.storage.prepared import Prepared, batched
from coatcheck.storage.schema import HalfVector, chunks, messages
from coatcheck.storage.store import Transaction

_K1, _B = 1.2, 0.75
_LEAST_RARITY = 1e-6
_MOST_POSITIONS = 255  # A tsvector keeps no more for one term.

INDEXES = {
    corpus: table(corpus.terms, *map(column, ("id", "owner_id", "length", "terms")))
    for corpus in (MESSAGES, CHUNKS)
}
_ADDING = {corpus: Prepared(insert(index)) for corpus, index in INDEXES.items()}


class FullTextIndex(KeywordIndex):
    def add(self, corpus: Corpus, terms_by_row: Mapping[int, Sequence[str]]) -> None:
        lexemes = {term: self._lexeme(term) for term in set(chain(*terms_by_row.values()))}
        rows = [
            {
                "id": row_id,
                "owner_id": self._owner_id,
                "length": len(terms),
                "terms": " ".join(
                    f"{lexemes[term]}:{_positions(min(count, _MOST_POSITIONS))}"
                    for term, count in Counter(terms).items()
                ),
            }
            for row_id, terms in terms_by_row.items()
        ]
        _ADDING[corpus].run_each(self._tx, rows)

    def remove(self, corpus: Corpus, row_ids: Iterable[int]) -> None:
        index = INDEXES[corpus]
        for batch in batched(row_ids):
            self._tx.db.execute(delete(index).where(index.c.id.in_(batch)))

    def search(self, terms: Sequence[str], selection: Selection, limit: int) -> list[int]:
        if not terms:
            return []
        score = self._bm25(MESSAGES, [*terms, *chain(*selection.mentions)])
        query = self._holding(MESSAGES, [[term] for term in terms])
        if selection.mentions:
            query = query.where(self._holds(MESSAGES, selection.mentions))
        query = (
            query.join(messages, messages.c.id == INDEXES[MESSAGES].c.id)
            .where(*selection.conditions())
            .order_by(score.desc(), messages.c.received_at.desc().nulls_last(), messages.c.id)
        )
        return list(self._tx.db.scalars(query.limit(limit)))

    def selecting_mentions(self, mentions: Sequence[Sequence[str]]) -> Select[int]:
        return self._holding(MESSAGES, mentions)

    def score_chunks(self, terms: Sequence[str], scoping: Scoping, limit: int) -> dict[int, float]:
        if not terms:
            return {}
        score = self._bm25(CHUNKS, terms).label("score")
        allowed = SourceRows(self._tx, self._owner_id).selecting(scoping)
        scored = (
            self._holding(CHUNKS, [[term] for term in terms])
            .add_columns(score, chunks.c.fingerprint, chunks.c.priority)
            .join(chunks, chunks.c.id == INDEXES[CHUNKS].c.id)
            .where(chunks.c.source_id.in_(allowed))
            .cte()
            .prefix_with("MATERIALIZED")
        )
        order = (scored.c.score.desc(), scored.c.priority, scored.c.id)
        place = func.row_number().over(partition_by=scored.c.fingerprint, order_by=order)
        best = select(scored, place.label("place")).subquery()
        query = select(best.c.id, best.c.score).where(best.c.place == 1)
        query = query.order_by(best.c.score.desc(), best.c.priority, best.c.id).limit(limit)
        return {row.id: row.score for row in self._tx.db.execute(query)}

    def _bm25(self, corpus: Corpus, terms: Sequence[str]) -> ColumnElement[float]:
        index, times_asked = INDEXES[corpus], Counter(map(self._lexeme, terms))
        lexemes = literal(list(times_asked), ARRAY(Text))
        rarities, usual_length = self._statistics(corpus, lexemes)
        weights = [rarities[lexeme] * times for lexeme, times in times_asked.items()]
        # Marking the query's terms and keeping those is far cheaper than unnesting all of them.
        marked = func.setweight(index.c.terms, literal_column("'A'"), lexemes)
        held = func.unnest(func.ts_filter(marked, literal_column("'{a}'"))).table_valued(
            "lexeme", "positions"
        )
        weight = Grouping(cast(weights, ARRAY(Float)))[func.array_position(lexemes, held.c.lexeme)]
        count = cast(func.cardinality(held.c.positions), Float)
        damping = _K1 * (1 - _B) + _K1 * _B / usual_length * cast(index.c.length, Float)
        return select(func.sum(weight * count * (_K1 + 1) / (count + damping))).scalar_subquery()

    def _statistics(
        self, corpus: Corpus, lexemes: ColumnElement[Any]
    ) -> tuple[dict[str, float], float]:
        """How rare each lexeme is among the owner's rows, and their mean length."""
        index = INDEXES[corpus]
        sizes = select(func.count(), func.avg(index.c.length))
        total, length = self._tx.db.execute(sizes.where(index.c.owner_id == self._owner_id)).one()
        lexeme = func.unnest(lexemes).column_valued("lexeme")
        holders = select(func.count()).where(index.c.terms.bool_op("@@")(cast(lexeme, TSQUERY)))
        rarities = {
            found: max(math.log((total - count + 0.5) / (count + 0.5)), _LEAST_RARITY)
            for found, count in self._tx.db.execute(select(lexeme, holders.scalar_subquery()))
        }
        return rarities, float(length or 1)

    def _holding(self, corpus: Corpus, groups: Sequence[Sequence[str]]) -> Select[int]:
        index = INDEXES[corpus]
        # The addition keeps the planner on the index of terms.
        is_mine = index.c.owner_id + 0 == self._owner_id
        return select(index.c.id).where(self._holds(corpus, groups), is_mine)

    def _holds(self, corpus: Corpus, groups: Sequence[Sequence[str]]) -> ColumnElement[bool]:
        """All the terms of one of the groups."""
        wanted = " | ".join(" & ".join(map(self._lexeme, group)) for group in groups)
        return INDEXES[corpus].c.terms.bool_op("@@")(cast(wanted, TSQUERY))

    def _lexeme(self, term: str) -> str:
        return self._tx.cipher.lookup("term", self._owner_id, term)[:8].hex()


@cache
def _positions(count: int) -> str:
    return ",".join(map(str, range(1, count + 1)))


Vectors = NDArray[np.float32]

_ROUNDS = 3


class Rotation:
    """Each round flips signs, shuffles, and mixes by the Hartley transform. All are orthogonal."""

    def __init__(self, secret: bytes, dimensions: int) -> None:
        # Not from numpy's generators, whose streams may change between its releases.
        stream = hashlib.shake_256(secret).digest(_ROUNDS * dimensions * 8)
        draws = np.frombuffer(stream, "<u8").reshape(_ROUNDS, dimensions)
        self._signs = np.where(draws & 1, 1.0, -1.0)
        self._orders = np.argsort(draws >> 1, kind="stable")

    def apply(self, vectors: Vectors) -> Vectors:
        for signs, order in zip(self._signs, self._orders, strict=True):
            vectors = _hartley((vectors * signs)[:, order])
        return vectors

    def undo(self, vectors: Vectors) -> Vectors:
        for signs, order in zip(self._signs[::-1], self._orders[::-1], strict=True):
            vectors = _hartley(vectors)[:, np.argsort(order)] * signs
        return np.asarray(vectors, dtype=np.float32)


def _hartley(vectors: Vectors) -> Vectors:
    """Its own inverse."""
    spectrum = np.fft.fft(vectors, norm="ortho")
    return np.asarray(spectrum.real - spectrum.imag, dtype=np.float32)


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
        query, db = select(walked.c.wording, walked.c.distance), self._tx.db
        db.execute(select(func.set_config("hnsw.ef_search", str(_BREADTH), True)))
        # For so broad a walk, the planner would rather compare every vector and sort them.
        db.execute(select(func.set_config("enable_sort", "off", True)))
        found = db.execute(query.where(walked.c.is_mine, self._is_used(walked))).all()
        db.execute(select(func.set_config("enable_sort", "on", True)))
        return sorted(found, key=lambda row: row.distance) if len(found) * 4 >= _BREADTH else []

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
