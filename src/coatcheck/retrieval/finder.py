"""The models that search needs. Each is loaded on first use: listing keys needs none."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from coatcheck.settings import Settings
from coatcheck.storage.store import Store

if TYPE_CHECKING:
    from coatcheck.retrieval.documents.routing import Routing
    from coatcheck.retrieval.embedders import Embedder
    from coatcheck.retrieval.search import HybridSearch

NO_EMBEDDINGS = "none"


@dataclass
class Finder:
    store: Store
    settings: Settings

    @cached_property
    def embedder(self) -> "Embedder | None":
        from coatcheck.retrieval.embedders import load_embedder

        name = self.settings.embedding_model
        return None if name == NO_EMBEDDINGS else load_embedder(name)

    @cached_property
    def search(self) -> "HybridSearch":
        from coatcheck.retrieval.embedders import Reranker
        from coatcheck.retrieval.search import HybridSearch

        name = self.settings.rerank_model
        return HybridSearch(self.embedder, Reranker(name) if name else None)

    @cached_property
    def routing(self) -> "Routing | None":
        from coatcheck.retrieval.documents.routing import load_routing

        return load_routing(self.settings.routing) if self.settings.routing else None
