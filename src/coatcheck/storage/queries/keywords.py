"""The keyword index: SQLite's FTS5, ranked by BM25.

Each term is prefixed with its owner, so a search never touches another owner's text, and
their words do not count towards how rare a term is.
"""

from collections.abc import Mapping, Sequence

from sqlalchemy import Select, delete, func, insert, select

from coatcheck.storage.queries.corpora import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.queries.sources import Scoping, SourceRows
from coatcheck.storage.schema import chunks, messages
from coatcheck.storage.store import Transaction


def add(
    tx: Transaction,
    owner_id: int,
    terms_by_row: Mapping[int, Sequence[str]],
    corpus: Corpus = MESSAGES,
) -> None:
    rows = [
        {"rowid": row_id, "terms": " ".join(_owned(owner_id, term) for term in terms)}
        for row_id, terms in terms_by_row.items()
    ]
    tx.db.execute(insert(corpus.terms), rows)


def remove(tx: Transaction, row_id: int, corpus: Corpus = MESSAGES) -> None:
    tx.db.execute(delete(corpus.terms).where(corpus.terms.c.rowid == row_id))


def search(
    tx: Transaction, owner_id: int, terms: Sequence[str], selection: Selection, limit: int
) -> list[int]:
    """The row ids of messages that hold any of the terms, best first."""
    if not terms:
        return []
    wanted = _any_of(owner_id, [[term] for term in terms])
    if selection.mentions:
        wanted = f"({wanted}) AND ({_any_of(owner_id, selection.mentions)})"
    query = (
        _matching(wanted)
        .join(messages, messages.c.id == MESSAGES.terms.c.rowid)
        .where(*selection.conditions())
        .order_by(MESSAGES.terms.c.rank, messages.c.received_at.desc(), messages.c.id)
        .limit(limit)
    )
    return list(tx.db.scalars(query))


def mentioning(tx: Transaction, owner_id: int, mentions: Sequence[Sequence[str]]) -> list[int]:
    return list(tx.db.scalars(_matching(_any_of(owner_id, mentions))))


def score_chunks(
    tx: Transaction, owner_id: int, terms: Sequence[str], scoping: Scoping, limit: int
) -> dict[int, float]:
    """The best chunks that hold any of the terms, one of each set of duplicates, with BM25."""
    if not terms:
        return {}
    index = CHUNKS.terms
    best = func.min(index.c.rank)  # SQLite takes the other columns from the row that has it.
    query = (
        _matching(_any_of(owner_id, [[term] for term in terms]), CHUNKS)
        .add_columns(best)
        .join(chunks, chunks.c.id == index.c.rowid)
        # The addition keeps the planner from going through the sources' chunks one by one.
        .where((chunks.c.source_id + 0).in_(SourceRows(tx, owner_id).selecting(scoping)))
        .group_by(chunks.c.fingerprint)
        .order_by(best, chunks.c.priority)
        .limit(limit)
    )
    return {row_id: -rank for row_id, rank in tx.db.execute(query)}


def _matching(expression: str, corpus: Corpus = MESSAGES) -> Select[int]:
    return select(corpus.terms.c.rowid).where(corpus.terms.c.terms.op("MATCH")(expression))


def _any_of(owner_id: int, groups: Sequence[Sequence[str]]) -> str:
    """Each term is quoted, so that a user's words are never read as FTS5 syntax."""

    def quoted(term: str) -> str:
        return '"' + _owned(owner_id, term).replace('"', '""') + '"'

    return " OR ".join(f"({' AND '.join(map(quoted, group))})" for group in groups)


def _owned(owner_id: int, term: str) -> str:
    return f"{owner_id}x{term}"
