"""One owner's FAISS index of a corpus. It lives in memory and follows the database."""

import threading
import weakref
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from coatcheck.retrieval.search.embedders import Vectors
from coatcheck.retrieval.search.embedding import unpack
from coatcheck.retrieval.search.vector_space import LARGE, VectorSpace
from coatcheck.storage.embedded.postings import MessagePostings
from coatcheck.storage.ordering import Positions
from coatcheck.storage.outlines import ChunkOutlines, Flags, MessageOutlines, Outlines
from coatcheck.storage.queries import vectors
from coatcheck.storage.queries.corpora import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.queries.sources import Scoping, SourceRows
from coatcheck.storage.store import Transaction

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
