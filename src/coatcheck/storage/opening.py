"""Opening the store that the settings name."""

from pathlib import Path

from coatcheck.storage.embedded import open_embedded
from coatcheck.storage.store import Store


def open_store(home: Path, master_key_file: Path, database_url: str | None) -> Store:
    if database_url is None:
        return open_embedded(home, master_key_file)
    # Importing its driver would slow every command down.
    from coatcheck.storage.postgres.database import open_postgres

    return open_postgres(database_url, master_key_file)
