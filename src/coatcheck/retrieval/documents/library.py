"""One owner's documents, as one transaction sees them."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import msgspec

from coatcheck.formats.documents.model import (
    DEFAULT_DOC_TYPE,
    DEFAULT_PRIORITY,
    DEFAULT_PROJECT,
    Chunk,
    Details,
    Document,
    Source,
)
from coatcheck.retrieval.queries import chunk_citations
from coatcheck.retrieval.queries.chunks import ChunkRows, NewChunk
from coatcheck.retrieval.queries.sources import NewSource, Scoping, SourceRows
from coatcheck.retrieval.words import terms_of
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True, repr=False)
class StoredChunk:
    id: str
    text: str
    chunk: Chunk
    lead: str
    """What gives its text sense: its section, and a table's header."""

    @property
    def wording(self) -> str:
        """What is embedded. Without the file's name, so that a renamed file keeps its vectors."""
        return "\n".join(filter(None, (self.lead, self.text, ", ".join(self.chunk.keywords))))


@dataclass(frozen=True, slots=True, repr=False)
class StoredPassage:
    passage: StoredChunk
    source: Source
    source_row: int


def passages_of(document: Document, source_id: str) -> list[StoredChunk]:
    header = document.text.partition("\n")[0] if document.table else None
    passages = []
    for number, chunk in enumerate(document.chunks, start=1):
        text = document.text[chunk.start : chunk.end]
        lead = [part for part in (chunk.section, header) if part and not text.startswith(part)]
        passages.append(StoredChunk(f"{source_id}:{number}", text, chunk, "\n".join(lead)))
    return passages


def decode_sources(contents: dict[int, bytes]) -> dict[int, Source]:
    return {row: msgspec.json.decode(content, type=Source) for row, content in contents.items()}


def load_passages(
    tx: Transaction, owner_id: int, row_ids: Iterable[int]
) -> dict[int, StoredPassage]:
    stored = ChunkRows(tx, owner_id).by_row_id(row_ids)
    source_rows = {source_row for source_row, _ in stored.values()}
    sources = decode_sources(SourceRows(tx, owner_id).by_row_id(source_rows))
    return {
        row_id: StoredPassage(msgspec.json.decode(content, type=StoredChunk), sources[row], row)
        for row_id, (row, content) in stored.items()
    }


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
    is_new: bool = False


class Change(NamedTuple):
    """What adding a document did, to undo it by."""

    source_id: str
    is_new: bool
    retired: list[str]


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

    def undo(self, change: Change) -> bool:
        """Whether it was still there. A later import's version stays the active one."""
        found = decode_sources(self._sources.by_public_id(change.source_id))
        for row_id, source in found.items():
            if change.is_new:
                self._remove(row_id)
            elif source.status == "active":
                self._sources.change(row_id, _entry(replace(source, status="retired")))
            for retired in change.retired if source.status == "active" else ():
                for row, old in decode_sources(self._sources.by_public_id(retired)).items():
                    self._sources.change(row, _entry(replace(old, status="active")))
        return bool(found)

    def names_of(self, source_ids: Iterable[str]) -> list[str]:
        found = (decode_sources(self._sources.by_public_id(each)) for each in source_ids)
        return [source.name for sources in found for source in sources.values()]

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
        return Shelved(row_id, source, "added" if unseen else "duplicate", unseen, [], is_new=True)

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


def _entry(source: Source) -> NewSource:
    return NewSource(
        source.id,
        source.name,
        source.project,
        source.doc_type,
        source.audience,
        source.status == "active",
        msgspec.json.encode(source),
    )


# Variables of CSL that a source's metadata may give as they are.
_PLAIN_VARIABLES = ("title", "publisher", "container-title", "language", "DOI", "ISBN")


@dataclass(frozen=True, slots=True, repr=False)
class Citation:
    chunk_id: str
    name: str
    section: str | None = None
    page: str | None = None
    url: str | None = None
    source: Source | None = None
    """As it was then. None for a file or a web page that was never imported."""

    @classmethod
    def of(
        cls, passage: StoredChunk, name: str, url: str | None, source: Source | None
    ) -> "Citation":
        return cls(passage.id, name, passage.chunk.section, passage.chunk.page, url, source)


def record_citations(
    tx: Transaction, owner_id: int, audit_id: str, cited: Sequence[tuple[int | None, Citation]]
) -> None:
    """Each comes with its source's row, so that deleting the source clears it."""
    chunk_citations.add(tx, owner_id, audit_id, [(row, msgspec.json.encode(c)) for row, c in cited])


def citations_of(tx: Transaction, owner_id: int, audit_id: str) -> list[Citation | None]:
    return [
        msgspec.json.decode(content, type=Citation) if content else None
        for content in chunk_citations.of_answer(tx, owner_id, audit_id)
    ]


def as_csl(cited: Sequence[Citation | None]) -> list[dict[str, Any]]:
    """An item for each chunk, in the order of the prompt."""
    return [
        _item(citation)
        if citation
        else {"id": f"deleted-{number}", "type": "document", "title": "A deleted source"}
        for number, citation in enumerate(cited, start=1)
    ]


def _item(citation: Citation) -> dict[str, Any]:
    item: dict[str, Any] = {
        "id": citation.chunk_id,
        "type": "webpage" if citation.url else "document",
        "title": citation.name,
        "section": citation.section,
        "page": citation.page,
        "URL": citation.url,
    }
    if source := citation.source:
        given = source.metadata
        item |= {name: given[name] for name in _PLAIN_VARIABLES if isinstance(given.get(name), str)}
        item |= {
            "version": source.version,
            "genre": source.doc_type,
            "archive": source.project,
            "author": _authors(given.get("author")),
            "issued": {"raw": str(given["issued"])} if "issued" in given else None,
            "accessed": _date(source.last_verified_at or source.created_at),
        }
    return {name: value for name, value in item.items() if value}


def _authors(given: object) -> list[dict[str, str]]:
    names = given if isinstance(given, list) else [given]
    return [{"literal": name} for name in names if isinstance(name, str)]


def _date(time: datetime) -> dict[str, list[list[int]]]:
    return {"date-parts": [[time.year, time.month, time.day]]}


def documents_holding(tx: Transaction, owner_id: int, has_it: Callable[[str], bool]) -> list[str]:
    """The ids of those with it in their text, name or details."""
    return [
        source.id
        for source, document in Library(tx, owner_id).everything()
        if has_it(document.text) or has_it(_as_text([source, document.chunks]))
    ]


def export_documents(tx: Transaction, owner_id: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each `document`, retired ones too, then the `citations` of each answer."""
    for source, document in Library(tx, owner_id).everything():
        yield "document", msgspec.to_builtins(source) | msgspec.to_builtins(document)
    for answer in chunk_citations.answers(tx, owner_id):
        yield "citations", {"audit_id": answer, "citations": citations_of(tx, owner_id, answer)}


def _as_text(details: object) -> str:
    """The values alone: the names of our fields are nobody's."""
    match msgspec.to_builtins(details):
        case dict(fields):
            return _as_text(list(fields.values()))
        case [*items]:
            return "\n".join(map(_as_text, items))
        case value:
            return value if isinstance(value, str) else ""
