"""Documents as the files of a folder."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import UTC, datetime
from itertools import count

from coatcheck.retrieval.documents.content_folder.chunk_files import write_chunk
from coatcheck.retrieval.documents.content_folder.manifest import (
    MANIFEST,
    ChunkEntry,
    Manifest,
    Placement,
    SourceEntry,
    write_manifest,
)
from coatcheck.retrieval.documents.model import Chunk, Details, Document, Source


def folder_files(
    documents: Iterable[tuple[Source, Document]], *, is_full: bool
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and bytes. The manifest, last, holds all that the simple format cannot."""
    manifest = Manifest(created_at=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", chunks={})
    taken: set[str] = set()
    for source, document in documents:
        details = Details(**{field.name: getattr(source, field.name) for field in fields(Details)})
        manifest.sources.append(SourceEntry(source.name, [], details, document.table))
        covered = 0
        for chunk, label in zip(document.chunks, _free_labels(document, taken), strict=True):
            entry = manifest.chunks[label] = _entry(source, chunk, label)
            overlap, gap = max(0, covered - chunk.start), document.text[covered : chunk.start]
            placement = Placement(label, overlap, gap, chunk.priority, chunk.metadata)
            manifest.sources[-1].chunks.append(placement)
            covered, content = chunk.end, document.text[chunk.start : chunk.end]
            yield f"{label}.txt", write_chunk(content, entry.heading, is_full=is_full).encode()
    manifest.db_to_rag_index = manifest.implied_index()
    yield MANIFEST, write_manifest(manifest)


def _free_labels(document: Document, taken: set[str]) -> list[str]:
    """Its own, unless another version or a namesake has them. Some file systems ignore case."""
    spellings = (
        [
            chunk.label.replace("/", f"_{number}/" if number > 1 else "/")
            for chunk in document.chunks
        ]
        for number in count(1)
    )
    labels = next(each for each in spellings if taken.isdisjoint(map(str.casefold, each)))
    taken.update(map(str.casefold, labels))
    return labels


def _entry(source: Source, chunk: Chunk, label: str) -> ChunkEntry:
    return ChunkEntry(
        file=f"{label}.txt",
        source=source.name,
        section=chunk.section,
        page=chunk.page,
        linked_table=chunk.link.table,
        linked_ids=chunk.link.ids,
        link_type=chunk.link.type,
        keywords=chunk.keywords,
    )
