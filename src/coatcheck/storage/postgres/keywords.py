"""The keyword index: PostgreSQL's full-text search, over keyed hashes of the terms.

The hashes are each owner's own, so a search never touches another owner's text. A term's
positions only count it: the order of the words is not kept. PostgreSQL's own ranking does not
know how rare a term is, so BM25 is worked out here, with the constants of FTS5.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Float,
    Grouping,
    Select,
    Text,
    cast,
    column,
    delete,
    func,
    insert,
    literal,
    literal_column,
    select,
    table,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.corpora import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.queries.prepared import Prepared
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.queries.sources import Scoping, SourceRows
from coatcheck.storage.schema import chunks, messages
from coatcheck.storage.search import KeywordIndex

_K1, _B = 1.2, 0.75
_LEAST_RARITY = 1e-6
_MOST_POSITIONS = 255  # A tsvector keeps no more for one term.

INDEXES = {
    corpus: table(corpus.terms, *map(column, ("id", "owner_id", "length", "terms")))
    for corpus in (MESSAGES, CHUNKS)
}
_ADDING = {corpus: Prepared(insert(index)) for corpus, index in INDEXES.items()}


class FullTextIndex(KeywordIndex):
    def add(self, corpus: Corpus, terms_by_row: Mapping[int, Sequence[str]]) -> None:
        lexemes = {term: self._lexeme(term) for term in set(chain(*terms_by_row.values()))}
        rows = [
            {
                "id": row_id,
                "owner_id": self._owner_id,
                "length": len(terms),
                "terms": " ".join(
                    f"{lexemes[term]}:{_positions(min(count, _MOST_POSITIONS))}"
                    for term, count in Counter(terms).items()
                ),
            }
            for row_id, terms in terms_by_row.items()
        ]
        _ADDING[corpus].run_each(self._tx, rows)

    def remove(self, corpus: Corpus, row_ids: Iterable[int]) -> None:
        index = INDEXES[corpus]
        for batch in batched(row_ids):
            self._tx.db.execute(delete(index).where(index.c.id.in_(batch)))

    def search(self, terms: Sequence[str], selection: Selection, limit: int) -> list[int]:
        if not terms:
            return []
        score = self._bm25(MESSAGES, [*terms, *chain(*selection.mentions)])
        query = self._holding(MESSAGES, [[term] for term in terms])
        if selection.mentions:
            query = query.where(self._holds(MESSAGES, selection.mentions))
        query = (
            query.join(messages, messages.c.id == INDEXES[MESSAGES].c.id)
            .where(*selection.conditions())
            .order_by(score.desc(), messages.c.received_at.desc().nulls_last(), messages.c.id)
        )
        return list(self._tx.db.scalars(query.limit(limit)))

    def selecting_mentions(self, mentions: Sequence[Sequence[str]]) -> Select[int]:
        return self._holding(MESSAGES, mentions)

    def score_chunks(self, terms: Sequence[str], scoping: Scoping, limit: int) -> dict[int, float]:
        if not terms:
            return {}
        score = self._bm25(CHUNKS, terms).label("score")
        allowed = SourceRows(self._tx, self._owner_id).selecting(scoping)
        scored = (
            self._holding(CHUNKS, [[term] for term in terms])
            .add_columns(score, chunks.c.fingerprint, chunks.c.priority)
            .join(chunks, chunks.c.id == INDEXES[CHUNKS].c.id)
            .where(chunks.c.source_id.in_(allowed))
            .cte()
            .prefix_with("MATERIALIZED")
        )
        order = (scored.c.score.desc(), scored.c.priority, scored.c.id)
        place = func.row_number().over(partition_by=scored.c.fingerprint, order_by=order)
        best = select(scored, place.label("place")).subquery()
        query = select(best.c.id, best.c.score).where(best.c.place == 1)
        query = query.order_by(best.c.score.desc(), best.c.priority, best.c.id).limit(limit)
        return {row.id: row.score for row in self._tx.db.execute(query)}

    def _bm25(self, corpus: Corpus, terms: Sequence[str]) -> ColumnElement[float]:
        index, times_asked = INDEXES[corpus], Counter(map(self._lexeme, terms))
        lexemes = literal(list(times_asked), ARRAY(Text))
        rarities, usual_length = self._statistics(corpus, lexemes)
        weights = [rarities[lexeme] * times for lexeme, times in times_asked.items()]
        # Marking the query's terms and keeping those is far cheaper than unnesting all of them.
        marked = func.setweight(index.c.terms, literal_column("'A'"), lexemes)
        held = func.unnest(func.ts_filter(marked, literal_column("'{a}'"))).table_valued(
            "lexeme", "positions"
        )
        weight = Grouping(cast(weights, ARRAY(Float)))[func.array_position(lexemes, held.c.lexeme)]
        count = cast(func.cardinality(held.c.positions), Float)
        damping = _K1 * (1 - _B) + _K1 * _B / usual_length * cast(index.c.length, Float)
        return select(func.sum(weight * count * (_K1 + 1) / (count + damping))).scalar_subquery()

    def _statistics(
        self, corpus: Corpus, lexemes: ColumnElement[Any]
    ) -> tuple[dict[str, float], float]:
        """How rare each lexeme is among the owner's rows, and their mean length."""
        index = INDEXES[corpus]
        sizes = select(func.count(), func.avg(index.c.length))
        total, length = self._tx.db.execute(sizes.where(index.c.owner_id == self._owner_id)).one()
        lexeme = func.unnest(lexemes).column_valued("lexeme")
        holders = select(func.count()).where(index.c.terms.bool_op("@@")(cast(lexeme, TSQUERY)))
        rarities = {
            found: max(math.log((total - count + 0.5) / (count + 0.5)), _LEAST_RARITY)
            for found, count in self._tx.db.execute(select(lexeme, holders.scalar_subquery()))
        }
        return rarities, float(length or 1)

    def _holding(self, corpus: Corpus, groups: Sequence[Sequence[str]]) -> Select[int]:
        index = INDEXES[corpus]
        # The addition keeps the planner on the index of terms.
        is_mine = index.c.owner_id + 0 == self._owner_id
        return select(index.c.id).where(self._holds(corpus, groups), is_mine)

    def _holds(self, corpus: Corpus, groups: Sequence[Sequence[str]]) -> ColumnElement[bool]:
        """All the terms of one of the groups."""
        wanted = " | ".join(" & ".join(map(self._lexeme, group)) for group in groups)
        return INDEXES[corpus].c.terms.bool_op("@@")(cast(wanted, TSQUERY))

    def _lexeme(self, term: str) -> str:
        return self._tx.cipher.lookup("term", self._owner_id, term)[:8].hex()


@cache
def _positions(count: int) -> str:
    return ",".join(map(str, range(1, count + 1)))
