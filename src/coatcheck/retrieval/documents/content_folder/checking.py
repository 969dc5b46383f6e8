"""Each disagreement between a folder's manifest and its files."""

from collections.abc import Iterator
from dataclasses import dataclass

from coatcheck.retrieval.documents.content_folder.chunk_files import Heading, split_keywords
from coatcheck.retrieval.documents.content_folder.contents import Contents
from coatcheck.retrieval.documents.content_folder.manifest import MANIFEST, ChunkEntry, Manifest
from coatcheck.retrieval.documents.model import Link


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
        "keywords": (
            _keywords(heading),
            _keywords(heading if entry.keywords is None else listed),
        ),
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
