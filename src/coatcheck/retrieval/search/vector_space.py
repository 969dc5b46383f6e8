"""Unit vectors in FAISS, searched among those that a filter allows."""

import threading

import faiss
import numpy as np
from numpy.typing import NDArray

from coatcheck.storage.ordering import Positions
from coatcheck.retrieval.search.embedders import Vectors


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
