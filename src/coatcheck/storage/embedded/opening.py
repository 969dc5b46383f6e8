"""Opening the store in a data folder, and making or upgrading it if need be."""

from pathlib import Path

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage.embedded.database import EmbeddedDatabase
from coatcheck.storage.embedded.folder import (
    DATABASE_FILE,
    KEYRING_FILE,
    UNFINISHED_FILE,
    locked_keyring,
)
from coatcheck.storage.keyring import create_keyring, open_keyring
from coatcheck.storage.migrate import is_current, upgrade
from coatcheck.storage.private_files import (
    make_private_folder,
    naming_file_errors,
    replace_private_file,
)
from coatcheck.storage.store import Store


def open_embedded(home: Path, master_key_file: Path) -> Store:
    with naming_file_errors():
        make_private_folder(home)
        with locked_keyring(home) as place:
            _refuse_half_a_store(home)
            if not place.path.exists():
                replace_private_file(home / UNFINISHED_FILE, b"")
                create_keyring(place, master_key_file)
            keyring = open_keyring(place, master_key_file)
            store = Store(EmbeddedDatabase(home, keyring.database), keyring.cipher())
            _bring_up_to_date(store)
            if (home / UNFINISHED_FILE).exists():
                (home / UNFINISHED_FILE).unlink()
            return store


def _refuse_half_a_store(home: Path) -> None:
    """To start afresh would give old placeholders new meanings, and hide the loss of the log."""
    database, keyring = home / DATABASE_FILE, home / KEYRING_FILE
    if database.exists() and not keyring.exists():
        raise KeyProblem(
            f"{keyring} is missing, and {DATABASE_FILE} cannot be opened without it. "
            "Restore it from a backup."
        )
    has_content = database.exists() and database.stat().st_size > 0
    if keyring.exists() and not has_content and not (home / UNFINISHED_FILE).exists():
        raise StoreError(
            f"{database} is missing or empty. Restore a backup, or begin a new store in an "
            "empty data folder."
        )


def _bring_up_to_date(store: Store) -> None:
    with store.reading() as tx:
        current = is_current(tx.db)
    if not current:
        with store.writing() as tx:
            upgrade(tx.db)
