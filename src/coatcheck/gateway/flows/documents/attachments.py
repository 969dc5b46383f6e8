"""Files that come with a request, held in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.retrieval.documents import limits, paths
from coatcheck.retrieval.documents.extraction import read_documents
from coatcheck.retrieval.documents.grid import table_document
from coatcheck.retrieval.documents.model import Document, Incoming, TableFacts, Unread
from coatcheck.retrieval.documents.prose import clean_name


@dataclass(frozen=True, slots=True, repr=False)
class Attachment:
    name: str
    data: bytes
    folder: str | None = None
    """The name of the folder or repository that it is in."""


def attachments_at(named: Iterable[Path]) -> tuple[Attachment, ...]:
    """For the command line only. A repository gives its tracked files."""
    files: list[Attachment] = []
    size = 0
    for path in named:
        folder = clean_name(path.resolve().name) if path.is_dir() else None
        if not (entries := list(paths.files_in(path))):
            raise InvalidInput(f"{folder} holds no file.")
        for entry in entries:
            files.append(Attachment(entry.name, paths.read_file(entry.path), folder))
            size += len(files[-1].data)
            if size > limits.MAX_ARCHIVE_BYTES or len(files) > limits.MAX_ARCHIVE_FILES:
                raise TooLarge("That is too much to ask about at once. Import it instead.")
    return tuple(files)


def read_attachments(files: Sequence[Attachment]) -> tuple[list[Document], list[str]]:
    """With warnings. The documents of an archive or a folder come after a list of them."""
    groups: dict[str, list[Incoming | Unread]] = {}
    for file in files:
        name = clean_name(file.name)
        parts = groups.setdefault(file.folder or name, [])
        try:
            parts += read_documents(file.data, name)
        except InvalidInput as error:
            if len(files) == 1:
                raise
            parts.append(Unread(name, str(error)))
    documents: list[Document] = []
    warnings: list[str] = []
    for container, parts in groups.items():
        read = [part for part in parts if isinstance(part, Incoming)]
        warnings += [f"{p.name} was left out. {p.reason}" for p in parts if isinstance(p, Unread)]
        warnings += [f"{p.document.name}: {omission}." for p in read for omission in p.omissions]
        if len(read) > 1 and any(part.format != "xlsx" for part in read):
            documents.append(_listing(container, read))
        documents += [part.document for part in read]
    if not documents:
        raise InvalidInput("None of the files can be read. Ask about one alone to learn why.")
    return documents, warnings


def _listing(container: str, read: Sequence[Incoming]) -> Document:
    rows = [[part.document.name.removeprefix(f"{container}/"), part.format] for part in read]
    return table_document(container, [["file", "type"], *rows], TableFacts())
