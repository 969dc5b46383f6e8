"""The rows behind one scope's placeholders."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.schema import counters, vault
from coatcheck.storage.store import Transaction


def scope_lookup(tx: Transaction, owner_id: int, session: str | None) -> bytes:
    return tx.cipher.lookup("scope", owner_id, session or "")


class VaultRows:
    """An identity is the string that says when two values are the same one."""

    def __init__(self, tx: Transaction, owner_id: int, session: str | None) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._scope = scope_lookup(tx, owner_id, session)

    def placeholders_of(self, identities: Iterable[str]) -> dict[str, str]:
        by_lookup = {self._lookup(identity): identity for identity in identities}
        query = select(vault.c.lookup, vault.c.placeholder)
        return {
            by_lookup[row.lookup]: row.placeholder
            for lookups in batched(by_lookup)
            for row in self._tx.db.execute(query.where(vault.c.lookup.in_(lookups)))
        }

    def contents_of(self, placeholders: Iterable[str]) -> dict[str, bytes]:
        query = select(vault.c.placeholder, vault.c.sealed).where(vault.c.scope == self._scope)
        return {
            row.placeholder: self._tx.cipher.unseal(self._purpose(row.placeholder), row.sealed)
            for batch in batched(placeholders)
            for row in self._tx.db.execute(query.where(vault.c.placeholder.in_(batch)))
        }

    def placeholders(self) -> list[str]:
        query = select(vault.c.placeholder).where(vault.c.scope == self._scope)
        return list(self._tx.db.scalars(query))

    def counters(self) -> dict[str, int]:
        query = select(counters.c.kind, counters.c.last).where(counters.c.scope == self._scope)
        return {row.kind: row.last for row in self._tx.db.execute(query)}

    def add(self, entries: Iterable[tuple[str, str, bytes]]) -> None:
        """Each entry is a placeholder, its identity and its content."""
        rows = [
            {
                "scope": self._scope,
                "placeholder": placeholder,
                "owner_id": self._owner_id,
                "lookup": self._lookup(identity),
                "sealed": self._tx.cipher.seal(self._purpose(placeholder), content),
            }
            for placeholder, identity, content in entries
        ]
        self._tx.db.execute(insert(vault), rows)

    def set_counters(self, last: Mapping[str, int]) -> None:
        if last:
            self._tx.db.execute(delete(counters).where(counters.c.scope == self._scope))
            rows = [{"scope": self._scope, "kind": kind, "last": n} for kind, n in last.items()]
            self._tx.db.execute(insert(counters), rows)

    def _lookup(self, identity: str) -> bytes:
        return self._tx.cipher.lookup("vault", self._scope, identity)

    def _purpose(self, placeholder: str) -> str:
        return _purpose(self._scope, placeholder)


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
        content = tx.cipher.unseal(_purpose(row.scope, row.placeholder), row.sealed)
        yield VaultRow(row.scope, row.placeholder, row.lookup, content)


def remove(tx: Transaction, rows: Iterable[VaultRow]) -> None:
    for lookups in batched(row.lookup for row in rows):
        tx.db.execute(delete(vault).where(vault.c.lookup.in_(lookups)))


def remove_scope(tx: Transaction, scope: bytes) -> None:
    """Its counters stay."""
    tx.db.execute(delete(vault).where(vault.c.scope == scope))


def scope_alias(scope: bytes) -> str:
    """How an audit header names a scope."""
    return scope[:8].hex()


def _purpose(scope: bytes, placeholder: str) -> str:
    return f"vault {scope.hex()} {placeholder}"
