"""One owner's FAISS index of a corpus. It lives in memory and follows the database."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from coatcheck.retrieval.ledger.reading.facts import Topic
from coatcheck.retrieval.search.embedders import Vectors
from coatcheck.retrieval.search.embedding import unpack
from coatcheck.retrieval.search.vector_space import LARGE, VectorSpace
from coatcheck.storage.queries import owners, vectors
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.chunks import ChunkRows
from coatcheck.storage.queries.corpora import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.queries.messages import MessageRows
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.queries.sources import Scoping, SourceRows
from coatcheck.storage.store import Transaction

_NO_TIME = np.iinfo(np.int64).min + 1
_NO_VECTOR = -1
_TOPIC_CODES = {topic.value: code for code, topic in enumerate(Topic)}
# The group is a message's topic, or a chunk's source.
_ITEM = np.dtype([("row_id", "i8"), ("time", "i8"), ("group", "i8"), ("vector", "i4")])

Filter = TypeVar("Filter")
_Outline = tuple[int, bytes, int, int]
"""An item's row, wording, time and group."""


@dataclass(frozen=True, slots=True)
class Selected:
    """The items that a filter allows, and that have a vector."""

    space: VectorSpace | None
    items: NDArray[Any]
    vector_count: int
    without_vector: int

    def nearest(self, query: Vectors, limit: int, floor: float) -> list[int]:
        """The rows of the `limit` nearest vectors. Among equals, newest first."""
        if self.space is None or not len(self.items):
            return []
        is_allowed = np.zeros(self.vector_count, dtype=bool)
        is_allowed[self.items["vector"]] = True
        best = self.space.nearest(query, is_allowed, limit, floor)
        rank_of = np.full(self.vector_count, limit, dtype=np.int64)
        rank_of[best] = np.arange(len(best))
        ranks = rank_of[self.items["vector"]]
        found, ranks = self.items[ranks < limit], ranks[ranks < limit]
        order = np.lexsort((found["row_id"], -found["time"], ranks))
        return list(found["row_id"][order].tolist())

    def vectors_of(self, row_ids: Iterable[int]) -> dict[int, Vectors]:
        found = self.items[np.isin(self.items["row_id"], list(row_ids))]
        if self.space is None or not len(found):
            return {}
        stored = self.space.vectors_at(found["vector"].astype(np.int64))
        return dict(zip(found["row_id"].tolist(), stored, strict=True))


class VectorIndex(ABC, Generic[Filter]):
    _corpus: ClassVar[Corpus]
    _large: ClassVar[int | None]

    def __init__(self, owner_id: int, model: str) -> None:
        self._owner_id = owner_id
        self._model = model
        self._lock = threading.Lock()  # FAISS crashes if it is searched while it grows.
        self._space: VectorSpace | None = None
        self._start_over(revision=0)

    @contextmanager
    def selecting(self, tx: Transaction, wanted: Filter) -> Iterator[Selected]:
        """The filter applies before any vector is compared."""
        with self._lock:
            self._catch_up(tx)
            selected = self._items[self._selected(tx, wanted)]
            embedded = selected[selected["vector"] != _NO_VECTOR]
            missing = len(selected) - len(embedded)
            yield Selected(self._space, embedded, len(self._positions), missing)

    @abstractmethod
    def _selected(self, tx: Transaction, wanted: Filter) -> NDArray[np.bool_]: ...

    @abstractmethod
    def _outlines_after(self, tx: Transaction, row_id: int) -> Iterator[_Outline]: ...

    def _start_over(self, revision: int) -> None:
        if self._space:
            self._space.close()
        self._revision = revision
        self._space = None
        self._positions: dict[bytes, int] = {}
        self._last_vector = 0
        self._items = np.empty(0, dtype=_ITEM)
        self._waiting: dict[bytes, list[int]] = {}

    def _catch_up(self, tx: Transaction) -> None:
        revision = owners.revision(tx, self._owner_id)
        if revision > self._revision:
            self._start_over(revision)
        if revision < self._revision:
            return  # This transaction began before the index was rebuilt, and knows less.
        new = vectors.added_after(tx, self._owner_id, self._model, self._last_vector, self._corpus)
        for rows in batched(new):
            self._add_vectors(rows)
        self._add_items(tx)

    def _add_vectors(self, rows: Sequence[vectors.VectorRow]) -> None:
        block = unpack([row.vector for row in rows])
        if self._space is None:
            self._space = VectorSpace(block.shape[1], large=self._large)
        self._space.add(block)
        for row in rows:
            position = self._positions[row.wording] = len(self._positions)
            if waiting := self._waiting.pop(row.wording, None):
                self._items["vector"][waiting] = position
        self._last_vector = rows[-1].row_id

    def _add_items(self, tx: Transaction) -> None:
        last = int(self._items["row_id"][-1]) if len(self._items) else 0
        new: list[tuple[int, int, int, int]] = []
        for row_id, wording, time, group in self._outlines_after(tx, last):
            position = self._positions.get(wording, _NO_VECTOR)
            if position == _NO_VECTOR:
                self._waiting.setdefault(wording, []).append(len(self._items) + len(new))
            new.append((row_id, time, group, position))
        if new:
            self._items = np.concatenate([self._items, np.array(new, dtype=_ITEM)])


class MessageIndex(VectorIndex[Selection]):
    """Always exact: messages share their vectors, so there are few."""

    _corpus = MESSAGES
    _large = None

    def _selected(self, tx: Transaction, wanted: Selection) -> NDArray[np.bool_]:
        times = self._items["time"]
        selected = np.ones(len(times), dtype=bool)
        if wanted.start is not None:
            selected &= times >= wanted.start
        if wanted.end is not None:
            selected &= (times < wanted.end) & (times != _NO_TIME)
        if wanted.with_undated:
            selected |= times == _NO_TIME
        if wanted.topics is not None:
            selected &= np.isin(self._items["group"], [_TOPIC_CODES[t] for t in wanted.topics])
        if wanted.mentions:
            mentioning = tx.keywords(self._owner_id).mentioning(wanted.mentions)
            selected &= np.isin(self._items["row_id"], mentioning)
        return selected

    def _outlines_after(self, tx: Transaction, row_id: int) -> Iterator[_Outline]:
        for outline in MessageRows(tx, self._owner_id).outlines_after(row_id):
            time = _NO_TIME if outline.received_at is None else outline.received_at
            yield outline.row_id, outline.wording, time, _TOPIC_CODES[outline.topic]


class ChunkIndex(VectorIndex[Scoping]):
    _corpus = CHUNKS
    _large = LARGE

    def _selected(self, tx: Transaction, wanted: Scoping) -> NDArray[np.bool_]:
        return np.isin(self._items["group"], SourceRows(tx, self._owner_id).row_ids(wanted))

    def _outlines_after(self, tx: Transaction, row_id: int) -> Iterator[_Outline]:
        for chunk_row, wording, source_row in ChunkRows(tx, self._owner_id).outlines_after(row_id):
            yield chunk_row, wording, _NO_TIME, source_row
