"""Searching the knowledge base: route, filter, then rank."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.retrieval.documents.details import check_label
from coatcheck.retrieval.documents.model import DEFAULT_PRIORITY, Link, Source
from coatcheck.retrieval.documents.passages import Passage, StoredPassage
from coatcheck.retrieval.search.embedders import EmbeddingFailed
from coatcheck.retrieval.search.embedding import embed_missing_chunks
from coatcheck.retrieval.search.hybrid import ChunkHit, Found
from coatcheck.storage.queries.sources import Scoping, SourceRows

ANY_DOCUMENT = Scoping()

# After a change of model, each search embeds this many chunks again: a few seconds' work.
_MOST_EMBEDDED_IN_A_SEARCH = 128
_NONE_IN_SCOPE = (
    "No document has that project, type and audience. `coatcheck sources list` shows all."
)


@dataclass(frozen=True, slots=True)
class ChunkMatch:
    id: str
    source: str
    """The document's name."""
    text: str
    score: float
    label: str
    section: str | None
    page: str | None
    keywords: tuple[str, ...]
    link: Link
    priority: int
    metadata: dict[str, Any]
    source_id: str | None = None
    """None, like the next four, for a file or a web page that was not imported."""
    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None
    version: str | None = None
    source_url: str | None = None

    @classmethod
    def of(cls, stored: StoredPassage, score: float = 1) -> Self:
        return cls.loose(stored.passage, stored.source.name, score)._in(
            stored.source, stored.passage
        )

    @classmethod
    def loose(cls, passage: Passage, name: str, score: float, url: str | None = None) -> Self:
        chunk = passage.chunk
        return cls(
            *(passage.id, name, passage.text, round(max(score, 0), 4)),
            label=chunk.label,
            section=chunk.section,
            page=chunk.page,
            keywords=chunk.keywords,
            link=chunk.link,
            priority=chunk.priority or DEFAULT_PRIORITY,
            metadata=chunk.metadata,
            source_url=url,
        )

    def _in(self, source: Source, passage: Passage) -> Self:
        return replace(
            self,
            priority=passage.chunk.priority or source.priority,
            metadata=source.metadata | self.metadata,
            source_id=source.id,
            project=source.project,
            doc_type=source.doc_type,
            audience=source.audience,
            version=source.version,
            source_url=source.source_url,
        )


def check_scoping(scoping: Scoping) -> None:
    for name in ("project", "doc_type", "audience"):
        check_label(name, getattr(scoping, name))


def find_chunks(
    runtime: Runtime,
    caller: Caller,
    query: str,
    scoping: Scoping,
    limit: int,
    *,
    may_write: bool = True,
) -> Found[ChunkHit]:
    """Costs next to nothing if the owner has no document in scope."""
    check_scoping(scoping)
    owner_id, routed = caller.owner.id, _routed(runtime, query, scoping)
    with runtime.store.reading() as tx:
        if not SourceRows(tx, owner_id).has_any(routed):
            return Found([], False, [_NONE_IN_SCOPE] if scoping.is_narrowed else [])
        found = runtime.search.search_chunks(tx, owner_id, query, routed, limit)
    if found.without_vector and may_write and _embed_outdated(runtime, owner_id, routed):
        with runtime.store.reading() as tx:
            return runtime.search.search_chunks(tx, owner_id, query, routed, limit)
    return found


def _routed(runtime: Runtime, query: str, scoping: Scoping) -> Scoping:
    if scoping.doc_type or not runtime.routing:
        return scoping
    route = runtime.routing.for_question(query)
    return replace(scoping, doc_type=route.doc_type, audience=scoping.audience or route.audience)


def _embed_outdated(runtime: Runtime, owner_id: int, scoping: Scoping) -> int:
    with suppress(EmbeddingFailed):
        if embedder := runtime.embedder:
            return embed_missing_chunks(
                runtime.store, owner_id, embedder, scoping, most_outdated=_MOST_EMBEDDED_IN_A_SEARCH
            )
    return 0
