"""A document, its chunks, and what is recorded about it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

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
