"""One owner's messages."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update

from coatcheck.retrieval.index.backends import keyword_index
from coatcheck.retrieval.queries.filters import MESSAGES
from coatcheck.storage import owners
from coatcheck.storage.prepared import KEYS, Prepared, Row
from coatcheck.storage.schema import messages, vectors
from coatcheck.storage.store import Transaction

_MINE = messages.c.owner_id == bindparam("owner")
_LATER = messages.c.id > bindparam("after")
_ADD = Prepared(insert(messages), [column.name for column in messages.c if column.name != "id"])
_NEWEST = Prepared(select(func.max(messages.c.id)).where(_MINE))
_ADDED = Prepared(select(messages.c.id).where(_MINE, _LATER).order_by(messages.c.id))

# The owner is checked afterwards and not in SQL, where it would lure the planner off the index.
_CONTENT = (messages.c.sealed, messages.c.owner_id)
_BY_ROW_ID = Prepared(select(messages.c.id, *_CONTENT).where(messages.c.id.in_(KEYS)))
_BY_PUBLIC_ID = Prepared(select(messages.c.id, *_CONTENT).where(messages.c.lookup.in_(KEYS)))
_ROW_IDS = Prepared(select(messages.c.id).where(messages.c.lookup.in_(KEYS)))
_KEYS = Prepared(
    select(messages.c.id, messages.c.lookup, messages.c.fingerprint).where(messages.c.id.in_(KEYS))
)
_BY_LOOKUP = Prepared(select(messages.c.lookup, *_CONTENT).where(messages.c.lookup.in_(KEYS)))
_TWINS = messages.alias()
_FIRST_TWINS = select(func.min(_TWINS.c.id)).where(_TWINS.c.fingerprint.in_(KEYS))
_FIRST_BY_FINGERPRINT = Prepared(
    select(messages.c.fingerprint, *_CONTENT).where(
        messages.c.id.in_(_FIRST_TWINS.group_by(_TWINS.c.fingerprint))
    )
)


class Keys(NamedTuple):
    """The keyed hashes by which a message is found."""

    lookup: bytes
    fingerprint: bytes


class NewMessage(NamedTuple):
    keys: Keys
    wording: str
    terms: Sequence[str]
    received_at: int | None
    topic: str
    content: bytes


class MessageRows:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._purpose = f"message {owner_id}"

    def add(self, new: Sequence[NewMessage]) -> list[int]:
        if not new:
            return []
        wordings = {text: self._lookup("wording", text) for text in {m.wording for m in new}}
        rows = [
            {
                "owner_id": self._owner_id,
                "lookup": message.keys.lookup,
                "fingerprint": message.keys.fingerprint,
                "wording": wordings[message.wording],
                "received_at": message.received_at,
                "topic": message.topic,
                "sealed": self._tx.cipher.seal(self._purpose, message.content),
            }
            for message in new
        ]
        newest = self.newest_row_id()
        _ADD.run_each(self._tx, rows)
        # There is one writer at a time, and ids rise.
        row_ids = [
            row_id for (row_id,) in _ADDED.rows(self._tx, owner=self._owner_id, after=newest)
        ]
        terms = {row_id: message.terms for row_id, message in zip(row_ids, new, strict=True)}
        keyword_index(self._tx, self._owner_id).add(MESSAGES, terms)
        return row_ids

    def remove(self, row_ids: Sequence[int]) -> None:
        removing = delete(messages).where(self._mine, messages.c.id.in_(row_ids))
        wordings = set(self._tx.db.scalars(removing.returning(messages.c.wording)))
        still_used = exists().where(messages.c.wording == vectors.c.wording)
        self._tx.db.execute(delete(vectors).where(vectors.c.wording.in_(wordings), ~still_used))
        keyword_index(self._tx, self._owner_id).remove(MESSAGES, row_ids)
        owners.start_revision(self._tx, self._owner_id)

    def count_after(self, row_id: int) -> int:
        query = select(func.count()).where(self._mine, messages.c.id > row_id)
        return self._tx.db.execute(query).scalar_one()

    def generated_id(self, fingerprint: str) -> str:
        """For a message that came without an id: the same at each import, and telling nothing."""
        return f"msg_{self._lookup('generated id', fingerprint)[:8].hex()}"

    def keys_of(self, public_id: str, fingerprint: str) -> Keys:
        return Keys(self._lookup("id", public_id), self._lookup("fingerprint", fingerprint))

    def by_row_id(self, row_ids: Iterable[int]) -> dict[int, bytes]:
        return self._contents(_BY_ROW_ID.among(self._tx, row_ids))

    def by_public_id(self, public_ids: Iterable[str]) -> dict[int, bytes]:
        lookups = (self._lookup("id", public_id) for public_id in public_ids)
        return self._contents(_BY_PUBLIC_ID.among(self._tx, lookups))

    def row_ids_of(self, public_ids: Iterable[str]) -> list[int]:
        return self.row_ids_by_lookup(set(map(self.lookup_of, public_ids)))

    def lookup_of(self, public_id: str) -> bytes:
        return self._lookup("id", public_id)

    def row_ids_by_lookup(self, lookups: Iterable[bytes]) -> list[int]:
        return [row_id for (row_id,) in _ROW_IDS.among(self._tx, lookups)]

    def payments_between(self, first: int, last: int) -> list[int]:
        """The row ids of those that were received in these seconds."""
        is_wanted = messages.c.received_at.between(first, last) & (messages.c.topic == "payment")
        query = select(messages.c.id).where(self._mine, is_wanted)
        return list(self._tx.db.scalars(query.order_by(messages.c.id)))

    def by_lookup(self, lookups: Iterable[bytes]) -> dict[bytes, bytes]:
        return self._contents(_BY_LOOKUP.among(self._tx, lookups))

    def first_by_fingerprint(self, fingerprints: Iterable[bytes]) -> dict[bytes, bytes]:
        return self._contents(_FIRST_BY_FINGERPRINT.among(self._tx, set(fingerprints)))

    def row_ids(self) -> list[int]:
        return list(self._tx.db.scalars(select(messages.c.id).where(self._mine).order_by("id")))

    def row_ids_after(self, row_id: int, limit: int) -> list[int]:
        query = select(messages.c.id).where(self._mine, messages.c.id > row_id)
        return list(self._tx.db.scalars(query.order_by(messages.c.id).limit(limit)))

    def keys_by_row_id(self, row_ids: Iterable[int]) -> dict[int, Keys]:
        return {row_id: Keys(*keys) for row_id, *keys in _KEYS.among(self._tx, row_ids)}

    def newest_row_id(self) -> int:
        return _NEWEST.rows(self._tx, owner=self._owner_id)[0][0] or 0

    def set_topics(self, topics: Mapping[int, str]) -> None:
        this_row = update(messages).where(self._mine, messages.c.id == bindparam("row_id"))
        rows = [{"row_id": row_id, "topic": topic} for row_id, topic in topics.items()]
        if rows:
            self._tx.db.execute(this_row, rows)

    def without_vector(self, model: str, after: int, limit: int) -> list[tuple[int, bytes]]:
        """The row id and wording of the next messages that the model has not embedded."""
        query = select(messages.c.id, messages.c.wording).where(*self._unembedded(model, after))
        rows = self._tx.db.execute(query.order_by(messages.c.id).limit(limit))
        return [(row_id, wording) for row_id, wording in rows]

    def count_wordings_without_vector(self, model: str, after: int) -> int:
        query = select(func.count(messages.c.wording.distinct()))
        return self._tx.db.execute(query.where(*self._unembedded(model, after))).scalar_one()

    def count(self) -> int:
        return self._tx.db.execute(select(func.count()).where(self._mine)).scalar_one()

    @property
    def _mine(self) -> ColumnElement[bool]:
        return messages.c.owner_id == self._owner_id

    def _unembedded(self, model: str, after: int) -> list[ColumnElement[bool]]:
        embedded = exists().where(vectors.c.wording == messages.c.wording, vectors.c.model == model)
        return [self._mine, messages.c.id > after, ~embedded]

    def _contents(self, rows: Iterable[Row]) -> dict[Any, bytes]:
        return {
            key: self._tx.cipher.unseal(self._purpose, sealed)
            for key, sealed, owner_id in rows
            if owner_id == self._owner_id
        }

    def _lookup(self, purpose: str, value: str) -> bytes:
        return self._tx.cipher.lookup("message", purpose, self._owner_id, value)[:16]
