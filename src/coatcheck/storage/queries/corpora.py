"""The two bodies of text that can be searched. Each has its own vectors and keyword index."""

from dataclasses import dataclass

from sqlalchemy import Table

from coatcheck.storage import schema


@dataclass(frozen=True, slots=True)
class Corpus:
    items: Table
    vectors: Table
    terms: str
    """The name of the keyword index, whose columns differ between the databases."""


MESSAGES = Corpus(schema.messages, schema.vectors, "message_terms")
CHUNKS = Corpus(schema.chunks, schema.chunk_vectors, "chunk_terms")
