"""The chunks that an answer used, and their references in CSL JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from coatcheck.retrieval.documents.model import Source
from coatcheck.retrieval.documents.passages import Passage
from coatcheck.storage.queries import chunk_citations
from coatcheck.storage.store import Transaction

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
    def of(cls, passage: Passage, name: str, url: str | None, source: Source | None) -> "Citation":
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
