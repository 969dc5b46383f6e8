"""Searching one owner's messages and chunks, which each database does in its own way."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from coatcheck.retrieval.queries.filters import Corpus, Selection
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.storage.store import Transaction

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]


class KeywordIndex(ABC):
    """Ranked by BM25. Terms arrive already split and stemmed."""

    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id

    @abstractmethod
    def add(self, corpus: Corpus, terms_by_row: Mapping[int, Sequence[str]]) -> None: ...

    @abstractmethod
    def remove(self, corpus: Corpus, row_ids: Iterable[int]) -> None: ...

    @abstractmethod
    def search(self, terms: Sequence[str], selection: Selection, limit: int) -> list[int]:
        """The row ids of messages that hold any of the terms: best first, then newest."""

    @abstractmethod
    def score_chunks(self, terms: Sequence[str], scoping: Scoping, limit: int) -> dict[int, float]:
        """The best chunks that hold any of the terms, one of each set of duplicates."""


class Candidates(Protocol):
    """The messages or chunks that a filter allows."""

    @property
    def without_vector(self) -> int: ...

    def nearest(self, query: "Vectors", limit: int, floor: float) -> list[int]:
        """The rows of the `limit` nearest vectors with a cosine of at least `floor`.

        Among equals, newest first. Messages may be cut off after `limit` rows.
        """

    def vectors_of(self, row_ids: Iterable[int]) -> "dict[int, Vectors]": ...


class VectorSearch(ABC):
    """One model's vectors, in a database that compares them itself."""

    def __init__(self, tx: Transaction, owner_id: int, model: str) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._model = model

    @abstractmethod
    def add(self, corpus: Corpus, by_wording: Mapping[bytes, bytes]) -> None:
        """Each vector has a signed byte for each dimension."""

    @abstractmethod
    def among(self, wanted: Selection | Scoping) -> Candidates: ...
