"""The two bodies of text that can be searched, and which messages a search may return."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table

from coatcheck.storage import schema
from coatcheck.storage.schema import messages


@dataclass(frozen=True, slots=True)
class Selection:
    start: int | None = None
    end: int | None = None
    """The first second after the period."""
    with_undated: bool = False
    """Whether a message without a time counts as inside every period."""
    topics: frozenset[str] | None = None
    mentions: tuple[tuple[str, ...], ...] = ()
    """A message must hold all the terms of one of these."""

    def conditions(self) -> list[ColumnElement[bool]]:
        """All but `mentions`, which only the keyword index can answer."""
        time = messages.c.received_at
        bounds = [] if self.start is None else [time >= self.start]
        bounds += [] if self.end is None else [time < self.end]
        if self.with_undated:
            bounds = [bound | time.is_(None) for bound in bounds]
        if self.topics is None:
            return bounds
        return [*bounds, messages.c.topic.in_(sorted(self.topics))]


# The two bodies of text that can be searched. Each has its own vectors and keyword index.
@dataclass(frozen=True, slots=True)
class Corpus:
    items: Table
    vectors: Table
    terms: str
    """The name of the keyword index, whose columns differ between the databases."""


MESSAGES = Corpus(schema.messages, schema.vectors, "message_terms")
CHUNKS = Corpus(schema.chunks, schema.chunk_vectors, "chunk_terms")
