"""The parts of documents that may go into a prompt, with what is private in them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.documents.finding import ChunkMatch
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.detection.context import Context
from coatcheck.masking.findings import Finding
from coatcheck.prompts.data_block import MOST_ROWS
from coatcheck.retrieval.documents.library import Library
from coatcheck.retrieval.documents.model import Document, Source
from coatcheck.retrieval.documents.passages import Passage, passages_of
from coatcheck.retrieval.documents.privacy import detection
from coatcheck.retrieval.documents.provenance import Citation
from coatcheck.retrieval.search.hybrid import ChunkHit
from coatcheck.retrieval.search.words import terms_of
from coatcheck.storage.queries.sources import SourceRows

# Hardly any text has more, so this many for each token of a budget always fill it.
_CHARACTERS_A_TOKEN = 8
_MOST_CHUNKS_PAST_THE_CAP = 2


@dataclass(slots=True, eq=False, repr=False)
class Exhibit:
    """A document, with the findings of its whole text."""

    document: Document
    findings: list[Finding]
    name_findings: list[Finding]
    source: Source | None = None
    source_row: int | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Excerpt:
    exhibit: Exhibit
    passage: Passage
    match: ChunkMatch

    @property
    def citation(self) -> tuple[int | None, Citation]:
        match, exhibit = self.match, self.exhibit
        cited = Citation.of(self.passage, match.source, match.source_url, exhibit.source)
        return exhibit.source_row, cited


def stored_excerpts(
    runtime: Runtime, caller: Caller, hits: Sequence[ChunkHit], context: Context, *, may_write: bool
) -> list[Excerpt]:
    sources = {hit.stored.source_row: hit.stored.source for hit in hits}
    exhibits = {
        row: _stored_exhibit(runtime, caller, row, source, context, may_write)
        for row, source in sources.items()
    }
    return [
        Excerpt(exhibit, hit.stored.passage, ChunkMatch.of(hit.stored, hit.score))
        for hit in hits
        if (exhibit := exhibits[hit.stored.source_row])
    ]


def loose_excerpts(
    runtime: Runtime,
    documents: Sequence[tuple[Document, str | None]],
    question: str,
    context: Context,
    budget: int,
) -> tuple[list[Excerpt], bool]:
    """From documents that are not stored, each with its URL. True if some text is left out."""
    terms = set(terms_of(question))
    ranked = [
        [(document, url, passage, score) for passage, score in _ranked(document, number, terms)]
        for number, (document, url) in enumerate(documents, start=1)
    ]
    in_turns = [each for turn in zip_longest(*ranked) for each in turn if each]
    exhibits: dict[int, Exhibit] = {}
    excerpts, room = [], budget * _CHARACTERS_A_TOKEN
    for document, url, passage, score in in_turns:
        if room < 0:
            break
        if id(document) not in exhibits:
            findings = detection.detect_document(runtime.detector, document, context)
            exhibits[id(document)] = _exhibit(runtime, document, findings, context)
        match = ChunkMatch.loose(passage, document.name, score, url)
        excerpts.append(Excerpt(exhibits[id(document)], passage, match))
        room -= len(passage.text)
    return excerpts, len(excerpts) < len(in_turns)


def _stored_exhibit(
    runtime: Runtime, caller: Caller, row: int, source: Source, context: Context, may_write: bool
) -> Exhibit | None:
    """None if it was deleted since it was found."""
    owner_id, policy = caller.owner.id, runtime.policy
    with runtime.store.reading() as tx:
        if not (document := Library(tx, owner_id).find_document(row)):
            return None
        findings = detection.unpack_findings(
            SourceRows(tx, owner_id).findings(row), policy, context
        )
    if findings is None:
        findings = detection.detect_document(runtime.detector, document, context)
        if may_write:
            packed = detection.pack_findings(findings, policy, context)
            with runtime.store.writing() as tx:
                SourceRows(tx, owner_id).set_findings(row, packed)
    exhibit = _exhibit(runtime, document, findings, context)
    exhibit.source, exhibit.source_row = source, row
    return exhibit


def _exhibit(
    runtime: Runtime, document: Document, findings: list[Finding], context: Context
) -> Exhibit:
    in_name = detection.detect_name(runtime.detector, document.name, context)
    return Exhibit(document, findings, in_name)


def _ranked(document: Document, number: int, terms: set[str]) -> Iterator[tuple[Passage, float]]:
    """By the rarity of the question's words in them, and among equals from the top."""
    passages = passages_of(document, f"file_{number}")
    held = [terms.intersection(terms_of(passage.text)) for passage in passages]
    if document.table:
        return _ranked_rows(passages, held)
    spread = Counter(term for its_terms in held for term in its_terms)
    scores = [sum(math.log(1 + len(held) / spread[term]) for term in each) for each in held]
    best = max(scores) or 1
    shares = (score / best for score in scores)
    return iter(sorted(zip(passages, shares, strict=True), key=lambda scored: -scored[1]))


def _ranked_rows(
    passages: Sequence[Passage], held: Sequence[set[str]]
) -> Iterator[tuple[Passage, float]]:
    """The first rows, after a few later ones if only those hold a word of the question."""
    rows, shown = -1, 0
    while shown < len(passages) and rows < MOST_ROWS:
        rows += passages[shown].text.count("\n") + 1
        shown += 1
    seen = set().union(*held[:shown])
    later = sorted(range(shown, len(passages)), key=lambda at: -len(held[at] - seen))
    yield from ((passages[at], 1.0) for at in later[:_MOST_CHUNKS_PAST_THE_CAP] if held[at] - seen)
    yield from ((passage, 0.0) for passage in passages[:shown])
