"""The SQL of what conversations have sent: the proxy's replays, and the turns of `ask`."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Table, bindparam, delete, insert, select

from coatcheck.masking.queries.vault import scope_lookup
from coatcheck.storage.prepared import KEYS, Prepared
from coatcheck.storage.schema import chains, replays, turns
from coatcheck.storage.store import Transaction


class _Statements:
    def __init__(self, table: Table) -> None:
        wanted = table.c.lookup.in_(KEYS)
        self.name = table.name
        self.get = Prepared(select(table.c.lookup, table.c.sealed).where(wanted))
        self.remove = Prepared(delete(table).where(table.c.lookup == bindparam("lookup")))
        self.add = Prepared(insert(table))


_REPLAYS, _CHAINS = _Statements(replays), _Statements(chains)


class RememberedRows:
    """Sealed contents, found by the keyed hash of a key that is itself never stored."""

    def __init__(
        self, table: _Statements, tx: Transaction, owner_id: int, session: str | None
    ) -> None:
        self._table = table
        self._tx = tx
        self._owner_id = owner_id
        self._scope = scope_lookup(tx.cipher, owner_id, session)
        self._lookup = tx.cipher.lookups(table.name, self._scope)

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        by_lookup = {self._lookup(key): key for key in keys}
        return {
            by_lookup[lookup]: self._tx.cipher.unseal(lookup.hex(), sealed)
            for lookup, sealed in self._table.get.among(self._tx, by_lookup)
        }

    def put(self, contents: Mapping[bytes, bytes]) -> None:
        """Replaces what a key held before."""
        by_lookup = {self._lookup(key): content for key, content in contents.items()}
        rows = [
            {
                "lookup": lookup,
                "owner_id": self._owner_id,
                "scope": self._scope,
                "sealed": self._tx.cipher.seal(lookup.hex(), content),
            }
            for lookup, content in by_lookup.items()
        ]
        self._table.remove.run_each(self._tx, rows)
        self._table.add.run_each(self._tx, rows)


def replay_rows(tx: Transaction, owner_id: int, session: str | None) -> RememberedRows:
    return RememberedRows(_REPLAYS, tx, owner_id, session)


def chain_rows(tx: Transaction, owner_id: int, session: str | None) -> RememberedRows:
    return RememberedRows(_CHAINS, tx, owner_id, session)


def every_replay(tx: Transaction, owner_id: int, scope: bytes | None = None) -> Iterator[bytes]:
    """Replays and chains, in all of the owner's scopes unless one is given."""
    for table in (replays, chains):
        query = select(table.c.lookup, table.c.sealed).where(table.c.owner_id == owner_id)
        for lookup, sealed in tx.db.execute(
            query.where(table.c.scope == scope) if scope else query
        ):
            yield tx.cipher.unseal(lookup.hex(), sealed)


_ADD = Prepared(insert(turns), ["owner_id", "conversation", "scope", "sealed"])


def add_turn(
    tx: Transaction, owner_id: int, session: str | None, conversation: str, content: bytes
) -> None:
    lookup = tx.cipher.lookup("conversation", owner_id, session or "", conversation)
    sealed = tx.cipher.seal(f"turn {lookup.hex()}", content)
    row = {
        "owner_id": owner_id,
        "scope": scope_lookup(tx.cipher, owner_id, session),
        "sealed": sealed,
    }
    _ADD.run(tx, conversation=lookup, **row)


def latest_turns(
    tx: Transaction, owner_id: int, session: str | None, conversation: str, count: int
) -> list[bytes]:
    """The last `count` turns, oldest first."""
    lookup = tx.cipher.lookup("conversation", owner_id, session or "", conversation)
    query = select(turns.c.sealed).where(turns.c.conversation == lookup)
    newest_first = tx.db.scalars(query.order_by(turns.c.id.desc()).limit(count)).all()
    return [tx.cipher.unseal(f"turn {lookup.hex()}", sealed) for sealed in reversed(newest_first)]


def every_turn(tx: Transaction, owner_id: int) -> Iterator[bytes]:
    query = select(turns.c.conversation, turns.c.sealed).where(turns.c.owner_id == owner_id)
    for row in tx.db.execute(query.order_by(turns.c.id)):
        yield tx.cipher.unseal(f"turn {row.conversation.hex()}", row.sealed)
