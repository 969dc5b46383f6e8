"""Files that only their owner may read, written so that a crash never leaves half of one."""

import glob
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from coatcheck.errors import StoreError

OWNER_ONLY = 0o600


@contextmanager
def naming_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"{error.filename or 'A file'} cannot be used: {error.strerror}."
        ) from None


def make_private_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def create_private_file(path: Path, content: bytes) -> None:
    """Raises FileExistsError rather than replace a file: these hold keys."""
    with private_draft(path, os.link) as file:
        file.write(content)


def replace_private_file(path: Path, content: bytes) -> None:
    with private_draft(path, os.replace) as file:
        file.write(content)


@contextmanager
def private_draft(path: Path, publish: Callable[[Path, Path], None]) -> Iterator[BinaryIO]:
    """A file that appears at `path`, through `publish`, only once it is whole and on disk."""
    make_private_folder(path.parent)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.new")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT, OWNER_ONLY), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def discard_drafts(path: Path) -> None:
    """Those that a killed process left, of each file whose name begins as this one's."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.new"):
        draft.unlink(missing_ok=True)


def _sync_folder(path: Path) -> None:
    if os.name != "posix":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
