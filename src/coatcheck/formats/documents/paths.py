"""The files that a path on the command line stands for. The server never comes here."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.documents import model
from coatcheck.formats.documents.content_folder import FOLDER_NAME, Contents
from coatcheck.formats.documents.extraction import is_hidden
from coatcheck.formats.documents.manifest import MANIFEST
from coatcheck.formats.documents.prose import clean_name
from coatcheck.formats.sources import open_source

_GIT_SECONDS = 60


@dataclass(frozen=True, slots=True, repr=False)
class FoundPath:
    path: Path
    name: str
    """Its path from the folder that was named, which is the name of its document."""
    kind: Literal["file", "repository", "content folder"] = "file"


def entries_of(path: Path, *, files_only: bool = False) -> Iterator[FoundPath]:
    """Hidden files, and links to folders, are left out."""
    if not path.is_dir():
        yield FoundPath(path, clean_name(path.name))
    else:
        yield from _walk(path, path, files_only)


def files_in(path: Path) -> Iterator[FoundPath]:
    for entry in entries_of(path):
        if entry.kind == "repository":
            yield from tracked_files(entry)
        elif entry.kind == "content folder":
            yield from entries_of(entry.path, files_only=True)
        else:
            yield entry


def read_file(path: Path) -> bytes:
    with open_source(path) as stream:
        stream.seek(0)
        data = stream.read(model.MAX_FILE_BYTES + 1)
    model.check_file_size(len(data))
    return data


def tracked_files(repository: FoundPath) -> Iterator[FoundPath]:
    """As they are in the working tree. A link is never followed: it could lead anywhere."""
    root = repository.path.resolve()
    for tracked in _list_tracked(root):
        path = root / tracked
        if path.is_file() and path.resolve() == path:
            yield FoundPath(path, clean_name(f"{repository.name}/{tracked}"))


def read_content_folder(folder: Path) -> Contents:
    if not folder.is_dir():
        raise InvalidInput(f"This is not a folder. Name the {FOLDER_NAME} folder.")
    files, size = {}, 0
    for entry in entries_of(folder, files_only=True):
        data = files[entry.path.relative_to(folder).as_posix()] = read_file(entry.path)
        if (size := size + len(data)) > model.MAX_ARCHIVE_BYTES:
            raise TooLarge(f"The folder holds over {model.MAX_ARCHIVE_BYTES >> 20} MB. Split it.")
    return Contents.of(files)


def _walk(root: Path, folder: Path, files_only: bool) -> Iterator[FoundPath]:
    name = clean_name(str(folder.relative_to(root)) if folder != root else root.resolve().name)
    try:
        inner = sorted(folder.iterdir())
    except OSError:
        yield FoundPath(folder, name)  # Reading it names the fault.
        return
    if not files_only and _is_content_folder(folder):
        yield FoundPath(folder, name, "content folder")
    elif not files_only and (folder / ".git").exists():
        yield FoundPath(folder, name, "repository")
    else:
        for path in (path for path in inner if not is_hidden(path.name)):
            if path.is_file():
                yield FoundPath(path, clean_name(path.relative_to(root).as_posix()))
            elif path.is_dir() and not path.is_symlink():
                yield from _walk(root, path, files_only)


def _is_content_folder(folder: Path) -> bool:
    if folder.resolve().name == FOLDER_NAME:
        return True
    try:
        return (folder / MANIFEST).is_file() and b'"db_to_rag_index"' in read_file(
            folder / MANIFEST
        )
    except InvalidInput:
        return False


def _list_tracked(root: Path) -> list[str]:
    git = shutil.which("git")
    if git is None:
        raise InvalidInput("This is a git repository, and git is not installed.")
    # A repository's own settings could name a program to run as its file monitor.
    command = [git, "-C", str(root), "-c", "core.fsmonitor=false", "ls-files", "-z"]
    # In a git hook, these point at another repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        listing = subprocess.run(  # noqa: S603 - a fixed command, with no shell
            command, capture_output=True, check=True, timeout=_GIT_SECONDS, env=environment
        ).stdout
    except (subprocess.SubprocessError, OSError):
        raise InvalidInput("git cannot list this repository. `git status` says why.") from None
    return list(dict.fromkeys(os.fsdecode(name) for name in listing.split(b"\0") if name))
