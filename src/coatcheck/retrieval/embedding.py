"""Giving vectors to the messages and chunks that have none.

Both commit as they go, so an interrupted run loses little.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import numpy as np

from coatcheck.retrieval.documents.library import load_passages
from coatcheck.retrieval.embedders import Embedder, Vectors, embed
from coatcheck.retrieval.message import load_messages
from coatcheck.retrieval.queries import vectors
from coatcheck.retrieval.queries.chunks import ChunkRows
from coatcheck.retrieval.queries.filters import CHUNKS
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.retrieval.words import text_to_embed
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store

OnProgress = Callable[[int, int], None]

_BATCH = 128
_AHEAD = 1000


class MessageEmbedding:
    """Follows an import on a thread of its own: the model does not hold Python's lock.

    Only the caller's thread uses the store.
    """

    def __init__(self, store: Store, owner_id: int, embedder: Embedder, after_row: int = 0) -> None:
        self._store = store
        self._owner_id = owner_id
        self._embedder = embedder
        self._seen_row = after_row
        self._threads = ThreadPoolExecutor(1)
        self._running: deque[Future[dict[bytes, bytes]]] = deque()
        self._unsaved: set[bytes] = set()

    def keep_up(self) -> None:
        """Store what is ready and hand out more, without waiting. A failure waits for `finish`."""
        ready: dict[bytes, bytes] = {}
        while self._running and self._running[0].done() and not self._running[0].exception():
            ready |= self._running.popleft().result()
        self._save(ready)
        self._hand_out()

    def finish(self, on_progress: OnProgress, cores: int) -> None:
        """Nothing else is left to do, so it may take the cores that the import had."""
        if cores > 1:
            self._threads.shutdown(wait=False)
            self._threads = ThreadPoolExecutor(cores)
        with self._store.reading() as tx:
            rows = MessageRows(tx, self._owner_id)
            unseen = rows.count_wordings_without_vector(self._embedder.name, self._seen_row)
        done, total = 0, len(self._unsaved) + unseen
        self._hand_out()
        while self._running:
            ready = self._running.popleft().result()
            self._save(ready)
            self._hand_out()
            done += len(ready)
            on_progress(min(done, total), total)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _hand_out(self) -> None:
        has_more = True
        while has_more and len(self._unsaved) < _AHEAD:
            with self._store.reading() as tx:
                rows = MessageRows(tx, self._owner_id)
                found = rows.without_vector(self._embedder.name, self._seen_row, _AHEAD)
                has_more = len(found) == _AHEAD
                self._seen_row = found[-1][0] if has_more else rows.newest_row_id()
                new = {wording: row for row, wording in found if wording not in self._unsaved}
                messages = load_messages(tx, self._owner_id, new.values())
            self._unsaved.update(new)
            for batch in batched(new.items(), _BATCH):
                texts = {wording: text_to_embed(messages[row].text) for wording, row in batch}
                self._running.append(self._threads.submit(_vectors_for, self._embedder, texts))

    def _save(self, ready: Mapping[bytes, bytes]) -> None:
        if ready:
            with self._store.writing() as tx:
                vectors.add(tx, self._owner_id, self._embedder.name, ready)
            self._unsaved.difference_update(ready)


def embed_missing_chunks(
    store: Store,
    owner_id: int,
    embedder: Embedder,
    scoping: Scoping,
    *,
    source_row: int | None = None,
    most_outdated: int | None = None,
    on_progress: OnProgress = lambda done, total: None,
) -> int:
    """With `most_outdated`: at most so many, and only those that another model has embedded."""
    with store.reading() as tx:
        found = ChunkRows(tx, owner_id).without_vector(
            embedder.name, scoping, source_row=source_row, outdated_only=most_outdated is not None
        )
    missing, done = list(islice(found.items(), most_outdated)), 0
    for batch in batched(missing, _BATCH):
        with store.reading() as tx:
            stored = load_passages(tx, owner_id, (row for _, row in batch))
        if texts := {key: stored[row].passage.wording for key, row in batch if row in stored}:
            packed = _vectors_for(embedder, texts)
            with store.writing() as tx:
                vectors.add(tx, owner_id, embedder.name, packed, CHUNKS)
        done += len(batch)
        on_progress(done, len(missing))
    return done


def _vectors_for(embedder: Embedder, texts: Mapping[bytes, str]) -> dict[bytes, bytes]:
    return dict(zip(texts, _pack(embed(embedder, list(texts.values()))), strict=True))


def _pack(unit_vectors: Vectors) -> list[bytes]:
    """A byte for each dimension. Cosine needs only the direction, so the scale is not kept."""
    scaled = unit_vectors * (127 / np.abs(unit_vectors).max(axis=1, keepdims=True))
    return [row.tobytes() for row in np.rint(scaled).astype(np.int8)]


def unpack(packed: Sequence[bytes]) -> Vectors:
    rows = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1).astype(np.float32)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), dtype=np.float32)
