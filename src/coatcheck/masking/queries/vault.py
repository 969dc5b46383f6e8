"""The rows behind one scope's placeholders."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from sqlalchemy import bindparam, delete, func, insert, or_, select, update

from coatcheck.storage.keyring import Cipher
from coatcheck.storage.prepared import KEYS, Prepared, batched
from coatcheck.storage.schema import counters, vault
from coatcheck.storage.store import Transaction

FLOOR = ""
"""Among a scope's counters, the one that every kind starts above."""
_EVERY_SCOPE = b""

_IN_SCOPE = vault.c.scope == bindparam("scope")
_BY_LOOKUP = Prepared(select(vault.c.lookup, vault.c.placeholder).where(vault.c.lookup.in_(KEYS)))
_NAMED = _IN_SCOPE & vault.c.placeholder.in_(KEYS)
_CONTENTS = Prepared(select(vault.c.placeholder, vault.c.sealed).where(_NAMED))
_TAKEN = Prepared(select(vault.c.placeholder).where(_NAMED))
_PLACEHOLDERS = Prepared(select(vault.c.placeholder).where(_IN_SCOPE))
_ADD = Prepared(insert(vault))

_OF_SCOPE = counters.c.scope == bindparam("its_scope")
_COUNTERS = Prepared(
    select(counters.c.kind, counters.c.last).where(_OF_SCOPE | (counters.c.scope == _EVERY_SCOPE))
)
_START_COUNTER = Prepared(insert(counters))
_MOVE_COUNTER = Prepared(
    update(counters).where(_OF_SCOPE, counters.c.kind == bindparam("its_kind")), ["last"]
)


def scope_lookup(cipher: Cipher, owner_id: int, session: str | None) -> bytes:
    return cipher.lookup("scope", owner_id, session or "")


class VaultRows:
    """An identity is the string that says when two values are the same one."""

    def __init__(self, tx: Transaction, owner_id: int, session: str | None) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._scope = scope_lookup(tx.cipher, owner_id, session)
        self._purpose = _purpose(self._scope)
        self._lookup = cache(tx.cipher.lookups("vault", self._scope))

    def placeholders_of(self, identities: Iterable[str]) -> dict[str, str]:
        by_lookup = {self._lookup(identity): identity for identity in identities}
        rows = _BY_LOOKUP.among(self._tx, by_lookup)
        return {by_lookup[lookup]: placeholder for lookup, placeholder in rows}

    def contents_of(self, placeholders: Iterable[str]) -> dict[str, bytes]:
        unseal = self._tx.cipher.unseal
        return {
            placeholder: unseal(self._purpose + placeholder, sealed)
            for placeholder, sealed in _CONTENTS.among(self._tx, placeholders, scope=self._scope)
        }

    def taken_among(self, placeholders: Iterable[str]) -> set[str]:
        return {row[0] for row in _TAKEN.among(self._tx, placeholders, scope=self._scope)}

    def placeholders(self) -> list[str]:
        return [row[0] for row in _PLACEHOLDERS.rows(self._tx, scope=self._scope)]

    def counters(self) -> dict[str, int]:
        return dict(_COUNTERS.rows(self._tx, its_scope=self._scope))

    def add(self, entries: Iterable[tuple[str, str, bytes]]) -> None:
        """Each entry is a placeholder, its identity and its content."""
        rows = [
            {
                "scope": self._scope,
                "placeholder": placeholder,
                "owner_id": self._owner_id,
                "lookup": self._lookup(identity),
                "sealed": self._tx.cipher.seal(self._purpose + placeholder, content),
            }
            for placeholder, identity, content in entries
        ]
        _ADD.run_each(self._tx, rows)

    def move_counters(self, before: Mapping[str, int], after: Mapping[str, int]) -> None:
        started, moved = [], []
        for kind, last in after.items():
            if last != before.get(kind):
                self._tx.note(counter=(self._scope, kind, last))
            if kind not in before:
                started.append({"scope": self._scope, "kind": kind, "last": last})
            elif last != before[kind]:
                moved.append({"its_scope": self._scope, "its_kind": kind, "last": last})
        _START_COUNTER.run_each(self._tx, started)
        _MOVE_COUNTER.run_each(self._tx, moved)


@dataclass(frozen=True, slots=True)
class VaultRow:
    scope: bytes
    placeholder: str
    lookup: bytes
    content: bytes


def every(tx: Transaction, owner_id: int, scope: bytes | None = None) -> Iterator[VaultRow]:
    """In all of the owner's scopes, unless one is given."""
    query = select(vault).where(vault.c.scope == scope if scope else vault.c.owner_id == owner_id)
    for row in tx.db.execute(query):
        content = tx.cipher.unseal(_purpose(row.scope) + row.placeholder, row.sealed)
        yield VaultRow(row.scope, row.placeholder, row.lookup, content)


def contents_of_kinds(tx: Transaction, owner_id: int, kinds: Iterable[str]) -> Iterator[bytes]:
    of_kind = or_(*(vault.c.placeholder.startswith(f"#{kind}_", autoescape=True) for kind in kinds))
    for row in tx.db.execute(select(vault).where(vault.c.owner_id == owner_id, of_kind)):
        yield tx.cipher.unseal(_purpose(row.scope) + row.placeholder, row.sealed)


def remove(tx: Transaction, rows: Iterable[VaultRow]) -> None:
    for lookups in batched(row.lookup for row in rows):
        tx.db.execute(delete(vault).where(vault.c.lookup.in_(lookups)))


def has_counted(tx: Transaction, scope: bytes, kind: str, number: int) -> bool:
    rows = _COUNTERS.rows(tx, its_scope=scope)
    return any(its_kind == kind and last >= number for its_kind, last in rows)


def floor(tx: Transaction) -> int:
    """It rises each time that the store has gone back in time."""
    return next((last for _, last in _COUNTERS.rows(tx, its_scope=_EVERY_SCOPE)), 0)


def skip_numbers(tx: Transaction, count: int) -> int:
    """In every scope and kind, past the highest that any has given out. Returns the new floor."""
    floor = (tx.db.scalar(select(func.max(counters.c.last))) or 0) + count
    tx.db.execute(delete(counters).where(counters.c.scope == _EVERY_SCOPE))
    _START_COUNTER.run(tx, scope=_EVERY_SCOPE, kind=FLOOR, last=floor)
    return floor


def scope_alias(scope: bytes) -> str:
    """How an audit header names a scope."""
    return scope[:8].hex()


def _purpose(scope: bytes) -> str:
    """The placeholder follows."""
    return f"vault {scope.hex()} "
