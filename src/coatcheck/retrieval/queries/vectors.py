"""Stored embeddings."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select

from coatcheck.retrieval.index.backends import vector_search
from coatcheck.retrieval.queries.filters import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.prepared import Prepared
from coatcheck.storage.store import Transaction

_ADDED = {
    corpus: Prepared(
        select(columns.id, columns.wording, columns.vector)
        .where(columns.owner_id == bindparam("owner"), columns.model == bindparam("model"))
        .where(columns.id > bindparam("after"))
        .order_by(columns.id)
        .limit(500)
    )
    for corpus, columns in ((MESSAGES, MESSAGES.vectors.c), (CHUNKS, CHUNKS.vectors.c))
}


@dataclass(frozen=True, slots=True)
class VectorRow:
    row_id: int
    wording: bytes
    vector: bytes


def add(
    tx: Transaction,
    owner_id: int,
    model: str,
    by_wording: Mapping[bytes, bytes],
    corpus: Corpus = MESSAGES,
) -> None:
    """Another process may have embedded a wording meanwhile, or removed the last that had it."""
    items, vectors = corpus.items, corpus.vectors
    in_use = select(items.c.wording).where(items.c.wording.in_(list(by_wording))).distinct()
    embedded = select(vectors.c.wording).where(
        vectors.c.model == model, vectors.c.wording.in_(list(by_wording))
    )
    wanted = set(tx.db.scalars(in_use)) - set(tx.db.scalars(embedded))
    new = {wording: vector for wording, vector in by_wording.items() if wording in wanted}
    if not new:
        return
    if search := vector_search(tx, owner_id, model):
        search.add(corpus, new)
    else:
        rows = [
            {"owner_id": owner_id, "model": model, "wording": wording, "vector": vector}
            for wording, vector in new.items()
        ]
        tx.db.execute(insert(vectors), rows)


def added_after(
    tx: Transaction, owner_id: int, model: str, row_id: int, corpus: Corpus = MESSAGES
) -> list[VectorRow]:
    """The next few hundred, for the mirror in memory where the database has no vector search."""
    rows = _ADDED[corpus].rows(tx, owner=owner_id, model=model, after=row_id)
    return [VectorRow(*row) for row in rows]
