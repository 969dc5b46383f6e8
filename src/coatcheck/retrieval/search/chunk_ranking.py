"""Ranking chunks: a blend of cosine and BM25, then once more with the query moved to the best.

Messages are fused by rank. Chunks are blended by score, which tells a near tie from a clear
lead, so that priority settles only the first.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from coatcheck.retrieval.search.embedders import Vectors
from coatcheck.storage.queries.chunks import Placing
from coatcheck.storage.search import Candidates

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
