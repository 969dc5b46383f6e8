"""One owner's documents."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, bindparam, delete, insert, select, update

from coatcheck.retrieval.queries import chunk_citations
from coatcheck.storage import owners
from coatcheck.storage.prepared import Prepared, batched
from coatcheck.storage.schema import sources
from coatcheck.storage.store import Transaction

_ANY = Prepared(select(sources.c.id).where(sources.c.owner_id == bindparam("owner")).limit(1))


@dataclass(frozen=True, slots=True, repr=False)
class Scoping:
    """Which of an owner's documents are meant. None allows any."""

    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None
    """A document without an audience is for every one."""
    with_retired: bool = False

    @property
    def is_narrowed(self) -> bool:
        return (self.project, self.doc_type, self.audience) != (None, None, None)


@dataclass(frozen=True, slots=True, repr=False)
class NewSource:
    public_id: str
    name: str
    project: str
    doc_type: str
    audience: str | None
    is_active: bool
    content: bytes


class SourceRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._mine = sources.c.owner_id == owner_id

    def add(self, entry: NewSource, document: bytes, findings: bytes) -> int:
        adding = insert(sources).values(
            owner_id=self._owner_id,
            sealed_document=self._seal(sources.c.sealed_document, document),
            sealed_findings=self._seal(sources.c.sealed_findings, findings),
            **self._columns(entry),
        )
        return int(self._tx.db.execute(adding.returning(sources.c.id)).scalar_one())

    def change(self, row_id: int, entry: NewSource) -> None:
        self._update(row_id, self._columns(entry))

    def set_findings(self, row_id: int, findings: bytes) -> None:
        self._update(row_id, {"sealed_findings": self._seal(sources.c.sealed_findings, findings)})

    def remove(self, row_id: int) -> None:
        """Its chunks must be gone already."""
        chunk_citations.forget_source(self._tx, row_id)
        self._tx.db.execute(delete(sources).where(self._mine, sources.c.id == row_id))
        owners.start_revision(self._tx, self._owner_id)

    def selecting(self, scoping: Scoping) -> Select[int]:
        query = select(sources.c.id).where(self._mine)
        if not scoping.with_retired:
            query = query.where(sources.c.is_active)
        if scoping.project is not None:
            query = query.where(sources.c.project == self._lookup("project", scoping.project))
        if scoping.doc_type is not None:
            query = query.where(sources.c.doc_type == self._lookup("type", scoping.doc_type))
        if scoping.audience is not None:
            is_theirs = sources.c.audience == self._lookup("audience", scoping.audience)
            query = query.where(is_theirs | sources.c.audience.is_(None))
        return query

    def row_ids(self, scoping: Scoping) -> list[int]:
        return sorted(self._tx.db.scalars(self.selecting(scoping)))

    def has_any(self, scoping: Scoping) -> bool:
        if _ANY.first(self._tx, owner=self._owner_id) is None:
            return False
        return self._tx.db.scalar(self.selecting(scoping).limit(1)) is not None

    def by_row_id(self, row_ids: Iterable[int]) -> dict[int, bytes]:
        return {
            row_id: content
            for batch in batched(row_ids)
            for row_id, content in self._read(sources.c.sealed, sources.c.id.in_(batch)).items()
        }

    def by_public_id(self, public_id: str) -> dict[int, bytes]:
        return self._read(sources.c.sealed, sources.c.lookup == self._lookup("id", public_id))

    def versions_of(self, project: str, doc_type: str, name: str) -> dict[int, bytes]:
        identity = self._lookup("identity", project, doc_type, name)
        return self._read(sources.c.sealed, sources.c.identity == identity)

    def document(self, row_id: int) -> bytes:
        return self._read(sources.c.sealed_document, sources.c.id == row_id)[row_id]

    def findings(self, row_id: int) -> bytes:
        return self._read(sources.c.sealed_findings, sources.c.id == row_id)[row_id]

    def _columns(self, entry: NewSource) -> dict[str, Any]:
        return {
            "lookup": self._lookup("id", entry.public_id),
            "identity": self._lookup("identity", entry.project, entry.doc_type, entry.name),
            "project": self._lookup("project", entry.project),
            "doc_type": self._lookup("type", entry.doc_type),
            "audience": self._lookup("audience", entry.audience) if entry.audience else None,
            "is_active": entry.is_active,
            "sealed": self._seal(sources.c.sealed, entry.content),
        }

    def _update(self, row_id: int, values: dict[str, Any]) -> None:
        self._tx.db.execute(update(sources).where(self._mine, sources.c.id == row_id), values)

    def _read(self, column: Column[Any], condition: ColumnElement[bool]) -> dict[int, bytes]:
        query = select(sources.c.id, sources.c.owner_id, column).where(condition)
        # The owner is checked here and not in SQL, where it would lure the planner off the index.
        return {
            row_id: self._tx.cipher.unseal(self._purpose(column), sealed)
            for row_id, owner_id, sealed in self._tx.db.execute(query.order_by(sources.c.id))
            if owner_id == self._owner_id
        }

    def _seal(self, column: Column[Any], content: bytes) -> bytes:
        return self._tx.cipher.seal(self._purpose(column), content)

    def _purpose(self, column: Column[Any]) -> str:
        return f"source {column.name} {self._owner_id}"

    def _lookup(self, purpose: str, *values: str) -> bytes:
        return self._tx.cipher.lookup("source", purpose, self._owner_id, *values)[:16]
