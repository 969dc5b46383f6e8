"""All of an owner's documents at once: for erasure, and for an export of the owner's data."""

from collections.abc import Iterator
from typing import Any

import msgspec

from coatcheck.retrieval.documents.library import Library
from coatcheck.retrieval.documents.provenance import citations_of
from coatcheck.storage.queries import chunk_citations
from coatcheck.storage.store import Transaction


def remove_documents(tx: Transaction, owner_id: int) -> int:
    """With their chunks, vectors, keywords, links and citations. Returns how many there were."""
    return Library(tx, owner_id).remove_all()


def export_documents(tx: Transaction, owner_id: int) -> Iterator[dict[str, Any]]:
    """JSON objects: each `document`, retired ones too, then the `citations` of each answer."""
    for source, document in Library(tx, owner_id).everything():
        yield {"type": "document", **msgspec.to_builtins(source), **msgspec.to_builtins(document)}
    for answer in chunk_citations.answers(tx, owner_id):
        cited = msgspec.to_builtins(citations_of(tx, owner_id, answer))
        yield {"type": "citations", "audit_id": answer, "citations": cited}
