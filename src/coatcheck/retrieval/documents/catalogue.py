"""Searching the knowledge base, and listing, deleting and exporting what it holds."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from coatcheck.errors import InvalidInput, NotFound, check_identifier
from coatcheck.formats.documents.content_folder import Disagreement, disagreements, folder_files
from coatcheck.formats.documents.model import DEFAULT_PRIORITY, Link, Source, check_label
from coatcheck.formats.documents.paths import read_content_folder
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.documents.library import (
    Library,
    StoredChunk,
    StoredPassage,
    as_csl,
    citations_of,
)
from coatcheck.retrieval.embedders import EmbeddingFailed
from coatcheck.retrieval.embedding import embed_missing_chunks
from coatcheck.retrieval.finder import Finder
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.retrieval.search import ChunkHit, Found
from coatcheck.storage.private_files import OWNER_ONLY, make_private_folder
from coatcheck.storage.store import Store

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
    def loose(cls, passage: StoredChunk, name: str, score: float, url: str | None = None) -> Self:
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

    def _in(self, source: Source, passage: StoredChunk) -> Self:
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
    finder: Finder,
    caller: Caller,
    query: str,
    scoping: Scoping,
    limit: int,
    *,
    may_write: bool = True,
) -> Found[ChunkHit]:
    """Costs next to nothing if the owner has no document in scope."""
    check_scoping(scoping)
    owner_id, routed = caller.owner.id, _routed(finder, query, scoping)
    with finder.store.reading() as tx:
        if not SourceRows(tx, owner_id).has_any(routed):
            return Found([], False, [_NONE_IN_SCOPE] if scoping.is_narrowed else [])
        found = finder.search.search_chunks(tx, owner_id, query, routed, limit)
    if found.without_vector and may_write and _embed_outdated(finder, owner_id, routed):
        with finder.store.reading() as tx:
            return finder.search.search_chunks(tx, owner_id, query, routed, limit)
    return found


def _routed(finder: Finder, query: str, scoping: Scoping) -> Scoping:
    if scoping.doc_type or not finder.routing:
        return scoping
    route = finder.routing.for_question(query)
    return replace(scoping, doc_type=route.doc_type, audience=scoping.audience or route.audience)


def _embed_outdated(finder: Finder, owner_id: int, scoping: Scoping) -> int:
    with suppress(EmbeddingFailed):
        if embedder := finder.embedder:
            return embed_missing_chunks(
                finder.store, owner_id, embedder, scoping, most_outdated=_MOST_EMBEDDED_IN_A_SEARCH
            )
    return 0


# Listing, deleting, exporting and looking up what the knowledge base holds. All of it is local.
_LONGEST_KEY = 1000


@dataclass(frozen=True, slots=True)
class Project:
    name: str
    sources: int


def list_sources(store: Store, caller: Caller, scoping: Scoping) -> list[Source]:
    check_scoping(scoping)
    with store.reading() as tx:
        return list(Library(tx, caller.owner.id).sources(scoping).values())


def list_projects(store: Store, caller: Caller) -> list[Project]:
    """A project exists for as long as it has an active source."""
    sizes = Counter(source.project for source in list_sources(store, caller, Scoping()))
    return [Project(name, size) for name, size in sorted(sizes.items())]


def delete_source(store: Store, caller: Caller, source_id: str) -> None:
    check_identifier("A source's id", source_id)
    with store.writing() as tx:
        if not Library(tx, caller.owner.id).remove(source_id):
            raise NotFound("There is no source with that id.")


def chunks_about(store: Store, caller: Caller, row: str, scoping: Scoping) -> list[ChunkMatch]:
    check_label("row", row, _LONGEST_KEY)
    check_scoping(scoping)
    with store.reading() as tx:
        return list(map(ChunkMatch.of, Library(tx, caller.owner.id).chunks_about(row, scoping)))


def rows_of(store: Store, caller: Caller, chunk: str, scoping: Scoping) -> list[str]:
    check_label("chunk", chunk, _LONGEST_KEY)
    check_scoping(scoping)
    with store.reading() as tx:
        found = Library(tx, caller.owner.id).chunks_called(chunk, scoping)
    if not found:
        raise NotFound("There is no chunk with that id or label.")
    if len(found) > 1:
        raise InvalidInput(
            "Several chunks have that label. Name a project, or give the chunk's id."
        )
    return found[0].passage.chunk.link.rows


def references(store: Store, caller: Caller, audit_id: str) -> list[dict[str, Any]]:
    """CSL JSON for the chunks that an answer was given."""
    check_identifier("An audit id", audit_id)
    with store.reading() as tx:
        cited = citations_of(tx, caller.owner.id, audit_id)
    if not cited:
        raise NotFound("No answer with that audit id used a document.")
    return as_csl(cited)


def export_folder(
    store: Store, caller: Caller, folder: Path, scoping: Scoping, *, is_full: bool
) -> int:
    """The files are in plain text, for their owner alone to read. Returns the count of chunks."""
    if not list_sources(store, caller, scoping):
        raise NotFound("There is no document to export.")
    written = 0
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InvalidInput(f"{folder} is not empty. Name a new folder.")
        make_private_folder(folder)
        with store.reading() as tx:
            documents = Library(tx, caller.owner.id).everything(scoping)
            for name, content in folder_files(documents, is_full=is_full):
                _write_private(folder / name, content)
                written += name.endswith(".txt")
    except OSError as error:
        raise InvalidInput(f"{folder} cannot be written: {error.strerror}.") from None
    return written


def check_folder(folder: Path) -> list[Disagreement]:
    contents = read_content_folder(folder)
    if not (contents.chunks or contents.unread or contents.manifest):
        raise InvalidInput("The folder is empty.")
    unread = [Disagreement(path, reason) for path, reason in contents.unread.items()]
    return [*unread, *disagreements(contents)]


def _write_private(path: Path, content: bytes) -> None:
    make_private_folder(path.parent)
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, OWNER_ONLY)) as file:
        file.write(content)
