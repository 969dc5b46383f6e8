"""Opening the store in PostgreSQL, and making or upgrading it if need be."""

from pathlib import Path

from sqlalchemy import Connection, exists, select
from sqlalchemy.exc import DBAPIError

from coatcheck.errors import KeyProblem
from coatcheck.storage.keyring import create_keyring, open_keyring
from coatcheck.storage.migrate import is_current, upgrade
from coatcheck.storage.postgres.database import PostgresDatabase
from coatcheck.storage.postgres.failures import unusable
from coatcheck.storage.postgres.keyring import KeyringRow
from coatcheck.storage.private_files import naming_file_errors
from coatcheck.storage.schema import metadata
from coatcheck.storage.store import Store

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
        build_schema(db)
        place = KeyringRow(db)
        if place.identity() is None:
            if holds_data(db):
                raise KeyProblem(
                    "The table `keyring` is empty, and the store cannot be opened without it. "
                    "Restore it from a backup."
                )
            create_keyring(place, master_key_file)
        open_keyring(place, master_key_file)  # A gateway with the wrong key upgrades nothing.
        db.commit()


def build_schema(db: Connection) -> None:
    if is_current(db):
        return
    if db.exec_driver_sql("SHOW server_encoding").scalar() not in ("UTF8", "SQL_ASCII"):
        raise unusable("its encoding must be UTF8")
    _require_pgvector(db)
    upgrade(db)


def holds_data(db: Connection) -> bool:
    return any(db.scalar(select(exists(table.select()))) for table in metadata.sorted_tables)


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
