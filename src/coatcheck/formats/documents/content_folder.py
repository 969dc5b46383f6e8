"""A content folder as documents, and documents as one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import PurePosixPath
from typing import Self

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import decode_text
from coatcheck.formats.documents.manifest import (
    MANIFEST,
    ChunkEntry,
    ChunkFile,
    Heading,
    Manifest,
    Placement,
    SourceEntry,
    parse_chunk,
    read_manifest,
    split_keywords,
    write_chunk,
    write_manifest,
)
from coatcheck.formats.documents.model import (
    Chunk,
    Details,
    Document,
    Incoming,
    Link,
    Source,
    Unread,
    check_length,
    check_metadata,
)
from coatcheck.formats.documents.prose import clean_name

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


@dataclass(frozen=True, slots=True)
class Disagreement:
    place: str
    """A file, a chunk's id, or a key of the index."""
    problem: str


def disagreements(contents: Contents) -> Iterator[Disagreement]:
    manifest = contents.manifest
    for label, file in contents.chunks.items():
        entry = manifest.chunks.get(label) if manifest else None
        heading = file.heading or (entry.heading if entry else Heading())
        problems = [*_link_problems(heading.link)]
        if manifest is None and heading.link.rows:
            problems.append(f"It has database links, so the folder needs a {MANIFEST}.")
        if manifest and entry is None:
            problems.append(f"Its file is not in {MANIFEST}.")
        if entry:
            problems += _differences(label, heading, entry)
        yield from (Disagreement(label, problem) for problem in problems)
    if manifest:
        yield from _missing_files(contents, manifest)
        yield from _index_problems(manifest)


def _link_problems(link: Link) -> Iterator[str]:
    if len({link.table is None, not link.ids, link.type == "none"}) > 1:
        yield "Its table, its ids and its link type must all be given, or all be none."


def _differences(label: str, heading: Heading, entry: ChunkEntry) -> Iterator[str]:
    """A field that the manifest may leave out, and does, agrees with anything."""
    if entry.file != f"{label}.txt":
        yield f"`file` in {MANIFEST} must be the chunk's id with .txt."
    listed = entry.heading
    pairs = {
        "source": (heading.source, listed.source),
        "section": (heading.section, listed.section or heading.section),
        "page": (heading.page, listed.page or heading.page),
        "linked_table": (heading.link.table, listed.link.table),
        "linked_ids": ({*map(str, heading.link.ids)}, {*map(str, listed.link.ids)}),
        "link_type": (heading.link.type, listed.link.type),
        "keywords": (_keywords(heading), _keywords(heading if entry.keywords is None else listed)),
    }
    for name, (in_file, in_manifest) in pairs.items():
        if in_file != in_manifest:
            yield f"`{name}` differs between its file and {MANIFEST}."


def _keywords(heading: Heading) -> set[str]:
    return set(split_keywords(",".join(heading.keywords)))


def _missing_files(contents: Contents, manifest: Manifest) -> Iterator[Disagreement]:
    placed = (placement.chunk for source in manifest.sources for placement in source.chunks)
    for label in dict.fromkeys([*manifest.chunks, *placed]):
        if label not in contents.chunks and f"{label}.txt" not in contents.unread:
            yield Disagreement(label, f"It is in {MANIFEST}, but its file is missing.")


def _index_problems(manifest: Manifest) -> Iterator[Disagreement]:
    implied = manifest.implied_index()
    for row in dict.fromkeys([*implied, *manifest.db_to_rag_index]):
        linked, listed = implied.get(row, []), manifest.db_to_rag_index.get(row, [])
        for label in sorted(set(linked) - set(listed)):
            yield Disagreement(row, f"db_to_rag_index lacks {label}, which links to this row.")
        for label in sorted(set(listed) - set(linked)):
            why = "does not link to this row" if label in manifest.chunks else "is not a chunk"
            yield Disagreement(row, f"db_to_rag_index lists {label}, which {why}.")
        if len(set(listed)) < len(listed):
            yield Disagreement(row, "db_to_rag_index lists a chunk twice.")


# A folder's chunks, put together into documents. Where the manifest disagrees, a file wins.
def read_contents(contents: Contents) -> Iterator[Incoming | Unread]:
    yield from (Unread(path, reason) for path, reason in contents.unread.items())
    yield from (Unread(each.place, each.problem) for each in disagreements(contents))
    for source in _sources(contents):
        try:
            yield Incoming(_document(source, contents), FOLDER_NAME, source.details)
        except InvalidInput as error:
            yield Unread(source.name, str(error))


def _sources(contents: Contents) -> list[SourceEntry]:
    """Those that the manifest describes. Any other chunk goes by the source that it names."""
    described = contents.manifest.sources if contents.manifest else []
    sources = [s for s in described if any(each.chunk in contents.chunks for each in s.chunks)]
    placed = {placement.chunk for source in sources for placement in source.chunks}
    by_name = {source.name: source for source in sources}
    for label in contents.chunks:
        if label not in placed:
            name = _heading(label, contents).source or label.partition("/")[0]
            if name not in by_name:
                sources.append(by_name.setdefault(name, SourceEntry(name, [])))
            by_name[name].chunks.append(Placement(label))
    return sources


def _document(source: SourceEntry, contents: Contents) -> Document:
    pieces: list[str] = []
    chunks: list[Chunk] = []
    previous, length = "", 0
    for placement in source.chunks:
        if placement.chunk not in contents.chunks:
            continue
        check_metadata(placement.metadata)
        content = contents.chunks[placement.chunk].content
        pieces.append(_continuation(previous, content, placement, source))
        previous, length = content, length + len(pieces[-1])
        check_length(length)
        heading = _heading(placement.chunk, contents)
        chunks.append(
            Chunk(
                *(length - len(content), length, placement.chunk),
                section=heading.section,
                page=heading.page,
                keywords=heading.keywords,
                link=heading.link,
                priority=placement.priority,
                metadata=placement.metadata,
            )
        )
    return Document(clean_name(source.name), "".join(pieces), chunks, source.table)


def _continuation(previous: str, content: str, placement: Placement, source: SourceEntry) -> str:
    """What a chunk adds to the text. One that was edited may no longer overlap as it did."""
    if not previous:
        return content
    if source.table:
        return f"\n{content}"
    if 0 < placement.overlap <= len(content) and previous.endswith(content[: placement.overlap]):
        return content[placement.overlap :]
    return (placement.gap if placement.gap.isspace() else "\n\n") + content


def _heading(label: str, contents: Contents) -> Heading:
    entry = contents.manifest.chunks.get(label) if contents.manifest else None
    listed, own = entry.heading if entry else Heading(), contents.chunks[label].heading
    if own is None:
        return listed
    # Only the manifest can hold a keyword with a comma in it.
    is_same = split_keywords(",".join(listed.keywords)) == own.keywords
    return replace(own, keywords=listed.keywords) if is_same else own


def folder_files(
    documents: Iterable[tuple[Source, Document]], *, is_full: bool
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and bytes. The manifest, last, holds all that the simple format cannot."""
    manifest = Manifest(created_at=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", chunks={})
    taken: set[str] = set()
    for source, document in documents:
        details = Details(**{field.name: getattr(source, field.name) for field in fields(Details)})
        manifest.sources.append(SourceEntry(source.name, [], details, document.table))
        covered = 0
        for chunk, label in zip(document.chunks, _free_labels(document, taken), strict=True):
            entry = manifest.chunks[label] = _entry(source, chunk, label)
            overlap, gap = max(0, covered - chunk.start), document.text[covered : chunk.start]
            placement = Placement(label, overlap, gap, chunk.priority, chunk.metadata)
            manifest.sources[-1].chunks.append(placement)
            covered, content = chunk.end, document.text[chunk.start : chunk.end]
            yield f"{label}.txt", write_chunk(content, entry.heading, is_full=is_full).encode()
    manifest.db_to_rag_index = manifest.implied_index()
    yield MANIFEST, write_manifest(manifest)


def _free_labels(document: Document, taken: set[str]) -> list[str]:
    """Its own, unless another version or a namesake has them. Some file systems ignore case."""
    spellings = (
        [
            chunk.label.replace("/", f"_{number}/" if number > 1 else "/")
            for chunk in document.chunks
        ]
        for number in count(1)
    )
    labels = next(each for each in spellings if taken.isdisjoint(map(str.casefold, each)))
    taken.update(map(str.casefold, labels))
    return labels


def _entry(source: Source, chunk: Chunk, label: str) -> ChunkEntry:
    return ChunkEntry(
        file=f"{label}.txt",
        source=source.name,
        section=chunk.section,
        page=chunk.page,
        linked_table=chunk.link.table,
        linked_ids=chunk.link.ids,
        link_type=chunk.link.type,
        keywords=chunk.keywords,
    )
