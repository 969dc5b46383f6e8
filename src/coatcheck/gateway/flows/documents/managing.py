"""Listing, deleting, exporting and looking up what the knowledge base holds. All of it is local."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coatcheck.errors import InvalidInput, NotFound
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.days import check_identifier
from coatcheck.gateway.flows.documents.finding import ChunkMatch, check_scoping
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.retrieval.documents.content_folder.checking import Disagreement, disagreements
from coatcheck.retrieval.documents.content_folder.writing import folder_files
from coatcheck.retrieval.documents.details import check_label
from coatcheck.retrieval.documents.library import Library
from coatcheck.retrieval.documents.model import Source
from coatcheck.retrieval.documents.paths import read_content_folder
from coatcheck.retrieval.documents.provenance import as_csl, citations_of
from coatcheck.storage.private_files import OWNER_ONLY, make_private_folder
from coatcheck.storage.queries.sources import Scoping

_LONGEST_KEY = 1000


@dataclass(frozen=True, slots=True)
class Project:
    name: str
    sources: int


def list_sources(runtime: Runtime, caller: Caller, scoping: Scoping) -> list[Source]:
    check_scoping(scoping)
    with runtime.store.reading() as tx:
        return list(Library(tx, caller.owner.id).sources(scoping).values())


def list_projects(runtime: Runtime, caller: Caller) -> list[Project]:
    """A project exists for as long as it has an active source."""
    sizes = Counter(source.project for source in list_sources(runtime, caller, Scoping()))
    return [Project(name, size) for name, size in sorted(sizes.items())]


def delete_source(runtime: Runtime, caller: Caller, source_id: str) -> None:
    check_identifier("A source's id", source_id)
    with runtime.store.writing() as tx:
        if not Library(tx, caller.owner.id).remove(source_id):
            raise NotFound("There is no source with that id.")


def chunks_about(runtime: Runtime, caller: Caller, row: str, scoping: Scoping) -> list[ChunkMatch]:
    check_label("row", row, _LONGEST_KEY)
    check_scoping(scoping)
    with runtime.store.reading() as tx:
        return list(map(ChunkMatch.of, Library(tx, caller.owner.id).chunks_about(row, scoping)))


def rows_of(runtime: Runtime, caller: Caller, chunk: str, scoping: Scoping) -> list[str]:
    check_label("chunk", chunk, _LONGEST_KEY)
    check_scoping(scoping)
    with runtime.store.reading() as tx:
        found = Library(tx, caller.owner.id).chunks_called(chunk, scoping)
    if not found:
        raise NotFound("There is no chunk with that id or label.")
    if len(found) > 1:
        raise InvalidInput(
            "Several chunks have that label. Name a project, or give the chunk's id."
        )
    return found[0].passage.chunk.link.rows


def references(runtime: Runtime, caller: Caller, audit_id: str) -> list[dict[str, Any]]:
    """CSL JSON for the chunks that an answer was given."""
    check_identifier("An audit id", audit_id)
    with runtime.store.reading() as tx:
        cited = citations_of(tx, caller.owner.id, audit_id)
    if not cited:
        raise NotFound("No answer with that audit id used a document.")
    return as_csl(cited)


def export_folder(
    runtime: Runtime, caller: Caller, folder: Path, scoping: Scoping, *, is_full: bool
) -> int:
    """The files are in plain text, for their owner alone to read. Returns the count of chunks."""
    if not list_sources(runtime, caller, scoping):
        raise NotFound("There is no document to export.")
    written = 0
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InvalidInput(f"{folder} is not empty. Name a new folder.")
        make_private_folder(folder)
        with runtime.store.reading() as tx:
            documents = Library(tx, caller.owner.id).everything(scoping)
            for name, content in folder_files(documents, is_full=is_full):
                _write_private(folder / name, content)
                written += name.endswith(".txt")
    except OSError as error:
        raise InvalidInput(f"{folder} cannot be written: {error.strerror}.") from None
    return written


def check_folder(folder: Path) -> list[Disagreement]:
    contents = read_content_folder(folder)
    if not (contents.chunks or contents.unread or contents.manifest):
        raise InvalidInput("The folder is empty.")
    unread = [Disagreement(path, reason) for path, reason in contents.unread.items()]
    return [*unread, *disagreements(contents)]


def _write_private(path: Path, content: bytes) -> None:
    make_private_folder(path.parent)
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, OWNER_ONLY)) as file:
        file.write(content)
