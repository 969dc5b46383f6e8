"""A category for a party whose name holds no listed word, by what the name means."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.resources import files
from typing import Final

import numpy as np
import regex
import yaml
from numpy.typing import NDArray

from coatcheck.ledger.categories.people import may_be_person
from coatcheck.masking.lexicon.ordinary import is_ordinary

# Set for all-MiniLM-L6-v2, high enough that a doubtful name gets no category.
MIN_SIMILARITY: Final = 0.55
MIN_LEAD: Final = 0.05

_NO_CATEGORY: Final = "none"
_WORD = regex.compile(r"\p{Latin}{3,}")


class SimilarityCategories:
    def __init__(self, embed: Callable[[Sequence[str]], NDArray[np.float32]]) -> None:
        """`embed` gives a unit vector for each text."""
        self._embed = embed
        listed = (files(__package__) / "examples.yaml").read_text(encoding="utf-8")
        self._examples: dict[str, list[str]] = yaml.safe_load(listed)

    def categories_of(self, parties: Sequence[str]) -> list[str | None]:
        """None for a person, a name without a meaning, or one that fits two categories."""
        meanings = [_meaning(party) for party in parties]
        distinct = sorted(set(meanings) - {""})
        if not distinct:
            return [None] * len(parties)
        chosen = dict(zip(distinct, map(self._choose, self._embed(distinct)), strict=True))
        return [chosen.get(meaning) for meaning in meanings]

    def _choose(self, vector: NDArray[np.float32]) -> str | None:
        scores = [(float((rows @ vector).max()), name) for name, rows in self._vectors.items()]
        (best, category), (second, _) = sorted(scores, reverse=True)[:2]
        is_clear = best >= MIN_SIMILARITY and best - second >= MIN_LEAD
        return category if is_clear and category != _NO_CATEGORY else None

    @cached_property
    def _vectors(self) -> dict[str, NDArray[np.float32]]:
        return {category: self._embed(examples) for category, examples in self._examples.items()}


def _meaning(party: str) -> str:
    """The dictionary words of a name: the model would only guess at the others."""
    if "@" in party or may_be_person(party):
        return ""
    return " ".join(word for word in _WORD.findall(party.lower()) if is_ordinary(word))
