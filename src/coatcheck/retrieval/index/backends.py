"""The indexes that go with each kind of database."""

from coatcheck.retrieval.index.fts5 import Fts5Index
from coatcheck.retrieval.index.interface import KeywordIndex, VectorSearch
from coatcheck.retrieval.index.postgres import FullTextIndex, PgVectorSearch
from coatcheck.storage.store import Transaction


def keyword_index(tx: Transaction, owner_id: int) -> KeywordIndex:
    return (FullTextIndex if _is_postgres(tx) else Fts5Index)(tx, owner_id)


def vector_search(tx: Transaction, owner_id: int, model: str) -> VectorSearch | None:
    """None if the database cannot compare vectors, so that each process mirrors them in FAISS."""
    return PgVectorSearch(tx, owner_id, model) if _is_postgres(tx) else None


def _is_postgres(tx: Transaction) -> bool:
    return tx.db.dialect.name == "postgresql"
