"""The files in the data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from coatcheck.storage.private_files import OWNER_ONLY, discard_drafts, replace_private_file

DATABASE_FILE = "coatcheck.db"
KEYRING_FILE = "keyring.json"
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
