"""Giving vectors to the messages that have none."""

from collections.abc import Callable, Sequence

import numpy as np

from coatcheck.retrieval.message import load_messages
from coatcheck.retrieval.search.embedders import Embedder, Vectors
from coatcheck.retrieval.search.words import wording_of
from coatcheck.storage.queries import vectors
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.messages import MessageRows
from coatcheck.storage.store import Store


def embed_missing(
    store: Store,
    owner_id: int,
    embedder: Embedder,
    *,
    after_row: int = 0,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Commits as it goes, so an interrupted run loses little. Returns how many it embedded."""
    with store.reading() as tx:
        missing = MessageRows(tx, owner_id).without_vector(embedder.name, after_row)
    done = 0
    for batch in batched(missing.items(), 128):
        with store.reading() as tx:
            messages = load_messages(tx, owner_id, (row_id for _, row_id in batch))
        texts = {w: wording_of(messages[row_id].text) for w, row_id in batch if row_id in messages}
        if texts:
            packed = _pack(embedder.embed(list(texts.values())))
            with store.writing() as tx:
                vectors.add(tx, owner_id, embedder.name, dict(zip(texts, packed, strict=True)))
        done += len(batch)
        on_progress(done, len(missing))
    return done


def _pack(unit_vectors: Vectors) -> list[bytes]:
    """A byte for each dimension. Cosine needs only the direction, so the scale is not kept."""
    scaled = unit_vectors * (127 / np.abs(unit_vectors).max(axis=1, keepdims=True))
    return [row.tobytes() for row in np.rint(scaled).astype(np.int8)]


def unpack(packed: Sequence[bytes]) -> Vectors:
    rows = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1).astype(np.float32)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), dtype=np.float32)
