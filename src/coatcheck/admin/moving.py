"""Moving an embedded store to PostgreSQL, in one transaction."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection, Select, Table, func, select
from sqlalchemy.exc import OperationalError

from coatcheck.errors import StoreError
from coatcheck.retrieval.index.backends import keyword_index
from coatcheck.retrieval.index.fts5 import Fts5Index
from coatcheck.retrieval.index.postgres import INDEXES, PgVectorSearch
from coatcheck.retrieval.queries.filters import CHUNKS, MESSAGES, Corpus
from coatcheck.storage.database import is_current, upgrade
from coatcheck.storage.embedded import (
    DATABASE_FILE,
    MOVED_FILE,
    EmbeddedDatabase,
    locked_keyring,
    refuse_if_moved,
)
from coatcheck.storage.keyring import open_keyring
from coatcheck.storage.postgres.database import (
    KeyringRow,
    PostgresDatabase,
    build_schema,
    holds_data,
)
from coatcheck.storage.prepared import batched
from coatcheck.storage.private_files import naming_file_errors, replace_private_file
from coatcheck.storage.schema import facts, metadata, owners
from coatcheck.storage.store import Transaction

_WAIT_MILLISECONDS = 2000


@dataclass(frozen=True, slots=True, repr=False)
class Leaving:
    tx: Transaction
    wrapped_keys: bytes

    def last_ids(self) -> dict[str, int]:
        """The highest that each table has given out, whether or not its row is still there."""
        rows = self.tx.db.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")
        return {row.name: row.seq for row in rows}


@contextmanager
def leaving(home: Path, master_key_file: Path) -> Iterator[Leaving]:
    """No other process has it open meanwhile. An older schema is upgraded, but never committed."""
    database_file = home / DATABASE_FILE
    with naming_file_errors():
        if not (database_file.is_file() and database_file.stat().st_size):
            raise StoreError(f"{home} holds no store.")
        with locked_keyring(home) as place:
            keyring, wrapped = open_keyring(place, master_key_file), place.read()
    with closing(EmbeddedDatabase(home, keyring.database)) as database, database.reading() as db:
        _shut_others_out(db, home)
        if not is_current(db):
            upgrade(db, keyring.cipher())
        yield Leaving(Transaction(db, keyring.cipher(), database), wrapped)


def _shut_others_out(db: Connection, home: Path) -> None:
    """An idle gateway counts too: afterwards it would give out the same placeholders again."""
    db.exec_driver_sql("SELECT count(*) FROM sqlite_master").all()
    db.exec_driver_sql("ROLLBACK")
    db.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
    db.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
    try:
        db.exec_driver_sql("BEGIN IMMEDIATE")
    except OperationalError as error:
        if "locked" not in str(error.orig):
            raise
        raise StoreError(
            f"Another process has the store in {home} open. Stop it, and try again."
        ) from None


_CORPORA = (MESSAGES, CHUNKS)
_ROWS_AT_ONCE = 200


def move_to_postgres(
    home: Path,
    master_key_file: Path,
    url: str,
    announce: Callable[[str], None],
    finish: Callable[[Transaction], None],
) -> None:
    """`finish` sees the whole copy before anyone else can, and may still refuse it."""
    with (
        closing(PostgresDatabase(url)) as database,
        leaving(home, master_key_file) as source,
        database.setting_up() as db,
    ):
        refuse_if_moved(home, unless_to=(where := _address(db)))
        build_schema(db, master_key_file)
        if holds_data(db):
            raise StoreError("That database holds a store already. Move into an empty one.")
        place = KeyringRow(db)
        place.remove()  # One that nothing has used yet, as `doctor` leaves it.
        db.execute(facts.delete())
        place.write(source.wrapped_keys)
        target = Transaction(db, source.tx.cipher, database)
        for table in metadata.sorted_tables:
            if table is not facts and all(table is not corpus.vectors for corpus in _CORPORA):
                announce(table.name)
                _copy_table(table, source, db)
        for corpus in _CORPORA:
            announce(f"the search indexes of {corpus.items.name}")
            _copy_keywords(corpus, source.tx, target)
            _copy_vectors(corpus, source.tx, target)
        filled = [*metadata.tables, *(corpus.terms for corpus in _CORPORA)]
        db.exec_driver_sql(f"ANALYZE {', '.join(filled)}")
        finish(target)
        # First: after a kill between the two, neither store works, and the move can be run again.
        with naming_file_errors():
            replace_private_file(home / MOVED_FILE, f"{where}\n".encode())
        db.commit()


def _address(db: Connection) -> str:
    """With no user and no password."""
    server = cast("Any", db.connection.dbapi_connection).info
    return f"{server.host}:{server.port}/{server.dbname}"


def _copy_table(table: Table, source: Leaving, db: Connection) -> None:
    name = db.dialect.identifier_preparer.quote
    columns = ", ".join(name(column.name) for column in table.c)
    cursor: Any = db.connection.cursor()
    with cursor.copy(f"COPY {name(table.name)} ({columns}) FROM STDIN") as copy:
        for row in source.tx.db.execute(select(table)):
            copy.write_row(row)
    _compare(table.name, source.tx.db, select(table), db, select(table))
    if (numbered := table.autoincrement_column) is not None:
        highest = db.scalar(select(func.max(numbered))) or 0
        following = max(highest, source.last_ids().get(table.name, 0)) + 1
        sequence = func.pg_get_serial_sequence(table.name, numbered.name)
        db.execute(select(func.setval(sequence, following, False)))


def _copy_keywords(corpus: Corpus, source: Transaction, target: Transaction) -> None:
    for owner_id in source.db.scalars(select(owners.c.id)).all():
        for batch in batched(Fts5Index(source, owner_id).every(corpus)):
            keyword_index(target, owner_id).add(corpus, dict(batch))
    indexed = select(INDEXES[corpus].c.id, INDEXES[corpus].c.owner_id)
    items = select(corpus.items.c.id, corpus.items.c.owner_id)
    _compare(corpus.terms, source.db, items, target.db, indexed)


def _copy_vectors(corpus: Corpus, source: Transaction, target: Transaction) -> None:
    vectors = corpus.vectors.c
    outline = select(vectors.owner_id, vectors.model, vectors.wording)
    rows = source.db.execute(
        outline.add_columns(vectors.vector).order_by(vectors.owner_id, vectors.model, vectors.id)
    )
    for (owner_id, model), theirs in groupby(rows, lambda row: (row.owner_id, row.model)):
        for batch in batched(theirs):
            by_wording = {row.wording: row.vector for row in batch}
            PgVectorSearch(target, owner_id, model).add(corpus, by_wording)
    _compare(corpus.vectors.name, source.db, outline, target.db, outline)


def _compare(
    what: str, source: Connection, original: Select[Any], target: Connection, copied: Select[Any]
) -> None:
    read_back = target.execute(copied.execution_options(yield_per=_ROWS_AT_ONCE))
    if _digest(read_back) != _digest(source.execute(original)):
        raise StoreError(f"The copy of `{what}` differs from its original, so nothing was moved.")


def _digest(rows: Iterable[Sequence[object]]) -> int:
    """The same in whatever order the rows come."""
    return sum(int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest()) for row in rows)
