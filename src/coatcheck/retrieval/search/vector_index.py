"""One owner's FAISS index. It lives in memory and follows the database, which is the truth."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import faiss
import numpy as np
from numpy.typing import NDArray

from coatcheck.retrieval.ledger.reading.facts import Topic
from coatcheck.retrieval.search.embedders import Vectors
from coatcheck.retrieval.search.embedding import unpack
from coatcheck.storage.queries import keywords, owners, vectors
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.messages import MessageRows
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.store import Transaction

_NO_TIME = np.iinfo(np.int64).min + 1
_NO_VECTOR = -1
_TOPIC_CODES = {topic.value: code for code, topic in enumerate(Topic)}
_MESSAGE = np.dtype([("row_id", "i8"), ("time", "i8"), ("vector", "i4"), ("topic", "i1")])


@dataclass(frozen=True, slots=True)
class Nearest:
    row_ids: list[int]
    without_vector: int
    """Selected messages that have not been embedded yet."""


class VectorIndex:
    """Flat, so that a search is exact under any filter."""

    def __init__(self, owner_id: int, model: str) -> None:
        self._owner_id = owner_id
        self._model = model
        self._lock = threading.Lock()  # FAISS crashes if it is searched while it grows.
        self._start_over(revision=0)

    def nearest(
        self, tx: Transaction, query: Vectors, selection: Selection, limit: int, floor: float
    ) -> Nearest:
        """The selected messages with a cosine of at least `floor`. Among equals, newest first."""
        with self._lock:
            self._catch_up(tx)
            selected = self._messages[self._selected(tx, selection)]
            embedded = selected[selected["vector"] != _NO_VECTOR]
            rank_of = self._rank_vectors(query, embedded["vector"], limit, floor)
        ranks = rank_of[embedded["vector"]]
        found, ranks = embedded[ranks < limit], ranks[ranks < limit]
        order = np.lexsort((found["row_id"], -found["time"], ranks))[:limit]
        return Nearest(found["row_id"][order].tolist(), len(selected) - len(embedded))

    def _rank_vectors(
        self, query: Vectors, allowed: NDArray[np.int32], limit: int, floor: float
    ) -> NDArray[np.int64]:
        """The rank of each vector, or `limit` if it is not among the best."""
        rank_of = np.full(len(self._positions), limit, dtype=np.int64)
        if self._index is None or not len(allowed):
            return rank_of
        is_allowed = np.zeros(len(self._positions), dtype=bool)
        is_allowed[allowed] = True
        bitmap = np.packbits(is_allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
        parameters = faiss.SearchParameters()
        parameters.sel = selector
        cosines, positions = self._index.search(query, limit, params=parameters)
        best = positions[0][(positions[0] >= 0) & (cosines[0] >= floor)]
        rank_of[best] = np.arange(len(best))
        return rank_of

    def _selected(self, tx: Transaction, selection: Selection) -> NDArray[np.bool_]:
        times = self._messages["time"]
        selected = np.ones(len(times), dtype=bool)
        if selection.start is not None:
            selected &= times >= selection.start
        if selection.end is not None:
            selected &= (times < selection.end) & (times != _NO_TIME)
        if selection.with_undated:
            selected |= times == _NO_TIME
        if selection.topics is not None:
            selected &= np.isin(
                self._messages["topic"], [_TOPIC_CODES[t] for t in selection.topics]
            )
        if selection.mentions:
            mentioning = keywords.mentioning(tx, self._owner_id, selection.mentions)
            selected &= np.isin(self._messages["row_id"], mentioning)
        return selected

    def _start_over(self, revision: int) -> None:
        self._revision = revision
        self._index: faiss.IndexFlatIP | None = None
        self._positions: dict[bytes, int] = {}
        self._last_vector = 0
        self._messages = np.empty(0, dtype=_MESSAGE)
        self._waiting: dict[bytes, list[int]] = {}

    def _catch_up(self, tx: Transaction) -> None:
        revision = owners.revision(tx, self._owner_id)
        if revision > self._revision:
            self._start_over(revision)
        if revision < self._revision:
            return  # This transaction began before the index was rebuilt, and knows less.
        for rows in batched(
            vectors.added_after(tx, self._owner_id, self._model, self._last_vector)
        ):
            self._add_vectors(rows)
        self._add_messages(tx)

    def _add_vectors(self, rows: Sequence[vectors.VectorRow]) -> None:
        block = unpack([row.vector for row in rows])
        if self._index is None:
            self._index = faiss.IndexFlatIP(block.shape[1])
        self._index.add(block)
        for row in rows:
            position = self._positions[row.wording] = len(self._positions)
            if waiting := self._waiting.pop(row.wording, None):
                self._messages["vector"][waiting] = position
        self._last_vector = rows[-1].row_id

    def _add_messages(self, tx: Transaction) -> None:
        last = int(self._messages["row_id"][-1]) if len(self._messages) else 0
        new: list[tuple[int, int, int, int]] = []
        for outline in MessageRows(tx, self._owner_id).outlines_after(last):
            position = self._positions.get(outline.wording, _NO_VECTOR)
            if position == _NO_VECTOR:
                self._waiting.setdefault(outline.wording, []).append(len(self._messages) + len(new))
            time = _NO_TIME if outline.received_at is None else outline.received_at
            new.append((outline.row_id, time, position, _TOPIC_CODES[outline.topic]))
        if new:
            self._messages = np.concatenate([self._messages, np.array(new, dtype=_MESSAGE)])
