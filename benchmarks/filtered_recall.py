"""Recall@10 of the vector search against brute force, under filters of every selectivity.

Usage: filtered_recall.py VECTORS.npy, or filtered_recall.py COUNT for clustered random vectors.
With the URL of an empty PostgreSQL database after that, it measures pgvector in place of FAISS.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from coatcheck.retrieval.index.backends import vector_search
from coatcheck.retrieval.index.faiss import LARGE, VectorSpace
from coatcheck.retrieval.queries.chunks import ChunkRows, NewChunk
from coatcheck.retrieval.queries.filters import CHUNKS
from coatcheck.retrieval.queries.sources import NewSource, Scoping, SourceRows
from coatcheck.storage import owners
from coatcheck.storage.postgres.database import open_postgres
from coatcheck.storage.store import Store

QUERIES = 100
DEPTH = 100
SHARES = (1, 0.8, 0.55, 0.2, 0.01, 0.001)
STRANGERS = 4

Search = Callable[[np.ndarray], np.ndarray]

random = np.random.default_rng(0)


def clustered(count: int) -> np.ndarray:
    centres = random.normal(size=(count // 200, 384))
    return centres[random.integers(len(centres), size=count)] + random.normal(size=(count, 384))


class InFaiss:
    def __init__(self, vectors: np.ndarray) -> None:
        self._space = VectorSpace(vectors.shape[1], large=LARGE)
        self._space.add(vectors)
        while len(vectors) >= LARGE and not self._space.has_graph:
            self._space.nearest(vectors[:1], np.ones(len(vectors), dtype=bool), DEPTH, -1)
            time.sleep(0.3)

    def among(self, allowed: np.ndarray) -> Search:
        return lambda query: self._space.nearest(query[None], allowed, DEPTH, -1)


class InPostgres:
    """Chunks that every filter treats alike are one document, which a filter retires or not.

    Other owners, who come first, share the index. Together they hold half as many vectors again.
    """

    def __init__(self, store: Store, vectors: np.ndarray, filters: np.ndarray) -> None:
        self._store = store
        for number in range(STRANGERS):
            self._add(self._new_owner(f"stranger {number}"), vectors[number :: 2 * STRANGERS])
        self._owner = self._new_owner("me")
        self._members: dict[int, np.ndarray] = {}
        self._positions: dict[int, int] = {}
        kinds = np.unique(filters, axis=1, return_inverse=True)[1]
        groups = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
        for members in (part for g in groups for part in np.array_split(g, 1 + len(g) // 500)):
            source, rows = self._add(self._owner, vectors[members], str(members[0]))
            self._members[source] = members
            self._positions.update(zip(rows, members, strict=True))
        with store.writing() as tx:
            tx.db.exec_driver_sql("ANALYZE chunks, chunk_vectors, sources")

    def among(self, allowed: np.ndarray) -> Search:
        with self._store.writing() as tx:
            for source, members in self._members.items():
                entry = _entry(str(members[0]), is_active=bool(allowed[members[0]]))
                SourceRows(tx, self._owner).change(source, entry)
        return self._search

    def _search(self, query: np.ndarray) -> np.ndarray:
        with self._store.reading() as tx:
            candidates = vector_search(tx, self._owner, "model").among(Scoping())
            rows = candidates.nearest(query[None], DEPTH, -1)
        return np.array([self._positions[row] for row in rows])

    def _new_owner(self, name: str) -> int:
        with self._store.writing() as tx:
            return owners.add(tx, name, b"{}").id

    def _add(self, owner: int, vectors: np.ndarray, name: str = "all") -> tuple[int, list[int]]:
        texts = [f"{name} {number}" for number in range(len(vectors))]
        with self._store.writing() as tx:
            source, chunks = SourceRows(tx, owner).add(_entry(name), b"", b""), ChunkRows(tx, owner)
            chunks.add(source, [NewChunk([text], text, [], [text], 1, b"") for text in texts])
            packed = dict(zip(chunks.of_source(source), as_stored(vectors), strict=True))
            new = chunks.without_vector("model", Scoping(), source_row=source, outdated_only=False)
            by_wording = {wording: packed[row].tobytes() for wording, row in new.items()}
            vector_search(tx, owner, "model").add(CHUNKS, by_wording)
        return source, list(packed)


def _entry(name: str, is_active: bool = True) -> NewSource:
    return NewSource(name, name, "project", "type", None, is_active, b"")


def as_stored(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)


def unit(rows: np.ndarray) -> np.ndarray:
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def measure(
    index: InFaiss | InPostgres, queries: np.ndarray, vectors: np.ndarray, filters: dict
) -> None:
    cosines = queries @ vectors.T
    for (name, share), allowed in filters.items():
        best = np.argsort(-np.where(allowed, cosines, -2), axis=1)[:, :10]
        search = index.among(allowed)
        began = time.perf_counter()
        found = [search(query)[:10] for query in queries]
        milliseconds = (time.perf_counter() - began) / QUERIES * 1000
        recall = np.mean([np.isin(b, f).mean() for b, f in zip(best, found, strict=True)])
        print(f"{name:9} {share:6.1%}  recall@10 {recall:.3f}  {milliseconds:.1f} ms", flush=True)


def main(given: str, database_url: str | None = None) -> None:
    raw = clustered(int(given) + QUERIES) if given.isdecimal() else np.load(given)
    # Either store keeps a byte for each dimension, so brute force compares the same.
    queries, vectors = unit(raw[:QUERIES]), unit(as_stored(raw[QUERIES:]))
    # A filter by topic is the hard case: what it leaves out lies together.
    orders = {"random": random.random(len(vectors)), "by topic": vectors @ vectors[0]}
    filters = {
        (name, share): order <= np.quantile(order, share)
        for name, order in orders.items()
        for share in SHARES
    }
    if database_url is None:
        measure(InFaiss(vectors), queries, vectors, filters)
        return
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_postgres(database_url, Path(folder, "master.key"))) as store,
    ):
        index = InPostgres(store, vectors, np.array(list(filters.values())))
        measure(index, queries, vectors, filters)


if __name__ == "__main__":
    main(*sys.argv[1:])
