"""One owner's documents, as one transaction sees them."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

import msgspec

from coatcheck.retrieval.documents.model import (
    DEFAULT_DOC_TYPE,
    DEFAULT_PRIORITY,
    DEFAULT_PROJECT,
    Details,
    Document,
    Source,
)
from coatcheck.retrieval.documents.passages import (
    StoredPassage,
    decode_sources,
    load_passages,
    passages_of,
)
from coatcheck.retrieval.search.words import terms_of
from coatcheck.storage.queries import chunk_citations
from coatcheck.storage.queries.chunks import ChunkRows, NewChunk
from coatcheck.storage.queries.sources import Scoping, SourceEntry, SourceRows
from coatcheck.storage.store import Transaction

EVERYTHING = Scoping(with_retired=True)

# What a file that is imported again may change about its source, without being a new version.
_CHANGEABLE = ("audience", "source_url", "last_verified_at", "priority", "metadata")

Outcome = Literal["added", "replaced", "updated", "duplicate"]


@dataclass(frozen=True, slots=True, repr=False)
class Shelved:
    row_id: int
    source: Source
    outcome: Outcome
    new_chunks: int
    retired: list[str]
    """The ids of the versions that it took the place of."""


class Library:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._sources = SourceRows(tx, owner_id)
        self._chunks = ChunkRows(tx, owner_id)

    def add(self, document: Document, details: Details, findings: bytes) -> Shelved:
        """A project has one active source of each type and name: the last that was imported."""
        source = _source_for(document, details)
        versions = decode_sources(
            self._sources.versions_of(source.project, source.doc_type, source.name)
        )
        twins = (
            row
            for row, known in versions.items()
            if known.version == source.version and self.document(row) == document
        )
        twin = next(twins, None)
        outdated = {
            row: known
            for row, known in versions.items()
            if row != twin and known.status == source.status == "active"
        }
        for row, known in outdated.items():
            self._sources.change(row, _entry(replace(known, status="retired")))
        shelved = (
            self._insert(source, document, findings)
            if twin is None
            else self._update(twin, versions[twin], replace(details, status=source.status))
        )
        retired = [known.id for known in outdated.values()]
        return replace(shelved, outcome="replaced", retired=retired) if retired else shelved

    def sources(self, scoping: Scoping) -> dict[int, Source]:
        return decode_sources(self._sources.by_row_id(self._sources.row_ids(scoping)))

    def document(self, row_id: int) -> Document:
        return msgspec.json.decode(self._sources.document(row_id), type=Document)

    def find_document(self, row_id: int) -> Document | None:
        """For a row from an earlier transaction, which may have been deleted since."""
        return self.document(row_id) if self._sources.by_row_id([row_id]) else None

    def chunks_about(self, row: str, scoping: Scoping) -> list[StoredPassage]:
        """`row` is a table and an id, such as `customers.101`."""
        return self._by_key(f"row {row}", scoping)

    def chunks_called(self, id_or_label: str, scoping: Scoping) -> list[StoredPassage]:
        return self._by_key(f"chunk {id_or_label}", scoping)

    def remove(self, source_id: str) -> bool:
        """False if there is no such source."""
        rows = self._sources.by_public_id(source_id)
        for row_id in rows:
            self._remove(row_id)
        return bool(rows)

    def remove_all(self) -> int:
        rows = self._sources.row_ids(EVERYTHING)
        for row_id in rows:
            self._remove(row_id)
        chunk_citations.remove_all(self._tx, self._owner_id)
        return len(rows)

    def everything(self, scoping: Scoping = EVERYTHING) -> Iterator[tuple[Source, Document]]:
        for row_id, source in self.sources(scoping).items():
            yield source, self.document(row_id)

    def _insert(self, source: Source, document: Document, findings: bytes) -> Shelved:
        name_terms = terms_of(document.name)
        chunks = [
            NewChunk(
                fingerprint=(
                    source.project,
                    source.doc_type,
                    source.version or "",
                    passage.wording,
                ),
                wording=passage.wording,
                terms=[*terms_of(passage.wording), *name_terms],
                keys=[
                    *(f"chunk {name}" for name in (passage.id, passage.chunk.label)),
                    *(f"row {row}" for row in passage.chunk.link.rows),
                ],
                priority=passage.chunk.priority or source.priority,
                content=msgspec.json.encode(passage),
            )
            for passage in passages_of(document, source.id)
        ]
        unseen = self._chunks.count_unseen(chunks)
        row_id = self._sources.add(_entry(source), msgspec.json.encode(document), findings)
        self._chunks.add(row_id, chunks)
        return Shelved(row_id, source, "added" if unseen else "duplicate", unseen, [])

    def _update(self, row_id: int, known: Source, details: Details) -> Shelved:
        given = {name: getattr(details, name) for name in (*_CHANGEABLE, "status")}
        source = replace(known, **{name: new for name, new in given.items() if new is not None})
        if source == known:
            return Shelved(row_id, known, "duplicate", 0, [])
        self._sources.change(row_id, _entry(source))
        chunks = self.document(row_id).chunks
        self._chunks.set_priorities(row_id, [chunk.priority or source.priority for chunk in chunks])
        return Shelved(row_id, source, "updated", 0, [])

    def _by_key(self, key: str, scoping: Scoping) -> list[StoredPassage]:
        rows = self._chunks.by_key(key, scoping)
        passages = load_passages(self._tx, self._owner_id, rows)
        return [passages[row] for row in rows]

    def _remove(self, row_id: int) -> None:
        self._chunks.remove_of_source(row_id)
        self._sources.remove(row_id)


def _source_for(document: Document, details: Details) -> Source:
    return Source(
        id=f"src_{secrets.token_hex(8)}",
        name=document.name,
        project=details.project or DEFAULT_PROJECT,
        doc_type=details.doc_type or DEFAULT_DOC_TYPE,
        audience=details.audience,
        version=details.version,
        status=details.status or "active",
        source_url=details.source_url,
        last_verified_at=details.last_verified_at,
        priority=details.priority or DEFAULT_PRIORITY,
        metadata=details.metadata or {},
        created_at=details.created_at or datetime.now(UTC).replace(microsecond=0),
        chunks=len(document.chunks),
    )


def _entry(source: Source) -> SourceEntry:
    return SourceEntry(
        source.id,
        source.name,
        source.project,
        source.doc_type,
        source.audience,
        source.status == "active",
        msgspec.json.encode(source),
    )
