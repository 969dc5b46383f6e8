"""What a search must know of each of an owner's messages or chunks, as columns in memory."""

import threading
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Table, bindparam, func, null, select

from coatcheck.retrieval.queries.filters import Selection
from coatcheck.storage.ordering import NULL, Positions, first_in_order
from coatcheck.storage.prepared import Prepared, Row
from coatcheck.storage.schema import chunks, messages, owners
from coatcheck.storage.store import Transaction

Flags = NDArray[np.bool_]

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
            if new := [self._encoded(rows) for rows in self._added(tx, owner_id, newest)]:
                self._columns = list(map(np.concatenate, zip(self._columns, *new, strict=True)))
            count = np.searchsorted(self._columns[0], newest, side="right")
            return [column[:count] for column in self._columns]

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


class ChunkOutlines(_OutlineMirror):
    _queries = _queries(chunks, null(), chunks.c.source_id)
