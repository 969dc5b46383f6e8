"""What asking takes and gives."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from coatcheck.ingest.documents import Attachment
from coatcheck.prompts.formulas.calculation import Calculation
from coatcheck.retrieval.documents.catalogue import ANY_DOCUMENT, ChunkMatch
from coatcheck.retrieval.matches import Match
from coatcheck.retrieval.queries.sources import Scoping


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    conversation_id: str | None = None
    dry_run: bool = False
    since: date | None = None
    until: date | None = None
    scoping: Scoping = ANY_DOCUMENT
    files: tuple[Attachment, ...] = ()
    """Asked about in place of anything stored, and not imported."""
    top_k: int | None = None

    @property
    def is_about_documents(self) -> bool:
        return bool(self.files) or self.scoping.is_narrowed


@dataclass(frozen=True, slots=True)
class Answer:
    prompt: str
    """The user message, exactly as it was sent or would be."""
    sources: list[Match | ChunkMatch]
    """The messages and chunks in the prompt, in its order, as they really read."""
    conversation_id: str
    warnings: list[str]
    answer: str | None = None
    answered_by: Literal["model", "ledger"] | None = None
    masked_answer: str | None = None
    """The reply as the provider wrote it."""
    calculations: list[Calculation] = field(default_factory=list)
    audit_id: str | None = None
    """None if nothing was sent."""


@dataclass(frozen=True, slots=True)
class Started:
    prompt: str
    sources: list[Match | ChunkMatch]
    conversation_id: str
    audit_id: str | None


@dataclass(frozen=True, slots=True)
class Delta:
    text: str


AskEvent = Started | Delta | Answer
