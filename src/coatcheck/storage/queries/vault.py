"""The rows behind one scope's placeholders."""

from collections.abc import Iterable, Mapping

from sqlalchemy import delete, insert, select

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.schema import counters, vault
from coatcheck.storage.store import Transaction


class VaultRows:
    """An identity is the string that says when two values are the same one."""

    def __init__(self, tx: Transaction, owner_id: int, session: str | None) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self._scope = tx.cipher.lookup("scope", owner_id, session or "")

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
        return f"vault {self._scope.hex()} {placeholder}"
