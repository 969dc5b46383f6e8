"""Giving vectors to the messages and chunks that have none."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from coatcheck.retrieval.documents.passages import load_passages
from coatcheck.retrieval.message import load_messages
from coatcheck.retrieval.search.embedders import Embedder, Vectors, embed
from coatcheck.retrieval.search.words import wording_of
from coatcheck.storage.queries import vectors
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.chunks import ChunkRows
from coatcheck.storage.queries.corpora import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.queries.messages import MessageRows
from coatcheck.storage.queries.sources import Scoping
from coatcheck.storage.store import Store, Transaction

OnProgress = Callable[[int, int], None]


def embed_missing(
    store: Store,
    owner_id: int,
    embedder: Embedder,
    *,
    after_row: int = 0,
    on_progress: OnProgress = lambda done, total: None,
) -> int:
    """Commits as it goes, so an interrupted run loses little. Returns how many it embedded."""

    def wordings(tx: Transaction, row_ids: Iterable[int]) -> dict[int, str]:
        return {row: wording_of(m.text) for row, m in load_messages(tx, owner_id, row_ids).items()}

    with store.reading() as tx:
        missing = MessageRows(tx, owner_id).without_vector(embedder.name, after_row)
    return _embed(store, owner_id, embedder, MESSAGES, missing, wordings, on_progress)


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

    def wordings(tx: Transaction, row_ids: Iterable[int]) -> dict[int, str]:
        return {row: s.passage.wording for row, s in load_passages(tx, owner_id, row_ids).items()}

    with store.reading() as tx:
        found = ChunkRows(tx, owner_id).without_vector(
            embedder.name, scoping, source_row=source_row, outdated_only=most_outdated is not None
        )
    missing = dict(islice(found.items(), most_outdated))
    return _embed(store, owner_id, embedder, CHUNKS, missing, wordings, on_progress)


def _embed(
    store: Store,
    owner_id: int,
    embedder: Embedder,
    corpus: Corpus,
    missing: Mapping[bytes, int],
    wordings: Callable[[Transaction, Iterable[int]], dict[int, str]],
    on_progress: OnProgress,
) -> int:
    done = 0
    for batch in batched(missing.items(), 128):
        with store.reading() as tx:
            by_row = wordings(tx, (row_id for _, row_id in batch))
        if texts := {wording: by_row[row_id] for wording, row_id in batch if row_id in by_row}:
            packed = dict(zip(texts, _pack(embed(embedder, list(texts.values()))), strict=True))
            with store.writing() as tx:
                vectors.add(tx, owner_id, embedder.name, packed, corpus)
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
