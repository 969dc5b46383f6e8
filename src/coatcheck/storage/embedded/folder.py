"""The files in the data folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from coatcheck.storage.private_files import OWNER_ONLY, discard_drafts, replace_private_file

DATABASE_FILE = "coatcheck.db"
KEYRING_FILE = "keyring.json"
_BACKUP_FOLDER = ".backup"
UNFINISHED_FILE = "unfinished"
"""There while a new store is made. It tells a first start that was killed from a lost database."""


class KeyringFile:
    def __init__(self, home: Path) -> None:
        self.path = home / KEYRING_FILE
        self.name = str(self.path)

    def read(self) -> bytes:
        return self.path.read_bytes()

    def write(self, wrapped: bytes) -> None:
        discard_drafts(self.path)  # They would still open with the master key of their day.
        replace_private_file(self.path, wrapped)


@contextmanager
def locked_keyring(home: Path) -> Iterator[KeyringFile]:
    """Held while the keys are read, made or replaced."""
    with FileLock(home / "opening.lock", mode=OWNER_ONLY):
        yield KeyringFile(home)


@contextmanager
def backup_folder(home: Path, wait_seconds: float = -1) -> Iterator[Path]:
    """Empty, and gone afterwards. One backup is made at a time."""
    folder = home / _BACKUP_FOLDER
    with FileLock(home / "backup.lock", wait_seconds, mode=OWNER_ONLY):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def discard_unfinished_backup(home: Path) -> None:
    """A backup that was killed leaves a copy of the database behind."""
    if (home / _BACKUP_FOLDER).exists():
        with suppress(Timeout), backup_folder(home, wait_seconds=0):
            pass
