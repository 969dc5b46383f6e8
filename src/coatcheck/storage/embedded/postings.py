"""BM25 over one owner's messages, worked out in memory from FTS5's lists of where a term stands.

FTS5's own ranking takes a tenth of a second for a word that is in 100,000 messages.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, column, func, select, table

from coatcheck.storage.ordering import Positions
from coatcheck.storage.outlines import Flags, Outlines
from coatcheck.storage.queries.prepared import Prepared
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.schema import messages
from coatcheck.storage.store import Transaction

# FTS5's constants.
_K1, _B, _LEAST_WEIGHT = 1.2, 0.75, 1e-6
_ROWS_AT_ONCE = 5000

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


class _Mirror:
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
        self._mirror = tx.mirrors.of(_Mirror, owner_id, self._outlines.revision)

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
        lengths, scores = self._lengths(), np.zeros(self._count)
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

    def _lengths(self) -> NDArray[np.int32]:
        mirror = self._mirror
        with mirror.lock:
            while len(mirror.lengths) < self._count:
                after = self._row_id(len(mirror.lengths))
                rows = _SIZES.rows(self._tx, owner=self._owner_id, after=after)
                new = [_varint(size or b"") for (size,) in rows]
                mirror.lengths = np.concatenate([mirror.lengths, new], dtype=np.int32)
            return mirror.lengths[: self._count]

    def _row_id(self, count: int) -> int:
        """The id of the last of the first `count` messages."""
        return int(self._outlines.row_ids[count - 1]) if count else 0


def _varint(data: bytes) -> int:
    """SQLite's: seven bits a byte, the highest first."""
    number = 0
    for byte in data:
        number = number << 7 | byte & 0x7F
    return number
