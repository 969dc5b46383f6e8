"""All of an owner's documents at once: for erasure, and for an export of the owner's data."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from coatcheck.retrieval.documents.library import Library
from coatcheck.retrieval.documents.provenance import citations_of
from coatcheck.storage.queries import chunk_citations
from coatcheck.storage.store import Transaction


def remove_documents(tx: Transaction, owner_id: int) -> int:
    """With their chunks, vectors, keywords, links and citations. Returns how many there were."""
    return Library(tx, owner_id).remove_all()


def remove_documents_holding(tx: Transaction, owner_id: int, has_it: Callable[[str], bool]) -> int:
    """Those with it in their text, name or details. Citations that hold it are cleared too."""
    library = Library(tx, owner_id)
    holding = [
        source.id
        for source, document in library.everything()
        if has_it(document.text) or has_it(_as_text([source, document.chunks]))
    ]
    for source_id in holding:
        library.remove(source_id)
    chunk_citations.forget_holding(tx, owner_id, lambda content: has_it(content.decode()))
    return len(holding)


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
