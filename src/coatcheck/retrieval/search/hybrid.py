"""Vector and keyword search, fused by reciprocal rank."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from coatcheck.prompts.plurals import counted
from coatcheck.retrieval.message import Message, load_messages
from coatcheck.retrieval.search.embedders import Embedder
from coatcheck.retrieval.search.vector_index import Nearest, VectorIndex
from coatcheck.retrieval.search.words import terms_of
from coatcheck.storage.queries import keywords
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.store import Transaction

KEYWORDS_ONLY = (
    "Searched by keyword only, because the embedding model is off or missing. "
    "`coatcheck setup` fetches it."
)

_RANK_OFFSET = 60  # The usual constant of reciprocal rank fusion.
_LEAST_CANDIDATES = 50
_MOST_TERMS = 64
# Below this, a message has no more to do with the query than any text has.
_LEAST_COSINE = 0.15


@dataclass(frozen=True, slots=True)
class Hit:
    row_id: int
    message: Message
    score: float
    """1 if every search that ran ranked it first."""


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    has_more: bool
    warnings: list[str]


class HybridSearch:
    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._indexes: dict[int, VectorIndex] = {}

    def search(
        self, tx: Transaction, owner_id: int, query: str, selection: Selection, limit: int
    ) -> Found:
        depth = max(limit + 1, _LEAST_CANDIDATES)
        terms = list(dict.fromkeys(terms_of(query)))[:_MOST_TERMS]
        rankings = [keywords.search(tx, owner_id, terms, selection, depth)]
        warnings = [KEYWORDS_ONLY]
        if self._embedder:
            nearest = self._nearest(tx, owner_id, self._embedder, query, selection, depth)
            rankings.append(nearest.row_ids)
            warnings = [_not_embedded(nearest.without_vector)] if nearest.without_vector else []
        ranked = _fuse(rankings)
        messages = load_messages(tx, owner_id, (row_id for row_id, _ in ranked[:limit]))
        hits = [Hit(row, messages[row], score) for row, score in ranked if row in messages]
        return Found(hits, len(ranked) > limit, warnings)

    def _nearest(
        self,
        tx: Transaction,
        owner_id: int,
        embedder: Embedder,
        query: str,
        selection: Selection,
        depth: int,
    ) -> Nearest:
        if owner_id not in self._indexes:
            self._indexes.setdefault(owner_id, VectorIndex(owner_id, embedder.name))
        index = self._indexes[owner_id]
        return index.nearest(tx, embedder.embed([query]), selection, depth, _LEAST_COSINE)


def _fuse(rankings: Sequence[Sequence[int]]) -> list[tuple[int, float]]:
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, row_id in enumerate(ranking):
            scores[row_id] += _RANK_OFFSET / (_RANK_OFFSET + rank) / len(rankings)
    return sorted(scores.items(), key=lambda scored: -scored[1])


def _not_embedded(count: int) -> str:
    return (
        f"Searched {counted(count, 'message')} by keyword only, for want of a vector. "
        "`coatcheck reindex` embeds what is missing."
    )
