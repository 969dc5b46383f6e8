"""A document, its chunks, what is recorded about it, and how much is accepted."""

from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.masking.money.numbers import DecimalMark

Span = tuple[int, int]
Status = Literal["active", "retired"]
Priority = Literal[1, 2, 3]
LinkType = Literal["describes", "summarizes", "references", "contextualizes", "none"]

DEFAULT_PROJECT = "default"
DEFAULT_DOC_TYPE = "general"
DEFAULT_PRIORITY: Priority = 3


@dataclass(frozen=True, slots=True)
class Link:
    """The rows of someone's database that a chunk is about."""

    table: str | None = None
    ids: tuple[int | str, ...] = ()
    type: LinkType = "none"

    @property
    def rows(self) -> list[str]:
        return [f"{self.table}.{row_id}" for row_id in self.ids] if self.table else []


NO_LINK = Link()


@dataclass(frozen=True, slots=True, repr=False)
class Chunk:
    start: int
    end: int
    label: str
    """Its id in a `rag_content/` folder, such as `sales_report/chunk_002`."""
    section: str | None = None
    page: str | None = None
    """One page, or a range such as `15-17`."""
    keywords: tuple[str, ...] = ()
    link: Link = NO_LINK
    priority: Priority | None = None
    """None: that of its source."""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class TableFacts:
    decimal_mark: DecimalMark | None = None
    """What the file's format suggests, for numbers such as 1,250 that do not tell."""
    unread_rows: int = 0
    has_header: bool = True
    """If not, its headings are ours."""


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    name: str
    text: str
    chunks: list[Chunk]
    table: TableFacts | None = None
    """If set, the text is CSV with one line for the header and one for each row."""


@dataclass(frozen=True, slots=True)
class Details:
    """What an importer may say of a document. None leaves it to the routing rules or a default."""

    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None
    version: str | None = None
    status: Status | None = None
    source_url: str | None = None
    last_verified_at: datetime | None = None
    priority: Priority | None = None
    metadata: dict[str, Any] | None = None
    created_at: datetime | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Source:
    """A document in the knowledge base."""

    id: str
    name: str
    project: str
    doc_type: str
    audience: str | None
    """None: it is for every audience."""
    version: str | None
    status: Status
    source_url: str | None
    last_verified_at: datetime | None
    priority: Priority
    metadata: dict[str, Any]
    created_at: datetime
    chunks: int


@dataclass(frozen=True, slots=True, repr=False)
class Incoming:
    document: Document
    format: str
    details: Details = Details()
    """What the file itself says, which only a `rag_content/` folder does."""
    omissions: list[str] = field(default_factory=list)
    """Parts of it that could not be read."""


@dataclass(frozen=True, slots=True)
class Unread:
    """A file inside an archive or a folder that was left out."""

    name: str
    reason: str


# How much the knowledge base accepts. docs/documents.md states the same figures.
_MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 128 * _MEGABYTE
MAX_CHARACTERS = 4_000_000
"""Of one document's text, which detection reads in one piece."""
MAX_PAGES = 5_000
MAX_MARKUP_BYTES = 64 * _MEGABYTE
"""Of a web page, or of one unpacked part of a Word document."""
MAX_TAGS = 2_000_000
"""Of the same. Parsed, a tag takes fifty times the bytes that it is written in."""

# These three hold for an archive together with all the archives inside it.
MAX_ARCHIVE_BYTES = 512 * _MEGABYTE
MAX_ARCHIVE_FILES = 10_000
MAX_ARCHIVE_DEPTH = 3

MAX_NAME_LENGTH = 500
MAX_METADATA_BYTES = 16 * 1024


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"The file is over {MAX_FILE_BYTES >> 20} MB. Split it.")


def check_tags(markup: bytes) -> None:
    if markup.count(b"<") > MAX_TAGS:
        raise TooLarge(f"Its markup has over {MAX_TAGS:,} tags. Split it.")


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TooLarge(f"Its text is over {MAX_CHARACTERS:,} characters. Split it.")


_LONGEST_LABEL = 200
_LONGEST_URL = 2000


def check_label(what: str, label: str | None, longest: int = _LONGEST_LABEL) -> None:
    if label is not None and not (
        0 < len(label) <= longest and label.isprintable() and label == label.strip()
    ):
        raise InvalidInput(
            f"`{what}` must be 1 to {longest:,} printable characters, with no space at an end."
        )


def check_metadata(metadata: object) -> None:
    try:
        size = len(msgspec.json.encode(metadata))
    except (UnicodeError, RecursionError):
        raise InvalidInput("`metadata` is not valid UTF-8, or is nested too deeply.") from None
    if size > MAX_METADATA_BYTES:
        raise TooLarge(f"`metadata` is over {MAX_METADATA_BYTES >> 10} KB.")


def check_details(details: Details) -> None:
    for name in ("project", "doc_type", "audience", "version"):
        check_label(name, getattr(details, name))
    check_label("source_url", details.source_url, _LONGEST_URL)
    check_metadata(details.metadata)


def overlaid(upper: Details, lower: Details) -> Details:
    """Each of `upper`'s details, or `lower`'s where it has none."""
    given = {field.name: getattr(upper, field.name) for field in fields(upper)}
    return replace(lower, **{name: value for name, value in given.items() if value is not None})


def read_time(what: str, text: str) -> datetime:
    """A day, or a day and a time. Without a zone it is in UTC."""
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InvalidInput(f"Write `{what}` as 2026-01-15, or as 2026-01-15T10:30:00Z.") from None
