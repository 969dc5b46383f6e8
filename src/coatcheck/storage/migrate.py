"""Bringing a database up to this release's schema."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from coatcheck.errors import StoreError

NEWER_STORE = "The store was written by a newer Coatcheck. Upgrade this one."

_MIGRATIONS = Path(__file__).with_name("migrations")


def is_current(db: Connection) -> bool:
    if not inspect(db).has_table("alembic_version"):
        return False
    found = db.scalar(text("SELECT version_num FROM alembic_version"))
    if found not in _versions():
        raise StoreError(NEWER_STORE)
    return bool(found == newest_version())


def newest_version() -> str:
    return max(_versions())


def _versions() -> list[str]:
    """Read from the migrations' file names, which saves importing Alembic at each start."""
    return [path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py")]


def upgrade(db: Connection) -> None:
    """Runs inside the caller's transaction, so an interrupted upgrade changes nothing."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
