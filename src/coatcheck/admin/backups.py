"""Backups, the move to PostgreSQL, and replacing the master key."""

from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from coatcheck.admin.services import Services
from coatcheck.audit.log import Attribution, record_event, record_now
from coatcheck.audit.proof import verify_in, verify_log
from coatcheck.errors import SettingsError, StoreError
from coatcheck.settings import Settings
from coatcheck.storage import embedded, keyring
from coatcheck.storage.embedded import EmbeddedDatabase, open_embedded
from coatcheck.storage.private_files import naming_file_errors
from coatcheck.storage.store import Store, Transaction

_USE_POSTGRES_TOOLS = (
    "This store is in PostgreSQL: use pg_dump and pg_restore, or the server's own backups. "
    "They hold the wrapped keys, and open only with the master key."
)


def back_up(store: Store, actor: str, target: Path) -> None:
    database = store.database
    if not isinstance(database, EmbeddedDatabase):
        raise StoreError(_USE_POSTGRES_TOOLS)
    if target.exists():
        raise StoreError(f"{target} exists already. A backup never replaces a file.")
    record_now(store, "export", Attribution.of_operator(actor, "backup"), what="backup")
    with naming_file_errors():
        embedded.back_up(database, target)


def restore(settings: Settings, actor: str, source: Path) -> None:
    if settings.database_url:
        raise StoreError(_USE_POSTGRES_TOOLS)
    with naming_file_errors():
        embedded.restore(source, settings.home, settings.master_key_path, verify_log)
    with closing(open_embedded(settings.home, settings.master_key_path)) as store:
        record_now(store, "restore", Attribution.of_operator(actor, "restore"))


def move_to_postgres(settings: Settings, actor: str, announce: Callable[[str], None]) -> None:
    """From the data folder, which stays as it is, to the database that the settings name."""
    from coatcheck.admin import moving

    def verify_and_record(tx: Transaction) -> None:
        verify_in(tx)
        record_event(tx, "move", Attribution.of_operator(actor, "move-to-postgres"))

    if not settings.database_url:
        raise SettingsError("Set COATCHECK_DATABASE_URL to the database that is to take the store.")
    url = settings.database_url.get_secret_value()
    moving.move_to_postgres(
        settings.home, settings.master_key_path, url, announce, verify_and_record
    )


def rotate_master_key(services: Services, actor: str, new_key_file: Path | None) -> Path | None:
    """Returns where the old key was put, if it was replaced in its own file."""
    key_file = services.settings.master_key_path
    retired = key_file.with_name(f"{key_file.name}.retired-{datetime.now(UTC):%Y%m%dT%H%M%S%f}")
    # First, so that no rotation goes unrecorded.
    record_now(
        services.store, "key", Attribution.of_operator(actor, "rotate-key"), change="master key"
    )
    with naming_file_errors(), services.store.database.keyring() as place:
        if new_key_file:
            keyring.move_to_master_key(place, key_file, new_key_file)
            return None
        keyring.replace_master_key(place, key_file, retired)
        return retired
