"""The keyword index: SQLite's FTS5, ranked by BM25.

Each term is prefixed with its owner, so a search never touches another owner's messages, and
their words do not count towards how rare a term is.
"""

from collections.abc import Mapping, Sequence

from sqlalchemy import Select, column, delete, insert, select, table

from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.schema import messages
from coatcheck.storage.store import Transaction

_index = table("message_terms", column("rowid"), column("terms"), column("rank"))


def add(tx: Transaction, owner_id: int, terms_by_row: Mapping[int, Sequence[str]]) -> None:
    rows = [
        {"rowid": row_id, "terms": " ".join(_owned(owner_id, term) for term in terms)}
        for row_id, terms in terms_by_row.items()
    ]
    tx.db.execute(insert(_index), rows)


def remove(tx: Transaction, row_id: int) -> None:
    tx.db.execute(delete(_index).where(_index.c.rowid == row_id))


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
        .join(messages, messages.c.id == _index.c.rowid)
        .where(*selection.conditions())
        .order_by(_index.c.rank, messages.c.received_at.desc(), messages.c.id)
        .limit(limit)
    )
    return list(tx.db.scalars(query))


def mentioning(tx: Transaction, owner_id: int, mentions: Sequence[Sequence[str]]) -> list[int]:
    return list(tx.db.scalars(_matching(_any_of(owner_id, mentions))))


def _matching(expression: str) -> Select[int]:
    return select(_index.c.rowid).where(_index.c.terms.op("MATCH")(expression))


def _any_of(owner_id: int, groups: Sequence[Sequence[str]]) -> str:
    """Each term is quoted, so that a user's words are never read as FTS5 syntax."""

    def quoted(term: str) -> str:
        return '"' + _owned(owner_id, term).replace('"', '""') + '"'

    return " OR ".join(f"({' AND '.join(map(quoted, group))})" for group in groups)


def _owned(owner_id: int, term: str) -> str:
    return f"{owner_id}x{term}"
