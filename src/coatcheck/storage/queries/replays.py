"""What the proxy remembers for one scope: replayed texts, and chains that a provider holds."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Table, delete, insert, select

from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.vault import scope_lookup
from coatcheck.storage.schema import chains, replays
from coatcheck.storage.store import Transaction


class RememberedRows:
    """Sealed contents, found by the keyed hash of a key that is itself never stored."""

    def __init__(self, table: Table, tx: Transaction, owner_id: int, session: str | None) -> None:
        self._table = table
        self._tx = tx
        self._owner_id = owner_id
        self._scope = scope_lookup(tx, owner_id, session)

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        by_lookup = {self._lookup(key): key for key in keys}
        query = select(self._table.c.lookup, self._table.c.sealed)
        return {
            by_lookup[lookup]: self._tx.cipher.unseal(lookup.hex(), sealed)
            for batch in batched(by_lookup)
            for lookup, sealed in self._tx.db.execute(query.where(self._table.c.lookup.in_(batch)))
        }

    def put(self, contents: Mapping[bytes, bytes]) -> None:
        """Replaces what a key held before."""
        by_lookup = {self._lookup(key): content for key, content in contents.items()}
        for batch in batched(by_lookup):
            rows = [
                {
                    "lookup": lookup,
                    "owner_id": self._owner_id,
                    "scope": self._scope,
                    "sealed": self._tx.cipher.seal(lookup.hex(), by_lookup[lookup]),
                }
                for lookup in batch
            ]
            self._tx.db.execute(delete(self._table).where(self._table.c.lookup.in_(batch)))
            self._tx.db.execute(insert(self._table), rows)

    def _lookup(self, key: bytes) -> bytes:
        return self._tx.cipher.lookup(self._table.name, self._scope, key)


def replay_rows(tx: Transaction, owner_id: int, session: str | None) -> RememberedRows:
    return RememberedRows(replays, tx, owner_id, session)


def chain_rows(tx: Transaction, owner_id: int, session: str | None) -> RememberedRows:
    return RememberedRows(chains, tx, owner_id, session)


def every(tx: Transaction, owner_id: int, scope: bytes | None = None) -> Iterator[bytes]:
    """Replays and chains, in all of the owner's scopes unless one is given."""
    for table in (replays, chains):
        query = select(table.c.lookup, table.c.sealed).where(table.c.owner_id == owner_id)
        for lookup, sealed in tx.db.execute(
            query.where(table.c.scope == scope) if scope else query
        ):
            yield tx.cipher.unseal(lookup.hex(), sealed)
