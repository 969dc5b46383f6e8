"""Vector and keyword search together, over messages and over the chunks of documents.

Messages are fused by rank. Chunks are blended by score, which tells a near tie from a clear
lead, so that priority settles only the first.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from coatcheck.plurals import counted
from coatcheck.retrieval.documents.library import StoredPassage, load_passages
from coatcheck.retrieval.embedders import (
    MOST_PAIRS,
    Embedder,
    EmbeddingFailed,
    Reranker,
    Vectors,
    embed,
)
from coatcheck.retrieval.index.backends import keyword_index, vector_search
from coatcheck.retrieval.index.fts5 import MessageOutlines
from coatcheck.retrieval.index.interface import Candidates
from coatcheck.retrieval.message import Message, load_messages
from coatcheck.retrieval.queries.chunks import ChunkRows, Placing
from coatcheck.retrieval.queries.filters import Selection
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.retrieval.words import terms_of
from coatcheck.storage.store import Transaction

_KEYWORD_WEIGHT = 0.3
_FEEDBACK_CHUNKS = 3
# So that a clear leader is not outweighed by two poor chunks that resemble each other.
_FEEDBACK_SHARPNESS = 3
_PRIORITY_STEP = 0.005


@dataclass(frozen=True, slots=True)
class Ranked:
    row_id: int
    score: float
    cosine: float
    """To the query as it was asked; 0 without a vector."""


@dataclass(frozen=True, slots=True)
class Ranking:
    by_keyword: Mapping[int, float]
    place: Callable[[Sequence[int]], dict[int, Placing]]

    def by_keywords_alone(self) -> list[Ranked]:
        return self._ordered(self._keyword_shares(), {})

    def blended(
        self, selected: Candidates, query: Vectors, depth: int, floor: float
    ) -> list[Ranked]:
        vectors = selected.vectors_of([*self.by_keyword, *selected.nearest(query, depth, floor)])
        if not vectors:
            return self.by_keywords_alone()
        first = self._ordered(self._scores(vectors, query[0]), {})
        leaders = [r for r in first if r.row_id in vectors][:_FEEDBACK_CHUNKS]
        weights = [max(leader.score, 0.01) ** _FEEDBACK_SHARPNESS for leader in leaders]
        moved = query + np.average([vectors[leader.row_id] for leader in leaders], 0, weights)
        moved = np.asarray(moved / np.linalg.norm(moved), dtype=np.float32)
        further = selected.vectors_of(selected.nearest(moved, depth, floor))
        vectors |= {row: vector for row, vector in further.items() if vector @ query[0] >= floor}
        cosines = {row: float(vector @ query[0]) for row, vector in vectors.items()}
        return self._ordered(self._scores(vectors, moved[0]), cosines)

    def _keyword_shares(self) -> dict[int, float]:
        best = max(self.by_keyword.values(), default=1.0)
        return {row: score / best for row, score in self.by_keyword.items()}

    def _scores(self, vectors: Mapping[int, Vectors], query: Vectors) -> dict[int, float]:
        shares = self._keyword_shares()
        cosines = {row: float(vector @ query) for row, vector in vectors.items()}
        # A chunk that is not embedded yet is taken to be as near as its keywords suggest.
        best = max(cosines.values())
        cosines = {row: best * share for row, share in shares.items()} | cosines
        return {
            row: (1 - _KEYWORD_WEIGHT) * cosine + _KEYWORD_WEIGHT * shares.get(row, 0)
            for row, cosine in cosines.items()
        }

    def _ordered(self, scores: Mapping[int, float], cosines: Mapping[int, float]) -> list[Ranked]:
        """Duplicates appear once: with their best score, from the source of highest priority."""
        placings = self.place(list(scores))
        duplicates: dict[bytes, list[int]] = {}
        for row in sorted(placings, key=lambda row: (placings[row].priority, row)):
            duplicates.setdefault(placings[row].fingerprint, []).append(row)
        ranked = [
            Ranked(
                rows[0],
                max(map(scores.__getitem__, rows))
                - _PRIORITY_STEP * (placings[rows[0]].priority - 1),
                cosines.get(rows[0], 0),
            )
            for rows in duplicates.values()
        ]
        return sorted(ranked, key=lambda each: -each.score)


KEYWORDS_ONLY = (
    "Searched by keyword only, because the embedding model is off or missing. "
    "`coatcheck setup` fetches it."
)

_RANK_OFFSET = 60  # The usual constant of reciprocal rank fusion.
_LEAST_CANDIDATES = 50
_DEEP_CANDIDATES = 3000
_LEAST_CHUNK_CANDIDATES = 100
_MOST_TERMS = 64
# Below this, a message has no more to do with the query than any text has.
_LEAST_COSINE = 0.15
# A chunk is taken to answer a query if it is this near, or holds this share of its terms.
_CLOSE_COSINE = 0.4
_CLOSE_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Hit:
    row_id: int
    message: Message
    score: float
    """1 if every search that ran ranked it first."""


@dataclass(frozen=True, slots=True)
class ChunkHit:
    stored: StoredPassage
    score: float
    """At most 1."""
    is_close: bool
    """Whether it seems to answer the query, and is not merely the best there is."""


AnyHit = TypeVar("AnyHit", Hit, ChunkHit)


@dataclass(frozen=True, slots=True)
class Found(Generic[AnyHit]):
    hits: list[AnyHit]
    has_more: bool
    warnings: list[str]
    without_vector: int = 0


class HybridSearch:
    def __init__(self, embedder: Embedder | None, reranker: Reranker | None = None) -> None:
        self._embedder = embedder
        self._reranker = reranker

    def search(
        self,
        tx: Transaction,
        owner_id: int,
        query: str,
        selection: Selection,
        limit: int,
        most_alike: int | None = None,
    ) -> Found[Hit]:
        """With `most_alike`, only so many of one wording, which leaves room for the others."""
        depth = _DEEP_CANDIDATES if most_alike else max(limit + 1, _LEAST_CANDIDATES)
        rankings = [keyword_index(tx, owner_id).search(_terms(query), selection, depth)]
        vector, warnings = self._embed(query)
        if vector is not None:
            with self._selecting(tx, owner_id, selection) as selected:
                rankings.append(selected.nearest(vector, depth, _LEAST_COSINE)[:depth])
            warnings = _not_embedded(selected.without_vector, "message")
        if most_alike:
            outlines = MessageOutlines.seen_by(tx, owner_id)
            rankings = [outlines.few_of_each(r, most_alike)[: limit + 1] for r in rankings]
        ranked = _fuse(rankings)
        messages = load_messages(tx, owner_id, (row_id for row_id, _ in ranked[:limit]))
        hits = [Hit(row, messages[row], score) for row, score in ranked if row in messages]
        return Found(hits, len(ranked) > limit, warnings)

    def search_chunks(
        self, tx: Transaction, owner_id: int, query: str, scoping: Scoping, limit: int
    ) -> Found[ChunkHit]:
        depth, terms = max(limit + 1, _LEAST_CHUNK_CANDIDATES), _terms(query)
        by_keyword = keyword_index(tx, owner_id).score_chunks(terms, scoping, depth)
        ranking = Ranking(by_keyword, ChunkRows(tx, owner_id).placings)
        vector, warnings = self._embed(query)
        if vector is None:
            ranked, missing = ranking.by_keywords_alone(), 0
        else:
            with self._selecting(tx, owner_id, scoping) as selected:
                ranked = ranking.blended(selected, vector, depth, _LEAST_COSINE)
            missing = selected.without_vector
        best = ranked[: max(limit, MOST_PAIRS) if self._reranker else limit]
        stored = load_passages(tx, owner_id, (each.row_id for each in best))
        hits = [
            ChunkHit(stored[r.row_id], r.score, _is_close(r.cosine, terms, stored[r.row_id]))
            for r in best
        ]
        warnings += _not_embedded(missing, "chunk")
        return Found(self._reranked(query, hits)[:limit], len(ranked) > limit, warnings, missing)

    def _embed(self, query: str) -> tuple[Vectors | None, list[str]]:
        if self._embedder is None:
            return None, [KEYWORDS_ONLY]
        try:
            return embed(self._embedder, [query]), []
        except EmbeddingFailed as error:
            return None, [f"Searched by keyword only. {error}"]

    def _selecting(
        self, tx: Transaction, owner_id: int, wanted: Selection | Scoping
    ) -> AbstractContextManager[Candidates]:
        """From the database if it can compare vectors, or else from their mirror in memory."""
        model = self._embedder.name if self._embedder else ""
        if search := vector_search(tx, owner_id, model):
            return nullcontext(search.among(wanted))
        from coatcheck.retrieval.index.faiss import selecting  # Listing sources needs no FAISS.

        return selecting(tx, owner_id, model, wanted)

    def _reranked(self, query: str, hits: list[ChunkHit]) -> list[ChunkHit]:
        if not (self._reranker and hits):
            return hits
        top = hits[:MOST_PAIRS]
        scores = self._reranker.scores(query, [hit.stored.passage.wording for hit in top])
        scored = [replace(hit, score=score) for hit, score in zip(top, scores, strict=True)]
        rest = [replace(hit, score=0) for hit in hits[MOST_PAIRS:]]
        return [*sorted(scored, key=lambda hit: -hit.score), *rest]


def _terms(query: str) -> list[str]:
    return list(dict.fromkeys(terms_of(query)))[:_MOST_TERMS]


def _is_close(cosine: float, terms: Sequence[str], stored: StoredPassage) -> bool:
    held = set(terms_of(f"{stored.source.name} {stored.passage.wording}")).intersection(terms)
    return cosine >= _CLOSE_COSINE or (bool(held) and len(held) >= _CLOSE_SHARE * len(terms))


def _fuse(rankings: Sequence[Sequence[int]]) -> list[tuple[int, float]]:
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, row_id in enumerate(ranking):
            scores[row_id] += _RANK_OFFSET / (_RANK_OFFSET + rank) / len(rankings)
    return sorted(scores.items(), key=lambda scored: -scored[1])


def _not_embedded(count: int, noun: str) -> list[str]:
    warning = (
        f"Searched {counted(count, noun)} by keyword only, for want of a vector. "
        "`coatcheck reindex` embeds what is missing."
    )
    return [warning] if count else []
