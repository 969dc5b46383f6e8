"""One owner's FAISS index of a corpus. It lives in memory and follows the database."""

import threading
import weakref
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

import faiss
import numpy as np
from numpy.typing import NDArray

from coatcheck.retrieval.embedders import Vectors
from coatcheck.retrieval.embedding import unpack
from coatcheck.retrieval.index.fts5 import (
    ChunkOutlines,
    Flags,
    MessageOutlines,
    MessagePostings,
    Outlines,
)
from coatcheck.retrieval.queries import vectors
from coatcheck.retrieval.queries.filters import CHUNKS, MESSAGES, Corpus, Selection
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.storage.ordering import Positions
from coatcheck.storage.store import Transaction

LARGE = 20_000
"""With fewer allowed vectors than this, an exact search is about as quick as the graph."""

# Under a narrower filter, a walk through the graph passes mostly vectors that it may not return.
_LEAST_SHARE = 0.5
# One command's searches should not pay for a graph that it will never use.
_SEARCHES_BEFORE_A_GRAPH = 5
_MOST_SHARE_OUTSIDE = 0.1
_NEIGHBOURS = 32
_BUILDING_BREADTH = 100
_LEAST_BREADTH = 400
_BUILDING_STEP = 500


class VectorSpace:
    """Exact, or by HNSW for a wide search of a large set. The caller serialises its calls.

    The graph is built in the background. Until it is ready, and for what was added since, the
    search is exact.
    """

    def __init__(self, dimensions: int, *, large: int | None) -> None:
        """With no size that counts as `large`, it is always exact."""
        self._flat = faiss.IndexFlatIP(dimensions)
        self._large = large
        self._graph: faiss.IndexHNSWFlat | None = None
        self._builder: threading.Thread | None = None
        self._wide_searches = 0
        self._is_closed = False

    @property
    def has_graph(self) -> bool:
        return self._graph is not None

    @property
    def size(self) -> int:
        return int(self._flat.ntotal)

    def add(self, block: Vectors) -> None:
        self._flat.add(block)

    def close(self) -> None:
        self._is_closed = True

    def vectors_at(self, positions: Positions) -> Vectors:
        return np.asarray(self._flat.reconstruct_batch(positions), dtype=np.float32)

    def nearest(
        self, query: Vectors, is_allowed: NDArray[np.bool_], limit: int, floor: float
    ) -> Positions:
        """The allowed vectors with a cosine of at least `floor`, nearest first."""
        graph = self._graph_for(int(is_allowed.sum()))
        walked = _walk(graph, query, is_allowed, limit) if graph else None
        if graph and walked is not None:
            is_allowed = is_allowed.copy()
            is_allowed[: graph.ntotal] = False
            is_allowed[walked] = True
        bitmap = np.packbits(is_allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
        parameters = faiss.SearchParameters()
        parameters.sel = selector
        cosines, positions = self._flat.search(query, limit, params=parameters)
        return np.asarray(positions[0][(positions[0] >= 0) & (cosines[0] >= floor)])

    def _graph_for(self, allowed: int) -> "faiss.IndexHNSWFlat | None":
        total = self._flat.ntotal
        if self._large is None or allowed < max(self._large, total * _LEAST_SHARE):
            return None
        self._wide_searches += 1
        if self._builder and self._builder.is_alive():
            return None
        inside = self._graph.ntotal if self._graph else 0
        is_due = self._wide_searches >= _SEARCHES_BEFORE_A_GRAPH
        if is_due and total - inside > total * _MOST_SHARE_OUTSIDE:
            # FAISS crashes if it is searched while it grows, so the builder takes the graph away.
            work = (self._graph, self._flat.reconstruct_n(inside, total - inside))
            self._graph = None
            self._builder = threading.Thread(target=self._build, args=work, name="hnsw")
            self._builder.start()
            return None
        return self._graph

    def _build(self, graph: "faiss.IndexHNSWFlat | None", vectors: Vectors) -> None:
        faiss.omp_set_num_threads(1)
        if graph is None:
            graph = faiss.IndexHNSWFlat(vectors.shape[1], _NEIGHBOURS, faiss.METRIC_INNER_PRODUCT)
            graph.hnsw.efConstruction = _BUILDING_BREADTH
        for start in range(0, len(vectors), _BUILDING_STEP):
            if self._is_closed or not threading.main_thread().is_alive():
                return
            graph.add(vectors[start : start + _BUILDING_STEP])
        self._graph = graph


def _walk(
    graph: "faiss.IndexHNSWFlat", query: Vectors, is_allowed: NDArray[np.bool_], limit: int
) -> Positions | None:
    """None if the query's neighbourhood is mostly filtered out: the graph would then miss some."""
    breadth = max(_LEAST_BREADTH, 4 * limit)
    parameters = faiss.SearchParametersHNSW()
    parameters.efSearch = breadth
    found = graph.search(query, breadth, params=parameters)[1][0]
    allowed = found[(found >= 0) & is_allowed[found]]
    return np.asarray(allowed) if len(allowed) * 4 >= breadth else None


_NO_VECTOR = -1


@dataclass(frozen=True, slots=True)
class Selected:
    """The items that a filter allows, and that have a vector."""

    space: VectorSpace | None
    outlines: Outlines
    items: Positions
    vectors: Positions
    """For each item, its vector's place in the space."""
    without_vector: int
    cuts_off: bool

    def nearest(self, query: Vectors, limit: int, floor: float) -> list[int]:
        """The rows of the `limit` nearest vectors. Among equals, newest first."""
        if self.space is None or not len(self.items):
            return []
        is_allowed = np.zeros(self.space.size, dtype=bool)
        is_allowed[self.vectors] = True
        best = self.space.nearest(query, is_allowed, limit, floor)
        rank_of = np.full(self.space.size, limit, dtype=np.int32)
        rank_of[best] = np.arange(len(best))
        ranks = rank_of[self.vectors]
        found = np.flatnonzero(ranks < limit)
        return self.outlines.best(self.items[found], ranks[found], limit if self.cuts_off else None)

    def vectors_of(self, row_ids: Iterable[int]) -> dict[int, Vectors]:
        mine = self.outlines.row_ids[self.items]
        found = np.isin(mine, list(row_ids))
        if self.space is None or not found.any():
            return {}
        stored = self.space.vectors_at(self.vectors[found])
        return dict(zip(mine[found].tolist(), stored, strict=True))


@contextmanager
def selecting(
    tx: Transaction, owner_id: int, model: str, wanted: Selection | Scoping
) -> Iterator[Selected]:
    """Messages or chunks. The filter applies before any vector is compared."""
    index: _Index
    if isinstance(wanted, Selection):
        outlines = MessageOutlines.seen_by(tx, owner_id)
        allowed = MessagePostings(tx, owner_id, outlines).allowed_by(wanted)
        index = tx.mirrors.of(_MessageIndex, owner_id, outlines.revision)
    else:
        outlines = ChunkOutlines.seen_by(tx, owner_id)
        allowed = outlines.in_groups(SourceRows(tx, owner_id).row_ids(wanted))
        index = tx.mirrors.of(_ChunkIndex, owner_id, outlines.revision)
    with index.lock:
        index.catch_up(tx, owner_id, model)
        yield index.select(outlines, allowed)


class _Index:
    _corpus: ClassVar[Corpus]
    _large: ClassVar[int | None]

    def __init__(self) -> None:
        self.lock = threading.Lock()  # FAISS crashes if it is searched while it grows.
        self._space: VectorSpace | None = None
        self._last_row = 0
        self._places: dict[Hashable, int] = {}
        self._codes: dict[Hashable, int] = {}
        self._place_by_code: NDArray[np.intp] = np.empty(0, np.intp)

    def catch_up(self, tx: Transaction, owner_id: int, model: str) -> None:
        while rows := vectors.added_after(tx, owner_id, model, self._last_row, self._corpus):
            self._add(rows)

    def select(self, outlines: Outlines, allowed: Flags) -> Selected:
        codes = outlines.wording_codes
        if codes is not self._codes or len(codes) != len(self._place_by_code):
            places = [self._places.get(wording, _NO_VECTOR) for wording in list(codes)]
            self._codes, self._place_by_code = codes, np.array(places, np.intp)
        items = np.flatnonzero(allowed)
        places_of_items = self._place_by_code.take(outlines.wordings[items])
        is_embedded = places_of_items != _NO_VECTOR
        if missing := len(items) - int(np.count_nonzero(is_embedded)):
            items, places_of_items = items[is_embedded], places_of_items[is_embedded]
        cuts_off = self._corpus is MESSAGES
        return Selected(self._space, outlines, items, places_of_items, missing, cuts_off)

    def _add(self, rows: Sequence[vectors.VectorRow]) -> None:
        block = unpack([row.vector for row in rows])
        if self._space is None:
            self._space = VectorSpace(block.shape[1], large=self._large)
            weakref.finalize(self, self._space.close)
        self._places |= {row.wording: place for place, row in enumerate(rows, self._space.size)}
        self._space.add(block)
        self._last_row, self._codes = rows[-1].row_id, {}


class _MessageIndex(_Index):
    """Always exact: messages share their vectors, so there are few."""

    _corpus = MESSAGES
    _large = None


class _ChunkIndex(_Index):
    _corpus = CHUNKS
    _large = LARGE
