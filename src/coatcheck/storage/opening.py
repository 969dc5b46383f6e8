"""Opening the store that the settings name."""

import logging
import secrets
from contextlib import suppress

from coatcheck.settings import Settings
from coatcheck.storage.embedded import DATABASE_FILE, locked_keyring, open_embedded
from coatcheck.storage.mark import Mark
from coatcheck.storage.master_key import KEY_BYTES, MasterKey, NoKeychain
from coatcheck.storage.private_files import make_private_folder, naming_file_errors
from coatcheck.storage.store import Store

RECOVERY_ADVICE = (
    "The master key is in the system's keychain, and without it the store is lost. Save a recovery "
    "copy away from this machine: `coatcheck master-key save FILE`."
)


def open_store(settings: Settings) -> Store:
    if settings.database_url:
        # Importing its driver would slow every command down.
        from coatcheck.storage.postgres.database import open_postgres

        store = open_postgres(settings.database_url.get_secret_value(), settings.master_key_path)
    else:
        if settings.may_use_keychain:
            _begin_in_keychain(settings)
        store = open_embedded(settings.home, settings.master_key_path)
    store.mark = Mark(settings.home, store.cipher)
    return store


def _begin_in_keychain(settings: Settings) -> None:
    key = MasterKey(settings.master_key_path)
    with naming_file_errors(), suppress(NoKeychain):
        make_private_folder(settings.home)
        with locked_keyring(settings.home) as place:
            if not (key.exists or place.path.exists() or (settings.home / DATABASE_FILE).exists()):
                key.create(secrets.token_bytes(KEY_BYTES), in_keychain=True)
                logging.getLogger("coatcheck").warning(RECOVERY_ADVICE)
