"""The keyword index: SQLite's FTS5.

Each term is prefixed with its owner, so a search never touches another owner's text, and
their words do not count towards how rare a term is.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlalchemy import column, delete, func, insert, select, table

from coatcheck.storage.embedded.postings import MessagePostings, owned
from coatcheck.storage.outlines import MessageOutlines
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.corpora import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.queries.sources import Scoping, SourceRows
from coatcheck.storage.schema import chunks
from coatcheck.storage.search import KeywordIndex

_INDEXES = {
    corpus: table(corpus.terms, column("rowid"), column("terms"), column("rank"))
    for corpus in (MESSAGES, CHUNKS)
}


class Fts5Index(KeywordIndex):
    def add(self, corpus: Corpus, terms_by_row: Mapping[int, Sequence[str]]) -> None:
        rows = [
            {"rowid": row_id, "terms": " ".join(map(self._owned, terms))}
            for row_id, terms in terms_by_row.items()
        ]
        self._tx.db.execute(insert(_INDEXES[corpus]), rows)

    def remove(self, corpus: Corpus, row_ids: Iterable[int]) -> None:
        index = _INDEXES[corpus]
        for batch in batched(row_ids):
            self._tx.db.execute(delete(index).where(index.c.rowid.in_(batch)))

    def every(self, corpus: Corpus) -> Iterator[tuple[int, list[str]]]:
        """Each of the owner's rows with its terms, for a move to another database."""
        index, items, prefix = _INDEXES[corpus], corpus.items, self._owned("")
        query = select(items.c.id, index.c.terms).join(index, index.c.rowid == items.c.id)
        for row_id, terms in self._tx.db.execute(query.where(items.c.owner_id == self._owner_id)):
            yield row_id, [term.removeprefix(prefix) for term in terms.split()]

    def search(self, terms: Sequence[str], selection: Selection, limit: int) -> list[int]:
        outlines = MessageOutlines.seen_by(self._tx, self._owner_id)
        return MessagePostings(self._tx, self._owner_id, outlines).best(terms, selection, limit)

    def score_chunks(self, terms: Sequence[str], scoping: Scoping, limit: int) -> dict[int, float]:
        if not terms:
            return {}
        index = _INDEXES[CHUNKS]
        allowed = SourceRows(self._tx, self._owner_id).selecting(scoping)
        best = func.min(index.c.rank)  # SQLite takes the other columns from the row that has it.
        query = (
            select(index.c.rowid, best)
            .join(chunks, chunks.c.id == index.c.rowid)
            .where(index.c.terms.op("MATCH")(self._any_of(terms)))
            # The addition keeps the planner from going through the sources' chunks one by one.
            .where((chunks.c.source_id + 0).in_(allowed))
            .group_by(chunks.c.fingerprint)
            .order_by(best, chunks.c.priority)
            .limit(limit)
        )
        return {row_id: -rank for row_id, rank in self._tx.db.execute(query)}

    def _any_of(self, terms: Sequence[str]) -> str:
        """Each term is quoted, so that a user's words are never read as FTS5 syntax."""
        return " OR ".join('"' + self._owned(term).replace('"', '""') + '"' for term in terms)

    def _owned(self, term: str) -> str:
        return owned(self._owner_id, term)
