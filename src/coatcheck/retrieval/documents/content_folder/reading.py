"""A folder's chunks, put together into documents. Where the manifest disagrees, a file wins."""

from collections.abc import Iterator
from dataclasses import replace

from coatcheck.errors import InvalidInput
from coatcheck.retrieval.documents.content_folder.checking import disagreements
from coatcheck.retrieval.documents.content_folder.chunk_files import Heading, split_keywords
from coatcheck.retrieval.documents.content_folder.contents import FOLDER_NAME, Contents
from coatcheck.retrieval.documents.content_folder.manifest import Placement, SourceEntry
from coatcheck.retrieval.documents.details import check_metadata
from coatcheck.retrieval.documents.limits import check_length
from coatcheck.retrieval.documents.model import Chunk, Document, Incoming, Unread
from coatcheck.retrieval.documents.prose import clean_name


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
