"""The store in PostgreSQL: its transactions, its wrapped keys, and opening it.

There is one writer at a time, as in the embedded store: the counters, the audit chain and every
copy in memory that catches up by row id rely on it.
"""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, cast
from uuid import UUID

import psycopg
from sqlalchemy import (
    Connection,
    Engine,
    LargeBinary,
    QueuePool,
    Uuid,
    column,
    create_engine,
    delete,
    exc,
    exists,
    insert,
    inspect,
    select,
    table,
    update,
)
from sqlalchemy.exc import DBAPIError

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage.database import (
    NEWER_STORE,
    Database,
    Reach,
    is_current,
    newest_version,
    upgrade,
)
from coatcheck.storage.keyring import create_keyring, open_keyring
from coatcheck.storage.postgres.connections import (
    Server,
    Silent,
    WatchedConnection,
    explain,
    read_only,
    unusable,
)
from coatcheck.storage.private_files import naming_file_errors
from coatcheck.storage.schema import facts, metadata
from coatcheck.storage.store import Store

_KEYRING = table("keyring", column("id", Uuid), column("wrapped", LargeBinary))


class KeyringRow:
    name = "The table `keyring`"

    def __init__(self, db: Connection) -> None:
        self._db = db

    def identity(self) -> UUID | None:
        """It tells one store from another, and outlasts a change of the master key."""
        found: UUID | None = self._db.scalar(select(_KEYRING.c.id))
        return found

    def read(self) -> bytes:
        return self._db.scalar(select(_KEYRING.c.wrapped)) or b""

    def write(self, wrapped: bytes) -> None:
        if not self._db.execute(update(_KEYRING).values(wrapped=wrapped)).rowcount:
            self._db.execute(insert(_KEYRING).values(wrapped=wrapped))

    def remove(self) -> None:
        self._db.execute(delete(_KEYRING))


MOST_READERS = 10
# A gateway that freezes while it holds a lock loses it after this long.
IDLE_HOLDER_SECONDS = 60

_WRITE_LOCK = int.from_bytes(b"coatchkW")
_TURN_LOCK = int.from_bytes(b"coatchkT")
_KEYRING_LOCK = int.from_bytes(b"coatchkK")

_BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# Each statement after the lock sees all that earlier writers committed.
_BEGIN_WRITING = """
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '{idle}s';
    {locking};
    SELECT version_num, id FROM alembic_version, keyring
"""
_BEGIN_SETTING_UP = f"""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '10min';
    SET LOCAL lock_timeout = '10min';
    SET LOCAL statement_timeout = 0;
    SELECT pg_advisory_xact_lock({_WRITE_LOCK})
"""
_LOCK_KEYRING = f"""
    SET idle_session_timeout = '{IDLE_HOLDER_SECONDS}s';
    SELECT pg_advisory_lock({_KEYRING_LOCK})
"""
_EXAMINE = """
    SELECT current_database(), split_part(current_setting('server_version'), ' ', 1),
        (SELECT extversion FROM pg_extension WHERE extname = 'vector'),
        current_setting('fsync')::bool,
        coalesce(ssl OR inet_client_addr() <<= '127.0.0.0/8' OR inet_client_addr() = '::1', true)
    FROM pg_stat_ssl WHERE pid = pg_backend_pid()
"""


class Examined(NamedTuple):
    name: str
    version: str
    pgvector_version: str
    syncs_to_disk: bool
    is_local_or_encrypted: bool


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        self.identity: UUID | None = None
        """That of the keyring which this process has opened."""
        self._version = newest_version()
        self._server = Server(url)
        self._readers = self._create_engine(MOST_READERS)
        # Apart, so that slow readers cannot keep a writer waiting.
        self._writer = self._create_engine(1)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._begun(self._readers, _BEGIN_READING) as (db, _):
            yield db
            # It has changed nothing, and a rollback would make psycopg prepare everything anew.
            _driver(db).commit()

    @contextmanager
    def writing(self, reach: Reach) -> Iterator[Connection]:
        begin = _BEGIN_WRITING.format(idle=IDLE_HOLDER_SECONDS, locking=";".join(_locking(reach)))
        with self._begun(self._writer, begin) as (db, answer):
            self._refuse_another_store(answer.fetchone())
            yield db

    def take_turn(self, db: Connection) -> None:
        _driver(db).execute(f"SELECT pg_advisory_xact_lock({_TURN_LOCK})")

    @contextmanager
    def setting_up(self) -> Iterator[Connection]:
        """As `writing`, for work that makes or changes the schema, and may take long."""
        with self._begun(self._writer, _BEGIN_SETTING_UP) as (db, _):
            db.detach()  # So that it is closed afterwards, and never reused without a time limit.
            _driver(db).longest_wait = math.inf
            yield db

    @contextmanager
    def keyring(self) -> Iterator[KeyringRow]:
        """Outside a transaction: each step of a change of keys must last by itself."""
        with self._begun(self._readers, _LOCK_KEYRING) as (db, _):
            db.detach()  # Closing it frees the lock.
            yield KeyringRow(db)

    def check(self, db: Connection) -> None:
        version, identity, is_read_only = db.exec_driver_sql(
            "SELECT version_num, id, pg_is_in_recovery() OR "
            "current_setting('default_transaction_read_only')::bool "
            "FROM alembic_version LEFT JOIN keyring ON true"
        ).one()
        self._refuse_another_store((version, identity))
        if is_read_only:
            raise read_only()

    def lineage(self, db: Connection) -> object:
        return _driver(db).lineage

    def birthplace(self, db: Connection) -> str:
        return str(db.exec_driver_sql("SELECT 'counters'::regclass::oid").scalar())

    def examine(self) -> Examined:
        with self.reading() as db:
            self.check(db)
            return Examined(*db.exec_driver_sql(_EXAMINE).one())

    def scrub(self) -> None:
        """Nothing can be done from here: the server decides when dead rows and its log go."""

    def close(self) -> None:
        self._readers.dispose()
        self._writer.dispose()

    def _refuse_another_store(self, found: tuple[str, UUID | None] | None) -> None:
        """A newer gateway may have migrated it meanwhile, or an operator replaced it."""
        if found and found[0] > self._version:
            raise StoreError(NEWER_STORE)
        if found != (self._version, self.identity):
            raise unusable("it is no longer the store that was opened. Start Coatcheck again")

    def _create_engine(self, size: int) -> Engine:
        return create_engine(
            "postgresql+psycopg://",
            creator=self._server.connect,
            poolclass=QueuePool,
            pool_size=size,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
            use_native_hstore=False,
        )

    @contextmanager
    def _begun(self, engine: Engine, begin: str) -> Iterator[tuple[Connection, Any]]:
        """A connection, and the result of the last statement in `begin`."""
        try:
            self._server.refuse_if_silent()
            with engine.connect() as db:
                try:
                    yield db, _begin(db, begin)
                except BaseException:
                    _roll_back(db)
                    raise
        except exc.DBAPIError as error:
            raise explain(error.orig or error) from None
        except psycopg.Error as error:
            raise explain(error) from None
        except exc.TimeoutError:
            raise unusable("all of this process's connections to it are busy") from None


def _locking(reach: Reach) -> Iterator[str]:
    if not reach.is_durable:
        yield "SET LOCAL synchronous_commit = off"
    if reach.subjects is None:
        yield f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        return
    yield f"SELECT pg_advisory_xact_lock_shared({_WRITE_LOCK})"
    # In one order, so that no two writers wait for each other.
    for number in sorted({zlib.crc32(subject.encode()) for subject in reach.subjects}):
        yield f"SELECT pg_advisory_xact_lock({number})"


def _begin(db: Connection, statements: str) -> Any:
    try:
        answer = _driver(db).execute(statements, prepare=False)
    except psycopg.Error as error:
        if isinstance(error, Silent) or not _driver(db).closed:
            raise
        # It broke while it lay in the pool, as at a restart. Nothing is lost by taking a new one.
        db.invalidate()
        answer = _driver(db).execute(statements, prepare=False)
    db.begin()
    while answer.nextset():
        pass
    return answer


def _roll_back(db: Connection) -> None:
    """A connection that cannot do so is discarded, and the first error is the one that counts."""
    if not db.invalidated:
        with suppress(psycopg.Error):
            _driver(db).rollback()
        if _driver(db).closed:
            db.invalidate()


def _driver(db: Connection) -> WatchedConnection:
    return cast("WatchedConnection", db.connection.dbapi_connection)


_NOT_ALLOWED = "42501"


def open_postgres(url: str, master_key_file: Path) -> Store:
    database = PostgresDatabase(url)
    try:
        with naming_file_errors():
            _set_up(database, master_key_file)
            with database.keyring() as place:
                database.identity = place.identity()
                return Store(database, open_keyring(place, master_key_file).cipher())
    except BaseException:
        database.close()
        raise


def _set_up(database: PostgresDatabase, master_key_file: Path) -> None:
    """Of gateways that start together one does it, and only that one may make a master key."""
    with database.reading() as db:
        if is_current(db) and KeyringRow(db).identity():
            return
    with database.setting_up() as db:
        build_schema(db, master_key_file)
        place = KeyringRow(db)
        if place.identity() is None:
            if holds_data(db):
                raise KeyProblem(
                    "The table `keyring` is empty, and the store cannot be opened without it. "
                    "Restore it from a backup."
                )
            create_keyring(place, master_key_file)
        db.commit()


def build_schema(db: Connection, master_key_file: Path) -> None:
    if is_current(db):
        return
    if db.exec_driver_sql("SHOW server_encoding").scalar() not in ("UTF8", "SQL_ASCII"):
        raise unusable("its encoding must be UTF8")
    _require_pgvector(db)
    place = KeyringRow(db)
    has_keys = inspect(db).has_table("keyring") and place.identity()
    upgrade(db, open_keyring(place, master_key_file).cipher() if has_keys else None)


def holds_data(db: Connection) -> bool:
    tables = (each for each in metadata.sorted_tables if each is not facts)
    return any(db.scalar(select(exists(each.select()))) for each in tables)


def _require_pgvector(db: Connection) -> None:
    offered = "SELECT count(*) FROM pg_available_extensions WHERE name = 'vector'"
    if not db.exec_driver_sql(offered).scalar():
        raise unusable("the server lacks the extension pgvector. Install it there")
    try:
        db.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
    except DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) != _NOT_ALLOWED:
            raise
        raise unusable(
            "this role may not add pgvector. Have a superuser run `CREATE EXTENSION vector` in it"
        ) from None
    if db.exec_driver_sql("SELECT to_regtype('halfvec')").scalar() is None:
        raise unusable("pgvector must be version 0.7 or later, in a schema on the search path")
