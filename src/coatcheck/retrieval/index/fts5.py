"""What a search must know of each of an owner's messages or chunks, as columns in memory.

FTS5's own ranking takes a tenth of a second for a word that is in 100,000 messages.

Each term is prefixed with its owner, so a search never touches another owner's text, and
their words do not count towards how rare a term is.
"""

import math
import threading
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar, Final

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    Table,
    bindparam,
    column,
    delete,
    func,
    insert,
    null,
    select,
    table,
)

from coatcheck.retrieval.index.interface import KeywordIndex
from coatcheck.retrieval.queries.filters import CHUNKS, MESSAGES, Corpus, Selection
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.storage.ordering import NULL, Positions, first_in_order
from coatcheck.storage.prepared import Prepared, Row, batched
from coatcheck.storage.schema import chunks, messages, owners
from coatcheck.storage.snapshots import Snapshot, SnapshotRow
from coatcheck.storage.store import Transaction

Flags = NDArray[np.bool_]

OUTLINES: Final = "outlines"
_LENGTHS: Final = "lengths"
"""The names of the messages' snapshots."""
_COLUMNS: Final = ("row_ids", "times", "groups", "wordings")
_ROWS_AT_ONCE = 5000
_OWNER = bindparam("owner", type_=owners.c.id.type)


@dataclass(frozen=True, slots=True)
class Outlines:
    """The rows that one transaction sees, in the order of their ids."""

    revision: int
    row_ids: NDArray[np.int64]
    times: NDArray[np.int64]
    groups: NDArray[np.int32]
    """A message's topic, or a chunk's source."""
    wordings: NDArray[np.int32]
    group_codes: dict[Hashable, int]
    wording_codes: dict[Hashable, int]
    """Both only grow, and other threads may be adding to them."""

    def in_groups(self, groups: Collection[Hashable]) -> Flags:
        wanted = set(groups)
        is_wanted = np.array([group in wanted for group in list(self.group_codes)], dtype=bool)
        return is_wanted.take(self.groups)

    def allowed_by(self, selection: Selection) -> Flags:
        """But for its `mentions`, which only the keyword index can answer."""
        allowed = np.ones(len(self.times), dtype=bool)
        if selection.start is not None:
            allowed &= self.times >= selection.start
        if selection.end is not None:
            allowed &= (self.times < selection.end) & (self.times != NULL)
        if selection.with_undated:
            allowed |= self.times == NULL
        if selection.topics is not None:
            allowed &= self.in_groups(selection.topics)
        return allowed

    def best(self, positions: Positions, ranks: NDArray[Any], limit: int | None) -> list[int]:
        """The row ids of those with the lowest ranks. Among equals, newest first."""
        order = first_in_order([ranks, -self.times[positions], positions], limit)
        return list(self.row_ids[positions[order]].tolist())

    def few_of_each(self, row_ids: list[int], most: int) -> list[int]:
        """The first so many of each wording."""
        seen: Counter[int] = Counter()
        kept = []
        wordings = self.wordings[np.searchsorted(self.row_ids, row_ids)].tolist()
        for row_id, wording in zip(row_ids, wordings, strict=True):
            seen[wording] += 1
            if seen[wording] <= most:
                kept.append(row_id)
        return kept

    def latest(self, selection: Selection, limit: int) -> list[int]:
        allowed = np.flatnonzero(self.allowed_by(selection))
        order = first_in_order([-self.times[allowed], -allowed], limit)
        return list(self.row_ids[allowed[order]].tolist())


@dataclass(frozen=True, slots=True)
class _Queries:
    state: Prepared
    added: Prepared


def _queries(items: Table, time: ColumnElement[Any], group: ColumnElement[Any]) -> _Queries:
    mine = items.c.owner_id == _OWNER
    newest = select(func.max(items.c.id)).where(mine).scalar_subquery()
    added = select(items.c.id, time, group, items.c.wording)
    added = added.where(mine, items.c.id > bindparam("after")).order_by(items.c.id)
    state = select(owners.c.revision, newest).where(owners.c.id == _OWNER)
    return _Queries(Prepared(state), Prepared(added.limit(_ROWS_AT_ONCE)))


class _OutlineMirror:
    _queries: ClassVar[_Queries]
    _snapshot: ClassVar[str | None] = None

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._group_codes: dict[Hashable, int] = {}
        self._wording_codes: dict[Hashable, int] = {}
        self._columns = self._encoded([])

    @classmethod
    def seen_by(cls, tx: Transaction, owner_id: int) -> Outlines:
        ((revision, newest),) = cls._queries.state.rows(tx, owner=owner_id)
        mirror = tx.mirrors.of(cls, owner_id, revision)
        row_ids, times, groups, wordings = mirror._up_to(tx, owner_id, newest or 0)
        codes = mirror._group_codes, mirror._wording_codes
        return Outlines(revision, row_ids, times, groups, wordings, *codes)

    def _up_to(self, tx: Transaction, owner_id: int, newest: int) -> list[NDArray[Any]]:
        with self._lock:
            if self._snapshot and newest and not len(self._columns[0]):
                self._start_from(SnapshotRow(tx, owner_id, self._snapshot).load())
            if new := [self._encoded(rows) for rows in self._added(tx, owner_id, newest)]:
                self._columns = list(map(np.concatenate, zip(self._columns, *new, strict=True)))
            count = np.searchsorted(self._columns[0], newest, side="right")
            return [column[:count] for column in self._columns]

    def _start_from(self, snapshot: Snapshot | None) -> None:
        if snapshot:
            self._columns = [snapshot.columns[name] for name in _COLUMNS]
            self._group_codes |= snapshot.codes["groups"]
            self._wording_codes |= snapshot.codes["wordings"]

    def _added(self, tx: Transaction, owner_id: int, newest: int) -> Iterator[list[Row]]:
        last = int(self._columns[0][-1]) if len(self._columns[0]) else 0
        while last < newest:
            rows = self._queries.added.rows(tx, owner=owner_id, after=last)
            last = rows[-1][0]
            yield rows

    def _encoded(self, rows: Sequence[Row]) -> list[NDArray[Any]]:
        groups, wordings = self._group_codes, self._wording_codes
        return [
            np.array([row_id for row_id, *_ in rows], np.int64),
            np.array([NULL if time is None else time for _, time, _, _ in rows], np.int64),
            np.array([groups.setdefault(group, len(groups)) for _, _, group, _ in rows], np.int32),
            np.array([wordings.setdefault(key, len(wordings)) for *_, key in rows], np.int32),
        ]


class MessageOutlines(_OutlineMirror):
    _queries = _queries(messages, messages.c.received_at, messages.c.topic)
    _snapshot = OUTLINES


class ChunkOutlines(_OutlineMirror):
    _queries = _queries(chunks, null(), chunks.c.source_id)


# FTS5's constants.
_K1, _B, _LEAST_WEIGHT = 1.2, 0.75, 1e-6

_instances = table("message_terms_instances", column("term"), column("doc"))
_sizes = table("message_terms_docsize", column("id"), column("sz"))
_ROWS_OF_TERM = Prepared(
    select(func.group_concat(_instances.c.doc)).where(
        _instances.c.term == bindparam("term"), _instances.c.doc > bindparam("after")
    )
)
_SIZES = Prepared(
    select(_sizes.c.sz)
    .select_from(messages.outerjoin(_sizes, _sizes.c.id == messages.c.id))
    .where(messages.c.owner_id == bindparam("owner"), messages.c.id > bindparam("after"))
    .order_by(messages.c.id)
    .limit(_ROWS_AT_ONCE)
)


def owned(owner_id: int, term: str) -> str:
    """The term as the index holds it."""
    return f"{owner_id}x{term}"


@dataclass(frozen=True, slots=True)
class _Posting:
    """Which of the first `among` messages hold a term, and how often."""

    among: int
    positions: NDArray[np.int32]
    counts: NDArray[np.int32]


_UNREAD = _Posting(0, np.empty(0, np.int32), np.empty(0, np.int32))


class _PostingsMirror:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.lengths = np.empty(0, np.int32)
        self.postings: dict[str, _Posting] = {}


class MessagePostings:
    """As one transaction sees them."""

    def __init__(self, tx: Transaction, owner_id: int, outlines: Outlines) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._outlines = outlines
        self._count = len(self._outlines.row_ids)
        self._mirror = tx.mirrors.of(_PostingsMirror, owner_id, self._outlines.revision)

    def allowed_by(self, selection: Selection) -> Flags:
        allowed = self._outlines.allowed_by(selection)
        if selection.mentions:
            mentions = set(map(frozenset, selection.mentions))
            holding = (reduce(np.logical_and, map(self._holding, terms)) for terms in mentions)
            allowed &= reduce(np.logical_or, holding)
        return allowed

    def best(self, terms: Sequence[str], selection: Selection, limit: int) -> list[int]:
        allowed = self.allowed_by(selection)
        if not allowed.any():
            return []
        lengths, scores = self.lengths(), np.zeros(self._count)
        usual_length = lengths.sum() / self._count
        for term in terms:
            positions, counts = self._posting(term)
            rarity = math.log((self._count - len(positions) + 0.5) / (len(positions) + 0.5))
            wanted = np.flatnonzero(allowed[positions])
            positions, counts = positions[wanted], counts[wanted]
            damping = _K1 * (1 - _B + _B * lengths[positions] / usual_length)
            scores[positions] += max(rarity, _LEAST_WEIGHT) * counts / (counts + damping)
        matching = np.flatnonzero(scores > 0)
        return self._outlines.best(matching, -scores[matching], limit)

    def _holding(self, term: str) -> Flags:
        holds = np.zeros(self._count, dtype=bool)
        holds[self._posting(term)[0]] = True
        return holds

    def _posting(self, term: str) -> tuple[Positions, NDArray[np.int32]]:
        kept = self._mirror.postings.get(term, _UNREAD)
        if kept.among < self._count:
            kept = self._extended(kept, term)
            if len(kept.positions):  # So what is kept is never more than the index holds.
                self._mirror.postings[term] = kept
        seen = np.searchsorted(kept.positions, np.int32(self._count))
        return kept.positions[:seen].astype(np.intp), kept.counts[:seen]

    def _extended(self, kept: _Posting, term: str) -> _Posting:
        wanted = {"term": owned(self._owner_id, term), "after": self._row_id(kept.among)}
        ((listed,),) = _ROWS_OF_TERM.rows(self._tx, **wanted)
        instances = np.fromstring(listed or "", np.int64, sep=",")
        row_ids, counts = np.unique(instances, return_counts=True)
        positions = np.searchsorted(self._outlines.row_ids, row_ids)
        return _Posting(
            self._count,
            np.concatenate([kept.positions, positions], dtype=np.int32),
            np.concatenate([kept.counts, counts], dtype=np.int32),
        )

    def lengths(self) -> NDArray[np.int32]:
        mirror, stored = self._mirror, SnapshotRow(self._tx, self._owner_id, _LENGTHS)
        with mirror.lock:
            if not len(mirror.lengths) and (snapshot := stored.load()):
                mirror.lengths = snapshot.columns[_LENGTHS]
            while len(mirror.lengths) < self._count:
                after = self._row_id(len(mirror.lengths))
                rows = _SIZES.rows(self._tx, owner=self._owner_id, after=after)
                new = [_varint(size or b"") for (size,) in rows]
                mirror.lengths = np.concatenate([mirror.lengths, new], dtype=np.int32)
            return mirror.lengths[: self._count]

    def _row_id(self, count: int) -> int:
        """The id of the last of the first `count` messages."""
        return int(self._outlines.row_ids[count - 1]) if count else 0


def message_snapshots(tx: Transaction, owner_id: int) -> dict[str, Snapshot]:
    outlines = MessageOutlines.seen_by(tx, owner_id)
    newest = int(outlines.row_ids.max(initial=0))
    columns = {name: getattr(outlines, name) for name in _COLUMNS}
    codes = {"groups": outlines.group_codes, "wordings": outlines.wording_codes}
    taken = {OUTLINES: Snapshot(newest, columns, codes)}
    if tx.db.dialect.name == "sqlite":  # PostgreSQL ranks by itself.
        lengths = MessagePostings(tx, owner_id, outlines).lengths()
        taken[_LENGTHS] = Snapshot(newest, {_LENGTHS: lengths}, {})
    return taken


def _varint(data: bytes) -> int:
    """SQLite's: seven bits a byte, the highest first."""
    number = 0
    for byte in data:
        number = number << 7 | byte & 0x7F
    return number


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
