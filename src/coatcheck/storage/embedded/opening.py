"""Opening the store in a data folder, and making or upgrading it if need be."""

from pathlib import Path

from coatcheck.errors import KeyProblem
from coatcheck.storage.embedded.database import EmbeddedDatabase
from coatcheck.storage.embedded.folder import DATABASE_FILE, locked_keyring
from coatcheck.storage.keyring import create_keyring, open_keyring
from coatcheck.storage.migrate import is_current, upgrade
from coatcheck.storage.private_files import make_private_folder, naming_file_errors
from coatcheck.storage.store import Store


def open_embedded(home: Path, master_key_file: Path) -> Store:
    with naming_file_errors():
        make_private_folder(home)
        with locked_keyring(home) as place:
            if not place.path.exists():
                if (home / DATABASE_FILE).exists():
                    raise KeyProblem(
                        f"{place.path} is missing, and {DATABASE_FILE} cannot be opened without "
                        "it. Restore it from a backup."
                    )
                create_keyring(place, master_key_file)
            keyring = open_keyring(place, master_key_file)
            store = Store(EmbeddedDatabase(home, keyring.database), keyring.cipher())
            _bring_up_to_date(store)
            return store


def _bring_up_to_date(store: Store) -> None:
    with store.reading() as tx:
        current = is_current(tx.db)
    if not current:
        with store.writing() as tx:
            upgrade(tx.db)
