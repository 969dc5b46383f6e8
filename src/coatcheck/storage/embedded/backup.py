"""A backup is a tar file of the encrypted database and its wrapped keys. It holds no master key."""

import os
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from coatcheck.errors import InvalidInput, StoreError
from coatcheck.storage.embedded.database import (
    DATABASE_FILE,
    KEYRING_FILE,
    EmbeddedDatabase,
    backup_folder,
    check_every_page,
    locked_keyring,
    open_embedded,
)
from coatcheck.storage.private_files import make_private_folder, private_draft
from coatcheck.storage.store import Store

_MEMBERS = (DATABASE_FILE, KEYRING_FILE)


def back_up(database: EmbeddedDatabase, target: Path) -> None:
    with backup_folder(database.home) as folder:
        copy = folder / DATABASE_FILE
        database.copy_to(copy)
        with private_draft(target, os.link) as file, tarfile.open(fileobj=file, mode="w") as tar:
            tar.add(copy, DATABASE_FILE)
            tar.add(database.home / KEYRING_FILE, KEYRING_FILE)


def restore(
    source: Path, home: Path, master_key_file: Path, check: Callable[[Store], object]
) -> None:
    """The backup is opened and checked aside, and put in place only if that passes."""
    make_private_folder(home)
    with locked_keyring(home), tempfile.TemporaryDirectory(dir=home, prefix=".restore-") as folder:
        if any((home / name).exists() for name in (*_MEMBERS, f"{DATABASE_FILE}-wal")):
            raise StoreError(f"{home} already holds a store. Restore into an empty data folder.")
        _unpack(source, Path(folder))
        with closing(open_embedded(Path(folder), master_key_file)) as store:
            with store.reading() as tx:
                check_every_page(tx.db)
            check(store)
        for name in _MEMBERS:
            Path(folder, name).rename(home / name)


def _unpack(source: Path, folder: Path) -> None:
    """By our own names, so that no name in the file can choose a path."""
    try:
        with tarfile.open(source, "r:") as tar:
            for name in _MEMBERS:
                member = tar.extractfile(name)
                if member is None:
                    raise KeyError(name)
                with private_draft(folder / name, os.link) as file:
                    shutil.copyfileobj(member, file)
    except (tarfile.TarError, KeyError):
        raise InvalidInput(f"{source} is not a whole Coatcheck backup.") from None
