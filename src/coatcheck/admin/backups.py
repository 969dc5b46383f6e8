"""Backups, the move to PostgreSQL, and looking after the master key."""

import shutil
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from coatcheck.admin.recovery import note_any_loss
from coatcheck.admin.services import Services
from coatcheck.audit.log import Attribution, record_event, record_now
from coatcheck.audit.proof import verify_in
from coatcheck.errors import InvalidInput, SettingsError, StoreError
from coatcheck.settings import Settings
from coatcheck.storage import embedded, keyring
from coatcheck.storage.embedded import EmbeddedDatabase
from coatcheck.storage.mark import Mark
from coatcheck.storage.master_key import MasterKey
from coatcheck.storage.opening import open_store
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


def restore(settings: Settings, source: Path, old_folder: Path | None = None) -> bool:
    """Whether the store's mark was found, and so what was revoked or erased since is so again."""
    if settings.database_url:
        raise StoreError(_USE_POSTGRES_TOOLS)
    folders = [old_folder] if old_folder else [settings.home, settings.master_key_path.parent]
    marks: list[Path] = []

    def check(store: Store) -> None:
        with store.reading() as tx:
            verify_in(tx)
        name = Mark(settings.home, store.cipher).path.name
        marks.extend(folder / name for folder in folders if (folder / name).is_file())
        if old_folder and not marks:
            raise InvalidInput(f"{old_folder} does not hold this store's mark, {name}.")
        if marks and marks[0].parent.resolve() != settings.home.resolve():
            shutil.copy(marks[0], settings.home)

    with naming_file_errors():
        embedded.restore(source, settings.home, settings.master_key_path, check)
    with closing(open_store(settings)) as store, store.writing() as tx:
        note_any_loss(tx, store, is_restore=True)
    Services(settings).close()  # Its start revokes and erases again.
    return bool(marks)


def move_to_postgres(settings: Settings, actor: str, announce: Callable[[str], None]) -> None:
    """From the data folder to the database that the settings name."""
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
    """Returns where the old key was put, if it was replaced in its own place."""
    key_file = services.settings.master_key_path
    retired = key_file.with_name(f"{key_file.name}.retired-{datetime.now(UTC):%Y%m%dT%H%M%S%f}")
    _record(services, actor, "rotate-key", "master key")  # First, so that none goes unrecorded.
    with naming_file_errors(), services.store.database.keyring() as place:
        if new_key_file:
            keyring.move_to_master_key(place, key_file, new_key_file)
            return None
        keyring.replace_master_key(place, key_file, retired)
        return retired


def save_master_key(services: Services, actor: str, target: Path) -> None:
    if target.exists():
        raise StoreError(f"{target} exists already. A recovery copy never replaces a file.")
    _record(services, actor, "master-key save", "master key copied")
    with naming_file_errors():
        MasterKey(target).create(MasterKey(services.settings.master_key_path).read())


def move_master_key_to_keychain(services: Services, actor: str) -> None:
    """With the retired keys beside it, which open older backups."""
    path = services.settings.master_key_path
    if services.settings.master_key_file:
        raise InvalidInput("COATCHECK_MASTER_KEY_FILE names a file, and that stays a file.")
    if MasterKey(path).is_in_keychain:
        raise InvalidInput("The master key is in the keychain already.")
    with naming_file_errors(), services.store.database.keyring():
        retired = (p for p in path.parent.glob(f"{path.name}.retired-*") if p.suffix != ".keychain")
        for each in (*retired, path):
            MasterKey(each).move_to_keychain()
    _record(services, actor, "master-key to-keychain", "master key moved to the keychain")


def _record(services: Services, actor: str, route: str, change: str) -> None:
    record_now(services.store, "key", Attribution.of_operator(actor, route), change=change)
