"""The files of a content folder: manifest.json, and a file for each chunk."""

import json
import re
from dataclasses import dataclass
from typing import Any, cast, get_args

import msgspec
from msgspec import Struct

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import decode_text
from coatcheck.formats.documents.model import NO_LINK, Details, Link, LinkType, Priority, TableFacts
from coatcheck.formats.documents.prose import one_line, tidy

_NONE = "none"
_SECTIONS = ("SOURCE METADATA", "DATABASE LINKS", "CONTENT", "KEYWORDS")
_HEADING = re.compile(rf"^=== ({'|'.join(_SECTIONS)}) ===$", re.MULTILINE)
_FIELD = re.compile(r"^([A-Za-z ]+):(.*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True, repr=False)
class Heading:
    """What the full format says besides the content, and the manifest says again."""

    source: str | None = None
    section: str | None = None
    page: str | None = None
    link: Link = NO_LINK
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, repr=False)
class ChunkFile:
    content: str
    heading: Heading | None
    """None in the simple format."""


def parse_chunk(text: str) -> ChunkFile:
    text = tidy(text)
    if not text:
        raise InvalidInput("It is empty.")
    if not _HEADING.match(text):
        return ChunkFile(text, None)
    origin, links, content, keywords = _sections(text)
    if not content:
        raise InvalidInput("Its CONTENT is empty.")
    told = _fields(origin)
    heading = Heading(
        told.get("file"),
        told.get("section"),
        told.get("page"),
        link=_link(_fields(links)),
        keywords=split_keywords(keywords),
    )
    return ChunkFile(content, heading)


def write_chunk(content: str, heading: Heading, *, is_full: bool) -> str:
    """Content that begins like the full format can only be written in it."""
    if not (is_full or _HEADING.match(content)):
        return f"{content}\n"
    link = heading.link
    sections = (
        f"File: {heading.source}\n"
        f"Section: {heading.section or _NONE}\nPage: {heading.page or _NONE}",
        f"Table: {link.table or _NONE}\nIDs: {json.dumps(link.ids, ensure_ascii=False)}\n"
        f"Link Type: {link.type}",
        content,
        ", ".join(heading.keywords) or _NONE,
    )
    pairs = zip(_SECTIONS, sections, strict=True)
    return "\n\n".join(f"=== {name} ===\n{body}" for name, body in pairs) + "\n"


def split_keywords(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(one_line, re.split("[,\n]", unless_none(text) or ""))))


def unless_none(text: str | None) -> str | None:
    return None if text is None or one_line(text).casefold() in ("", _NONE) else one_line(text)


def _sections(text: str) -> list[str]:
    """The content may itself hold a heading, so it reaches to the last KEYWORDS."""
    headings = list(_HEADING.finditer(text))
    chosen = [*headings[:3], headings[-1]]
    if tuple(heading[1] for heading in chosen) != _SECTIONS:
        raise InvalidInput(
            f"The full format needs these sections, in order: {', '.join(_SECTIONS)}."
        )
    ends = [*(heading.start() for heading in chosen[1:]), len(text)]
    return [text[heading.end() : end].strip() for heading, end in zip(chosen, ends, strict=True)]


def _fields(section: str) -> dict[str, str | None]:
    return {name.strip().casefold(): unless_none(value) for name, value in _FIELD.findall(section)}


def _link(fields: dict[str, str | None]) -> Link:
    link_type = (fields.get("link type") or _NONE).casefold()
    if link_type not in get_args(LinkType):
        raise InvalidInput(f"Its Link Type must be one of {', '.join(get_args(LinkType))}.")
    return Link(fields.get("table"), _ids(fields.get("ids") or "[]"), cast(LinkType, link_type))


def _ids(written: str) -> tuple[int | str, ...]:
    try:
        ids = json.loads(written)
    except (ValueError, RecursionError):
        ids = None
    if not isinstance(ids, list):  # Written by hand: [A-1, 'B-2'], or 101, 102.
        bare = filter(None, (part.strip(" '\"") for part in written.strip("[]").split(",")))
        ids = [int(part) if re.fullmatch(r"[1-9][0-9]{0,17}", part) else part for part in bare]
    if not all(type(each) is int or (type(each) is str and each.isprintable()) for each in ids):
        raise InvalidInput("Its IDs must be a list of whole numbers or strings.")
    return tuple(ids)


# manifest.json. Beside the format's own fields it has ours, which other programs may ignore.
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
