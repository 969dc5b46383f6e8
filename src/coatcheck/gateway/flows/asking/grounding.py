"""The excerpts of documents that may go with a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from coatcheck.gateway.flows.asking.results import Question
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.documents.attachments import read_attachments
from coatcheck.gateway.flows.documents.excerpts import (
    Excerpt,
    loose_excerpts,
    stored_excerpts,
)
from coatcheck.gateway.flows.documents.finding import find_chunks
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.detection.context import Context
from coatcheck.retrieval.documents.model import Document

WebPage = tuple[Document, str | None]
"""With its address."""


@dataclass(frozen=True, slots=True)
class Grounds:
    excerpts: list[Excerpt]
    """Best first."""
    budget: int
    """Tokens for the whole user message."""
    warnings: list[str]
    has_answer: bool = True
    is_partial: bool = False


def gather(
    runtime: Runtime,
    caller: Caller,
    question: Question,
    context: Context,
    pages: Sequence[WebPage],
    *,
    has_messages: bool,
) -> Grounds:
    """Beside messages, a chunk goes only if it seems to answer the question."""
    settings = runtime.settings
    if question.files:
        budget = settings.file_token_budget
        documents, warnings = read_attachments(question.files)
        loose = [(document, None) for document in documents]
        excerpts, is_partial = loose_excerpts(runtime, loose, question.text, context, budget)
        return Grounds(excerpts, budget, warnings, is_partial=is_partial)
    budget, may_write = settings.token_budget, not question.dry_run
    if pages:
        return Grounds(
            loose_excerpts(runtime, pages, question.text, context, budget)[0], budget, []
        )
    if question.since or question.until:
        return Grounds([], budget, [])
    top_k = question.top_k or settings.top_k
    found = find_chunks(
        runtime, caller, question.text, question.scoping, top_k, may_write=may_write
    )
    hits = [hit for hit in found.hits if hit.is_close or not has_messages]
    excerpts = stored_excerpts(runtime, caller, hits, context, may_write=may_write)
    return Grounds(excerpts, budget, found.warnings, any(hit.is_close for hit in hits))
