"""A stored chunk with its text: what search returns."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from coatcheck.retrieval.documents.model import Chunk, Document, Source
from coatcheck.storage.queries.chunks import ChunkRows
from coatcheck.storage.queries.sources import SourceRows
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True, repr=False)
class Passage:
    id: str
    text: str
    chunk: Chunk
    lead: str
    """What gives its text sense: its section, and a table's header."""

    @property
    def wording(self) -> str:
        """What is embedded. Without the file's name, so that a renamed file keeps its vectors."""
        return "\n".join(filter(None, (self.lead, self.text, ", ".join(self.chunk.keywords))))


@dataclass(frozen=True, slots=True, repr=False)
class StoredPassage:
    passage: Passage
    source: Source
    source_row: int


def passages_of(document: Document, source_id: str) -> list[Passage]:
    header = document.text.partition("\n")[0] if document.table else None
    passages = []
    for number, chunk in enumerate(document.chunks, start=1):
        text = document.text[chunk.start : chunk.end]
        lead = [part for part in (chunk.section, header) if part and not text.startswith(part)]
        passages.append(Passage(f"{source_id}:{number}", text, chunk, "\n".join(lead)))
    return passages


def decode_sources(contents: dict[int, bytes]) -> dict[int, Source]:
    return {row: msgspec.json.decode(content, type=Source) for row, content in contents.items()}


def load_passages(
    tx: Transaction, owner_id: int, row_ids: Iterable[int]
) -> dict[int, StoredPassage]:
    stored = ChunkRows(tx, owner_id).by_row_id(row_ids)
    source_rows = {source_row for source_row, _ in stored.values()}
    sources = decode_sources(SourceRows(tx, owner_id).by_row_id(source_rows))
    return {
        row_id: StoredPassage(msgspec.json.decode(content, type=Passage), sources[row], row)
        for row_id, (row, content) in stored.items()
    }
