"""The two bodies of text that can be searched. Each has its own vectors and keyword index."""

from dataclasses import dataclass

from sqlalchemy import Table, TableClause, column, table

from coatcheck.storage import schema


@dataclass(frozen=True, slots=True)
class Corpus:
    items: Table
    vectors: Table
    terms: TableClause


def _terms(name: str) -> TableClause:
    return table(name, column("rowid"), column("terms"), column("rank"))


MESSAGES = Corpus(schema.messages, schema.vectors, _terms("message_terms"))
CHUNKS = Corpus(schema.chunks, schema.chunk_vectors, _terms("chunk_terms"))
