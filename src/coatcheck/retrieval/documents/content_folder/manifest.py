"""manifest.json. Beside the format's own fields it has ours, which other programs may ignore."""

from typing import Any

import msgspec
from msgspec import Struct

from coatcheck.errors import InvalidInput
from coatcheck.retrieval.documents.content_folder.chunk_files import Heading, unless_none
from coatcheck.retrieval.documents.model import Details, Link, LinkType, Priority, TableFacts
from coatcheck.retrieval.documents.prose import one_line
from coatcheck.retrieval.readers.decoding import decode_text

MANIFEST = "manifest.json"


class ChunkEntry(Struct):
    file: str | None = None
    source: str | None = None
    section: str | None = None
    page: str | int | None = None
    linked_table: str | None = None
    linked_ids: tuple[int | str, ...] = ()
    link_type: LinkType = "none"
    keywords: tuple[str, ...] | None = None

    @property
    def heading(self) -> Heading:
        return Heading(
            unless_none(self.source),
            unless_none(self.section),
            unless_none(None if self.page is None else str(self.page)),
            Link(unless_none(self.linked_table), self.linked_ids, self.link_type),
            tuple(map(one_line, self.keywords or ())),
        )


class Placement(Struct, omit_defaults=True):
    """How a chunk follows the one before, so that the whole text can be put together again."""

    chunk: str
    overlap: int = 0
    gap: str = ""
    priority: Priority | None = None
    metadata: dict[str, Any] = {}


class SourceEntry(Struct, omit_defaults=True):
    name: str
    chunks: list[Placement]
    details: Details = Details()
    table: TableFacts | None = None


class Manifest(Struct, kw_only=True):
    version: str = "1.0"
    created_at: str | None = None
    chunks: dict[str, ChunkEntry]
    db_to_rag_index: dict[str, list[str]] = {}
    sources: list[SourceEntry] = []

    def implied_index(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for label, entry in self.chunks.items():
            for row in dict.fromkeys(entry.heading.link.rows):
                index.setdefault(row, []).append(label)
        return index


def read_manifest(data: bytes) -> Manifest:
    try:
        return msgspec.json.decode(decode_text(data), type=Manifest)
    except msgspec.ValidationError as error:
        field = str(error).rpartition(" - at ")[2] if " - at " in str(error) else "`chunks`"
        raise InvalidInput(f"{MANIFEST} has a wrong or missing value at {field}.") from None
    except (msgspec.DecodeError, RecursionError):
        raise InvalidInput(f"{MANIFEST} is not valid JSON.") from None


def write_manifest(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest), indent=2) + b"\n"
