"""Backups, and replacing the master key."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from coatcheck.errors import StoreError
from coatcheck.gateway.audit.log import Attribution
from coatcheck.gateway.flows.auditing.proof import verify_log
from coatcheck.gateway.flows.events import record_now
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.settings import Settings
from coatcheck.storage import backup, keyring
from coatcheck.storage.store import KEYRING_FILE, Store, keyring_lock


def back_up(runtime: Runtime, actor: str, target: Path) -> None:
    if target.exists():
        raise StoreError(f"{target} exists already. A backup never replaces a file.")
    record_now(runtime.store, "export", Attribution.of_operator(actor, "backup"), what="backup")
    with _naming_file_errors():
        backup.back_up(runtime.store, runtime.settings.home, target)


def restore(settings: Settings, actor: str, source: Path) -> None:
    with _naming_file_errors():
        backup.restore(source, settings.home, settings.master_key_path, verify_log)
    with closing(Store.open(settings.home, settings.master_key_path)) as store:
        record_now(store, "restore", Attribution.of_operator(actor, "restore"))


def rotate_master_key(runtime: Runtime, actor: str, new_key_file: Path | None) -> Path | None:
    """Returns where the old key was put, if it was replaced in its own file."""
    home, key_file = runtime.settings.home, runtime.settings.master_key_path
    retired = key_file.with_name(f"{key_file.name}.retired-{datetime.now(UTC):%Y%m%dT%H%M%S%f}")
    # First, so that no rotation goes unrecorded.
    record_now(
        runtime.store, "key", Attribution.of_operator(actor, "rotate-key"), change="master key"
    )
    with _naming_file_errors(), keyring_lock(home):
        if new_key_file:
            keyring.move_to_master_key(home / KEYRING_FILE, key_file, new_key_file)
            return None
        keyring.replace_master_key(home / KEYRING_FILE, key_file, retired)
        return retired


@contextmanager
def _naming_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"{error.filename or 'A file'} cannot be used: {error.strerror}."
        ) from None
