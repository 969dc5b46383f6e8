"""A folder's files, parsed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Self

from coatcheck.errors import InvalidInput
from coatcheck.retrieval.documents.content_folder.chunk_files import ChunkFile, parse_chunk
from coatcheck.retrieval.documents.content_folder.manifest import MANIFEST, Manifest, read_manifest
from coatcheck.retrieval.readers.decoding import decode_text

FOLDER_NAME = "rag_content"

_MISPLACED = "A chunk's file must be a .txt file, directly inside its source's folder."
_NUMBER = re.compile(r"[0-9]{1,18}")


@dataclass(frozen=True, slots=True, repr=False)
class Contents:
    manifest: Manifest | None
    chunks: dict[str, ChunkFile] = field(default_factory=dict)
    """By label, in order."""
    unread: dict[str, str] = field(default_factory=dict)
    """Why, by the file's path."""

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> Self:
        """Takes each file's bytes by its path in the folder. No path in a manifest is opened."""
        contents = cls(read_manifest(files[MANIFEST]) if MANIFEST in files else None)
        for path in sorted(files.keys() - {MANIFEST}, key=_in_number_order):
            try:
                contents.chunks[_label(path)] = parse_chunk(decode_text(files[path]))
            except InvalidInput as error:
                contents.unread[path] = str(error)
        return contents


def _label(path: str) -> str:
    parts = PurePosixPath(path).parts
    is_safe = path.isprintable() and "\\" not in path and not {"..", "/"} & set(parts)
    if not (is_safe and len(parts) == 2 and path.endswith(".txt")):
        raise InvalidInput(_MISPLACED)
    return path.removesuffix(".txt")


def _in_number_order(path: str) -> str:
    """chunk_999 comes before chunk_1000."""
    return _NUMBER.sub(lambda number: number[0].zfill(18), path)
