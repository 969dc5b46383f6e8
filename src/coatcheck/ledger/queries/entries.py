"""The SQL of entries, and of the parties, banks and accounts that they name."""

import struct
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, tuple_

from coatcheck.retrieval.queries.removals import RemovalRows
from coatcheck.storage import owners
from coatcheck.storage.ordering import NULL
from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import HAS_NO_CURRENCY, entries, labels
from coatcheck.storage.schema import owners as owners_table
from coatcheck.storage.store import Transaction

LabelType = Literal["party", "bank", "account"]

_IDS = Prepared(select(labels.c.lookup, labels.c.id).where(labels.c.lookup.in_(KEYS)))


def label_lookup(tx: Transaction, owner_id: int, label_type: LabelType, key: str) -> bytes:
    return tx.cipher.lookup("label", owner_id, label_type, key)


def ids_for(
    tx: Transaction, owner_id: int, label_type: LabelType, names: Mapping[str, str]
) -> dict[str, int]:
    """The id for each key of `names`. A new label takes the name beside its key."""
    keys = {label_lookup(tx, owner_id, label_type, key): key for key in names}
    ids = {keys[lookup]: label_id for lookup, label_id in _IDS.among(tx, keys)}
    new = [
        {
            "owner_id": owner_id,
            "type": label_type,
            "lookup": lookup,
            "sealed": tx.cipher.seal(f"label {owner_id}", names[key].encode()),
        }
        for lookup, key in keys.items()
        if key not in ids
    ]
    if new:
        added = tx.db.execute(insert(labels).returning(labels.c.lookup, labels.c.id), new)
        ids |= {keys[row.lookup]: row.id for row in added}
    return ids


def every(tx: Transaction, owner_id: int, label_type: LabelType) -> dict[int, str]:
    query = select(labels.c.id, labels.c.sealed)
    rows = tx.db.execute(query.where(labels.c.owner_id == owner_id, labels.c.type == label_type))
    return {row.id: tx.cipher.unseal(f"label {owner_id}", row.sealed).decode() for row in rows}


def unused_labels(tx: Transaction, owner_id: int) -> list[int]:
    unused = [
        labels.c.id.not_in(
            select(column).where(entries.c.owner_id == owner_id, column.is_not(None))
        )
        for column in (entries.c.party_id, entries.c.bank_id, entries.c.account_id)
    ]
    return list(tx.db.scalars(select(labels.c.id).where(labels.c.owner_id == owner_id, *unused)))


def remove_labels(tx: Transaction, label_ids: Collection[int]) -> None:
    for batch in batched(label_ids):
        tx.db.execute(delete(labels).where(labels.c.id.in_(batch)))


class EntryColumns(NamedTuple):
    """What is needed of an entry in order to filter and add it."""

    message_id: int
    status: str
    day: date | None
    received_at: int | None
    flow: str | None
    amount: int | None
    fee: int
    currency: str | None
    category: str | None
    party_id: int | None
    bank_id: int | None
    account_id: int | None
    balance: int | None
    move: int | None
    link: str | None
    needs_link: bool


class NewEntry(NamedTuple):
    columns: EntryColumns
    reference: str | None
    content: bytes


class LedgerState(NamedTuple):
    """Two transactions that see one state see one ledger."""

    revision: int
    """The owner's. It rises whenever an entry goes."""
    version: int
    """Of the entries that were written last."""
    labels: int


_FIGURES = ("amount", "fee", "balance", "move")
_READABLE = [name for name in EntryColumns._fields if name not in _FIGURES]
# Of one length, so that a seal's size tells nothing.
_PACKED = struct.Struct("<4q")
_ROWS_AT_ONCE = 5000
_OWNER = bindparam("owner", type_=entries.c.owner_id.type)
_CONTENTS = select(entries.c.message_id, entries.c.sealed)

_STATE = Prepared(
    select(
        owners_table.c.revision,
        select(func.max(entries.c.version)).where(entries.c.owner_id == _OWNER).scalar_subquery(),
        select(func.count()).where(labels.c.owner_id == _OWNER).scalar_subquery(),
    ).where(owners_table.c.id == _OWNER)
)
_VERSION = Prepared(select(func.max(entries.c.version)).where(entries.c.owner_id == _OWNER))
_REMOVE = Prepared(
    delete(entries).where(entries.c.message_id.in_(KEYS)).returning(entries.c.message_id)
)
_ADD = Prepared(insert(entries))
# The owner is checked afterwards: in SQL it would lure the planner off the primary key.
_OF_MESSAGES = Prepared(
    _CONTENTS.add_columns(entries.c.owner_id).where(entries.c.message_id.in_(KEYS))
)


class EntryRows:
    """Queries that return entries give each one's content under its message's row id, in order."""

    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id

    def replace(self, message_ids: Collection[int], new: Sequence[NewEntry]) -> None:
        ((last,),) = _VERSION.rows(self._tx, owner=self._owner_id)
        # The newest entries may have gone, and their versions must not be given out again.
        version = max(last or 0, owners.revision(self._tx, self._owner_id) << 32) + 1
        removed = {row_id for (row_id,) in _REMOVE.among(self._tx, message_ids)}
        _ADD.run_each(self._tx, [self._row(entry, version) for entry in new])
        if removed.difference(entry.columns.message_id for entry in new):
            owners.start_revision(self._tx, self._owner_id)
            RemovalRows(self._tx, self._owner_id).add()

    def state(self) -> LedgerState:
        ((revision, version, label_count),) = _STATE.rows(self._tx, owner=self._owner_id)
        return LedgerState(revision, version or 0, label_count)

    def written_after(self, version: int) -> Iterator[dict[str, Sequence[Any]]]:
        """Their columns, some thousand rows at a time. A figure that one lacks is `NULL`."""
        query = select(*(entries.c[name] for name in _READABLE), entries.c.sealed_figures)
        query = query.where(self._mine, entries.c.version > version)
        result = self._tx.db.execute(query, execution_options={"yield_per": _ROWS_AT_ONCE})
        for rows in result.partitions():
            *readable, sealed = zip(*rows, strict=True)
            figures = zip(*map(partial(figures_of, self._tx), readable[0], sealed), strict=True)
            yield dict(zip((*_READABLE, *_FIGURES), (*readable, *figures), strict=True))

    def count_written_after(self, version: int) -> int:
        query = select(func.count()).where(self._mine, entries.c.version > version)
        return self._tx.db.execute(query).scalar_one()

    def changed_after(self, version: int, message_id: int, limit: int) -> list[tuple[int, int]]:
        """The version and the message of each, in that order."""
        place = tuple_(entries.c.version, entries.c.message_id)
        query = select(*place.clauses).where(self._mine, entries.c.version >= version)
        query = query.where(place > (version, message_id)).order_by(*place.clauses).limit(limit)
        return [(written, row_id) for written, row_id in self._tx.db.execute(query)]

    def of_messages(self, message_ids: Sequence[int]) -> dict[int, bytes]:
        rows = _OF_MESSAGES.among(self._tx, message_ids)
        sealed = {row_id: content for row_id, content, owner in rows if owner == self._owner_id}
        return self._unsealed([(i, sealed[i]) for i in message_ids if i in sealed])

    def without_currency(self) -> list[int]:
        """The messages of the payments whose currency is not known."""
        query = select(entries.c.message_id).where(self._mine, HAS_NO_CURRENCY)
        return list(self._tx.db.scalars(query.where(entries.c.status == "counted")))

    @property
    def _mine(self) -> ColumnElement[bool]:
        return entries.c.owner_id == self._owner_id

    def _unsealed(self, rows: Sequence[Sequence[Any]]) -> dict[int, bytes]:
        unseal = self._tx.cipher.unseal
        return {message_id: unseal(f"entry {message_id}", sealed) for message_id, sealed in rows}

    def _row(self, entry: NewEntry, version: int) -> dict[str, object]:
        columns = entry.columns
        figures = (getattr(columns, name) for name in _FIGURES)
        packed = _PACKED.pack(*(NULL if figure is None else figure for figure in figures))
        return columns._asdict() | {
            "amount": columns.amount and amount_lookup(self._tx, self._owner_id, columns.amount),
            "sealed_figures": self._tx.cipher.seal(f"figures {columns.message_id}", packed),
            "day": columns.day and columns.day.isoformat(),
            "owner_id": self._owner_id,
            "version": version,
            "reference": entry.reference
            and reference_lookup(self._tx, self._owner_id, entry.reference),
            "sealed": self._tx.cipher.seal(f"entry {columns.message_id}", entry.content),
        }


def reference_lookup(tx: Transaction, owner_id: int, reference: str) -> bytes:
    return tx.cipher.lookup("reference", owner_id, reference)[:16]


def amount_lookup(tx: Transaction, owner_id: int, amount: int) -> int:
    """Equal for equal amounts, and never negative."""
    return int.from_bytes(tx.cipher.lookup("amount", owner_id, amount)[:8]) >> 1


def figures_of(tx: Transaction, message_id: int, sealed: bytes) -> tuple[int, ...]:
    """The amount, the fee, the balance and the move."""
    return _PACKED.unpack(tx.cipher.unseal(f"figures {message_id}", sealed))
