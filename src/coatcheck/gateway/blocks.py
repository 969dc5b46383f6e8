"""From the parts of documents that may go into a prompt to masked DATA BLOCKs within a budget."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from coatcheck.formats.documents.model import Document, Source, Span
from coatcheck.masking.detection.detector import merge
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.masker import Masker
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.scanner import Scanner
from coatcheck.masking.structure.private import drop_guesses
from coatcheck.masking.structure.tables import Grid, lines_of
from coatcheck.masking.values import Finding, Masked
from coatcheck.owners.owner import Caller
from coatcheck.prompts.layout import MOST_ROWS, table_block, text_block
from coatcheck.retrieval.documents import privacy
from coatcheck.retrieval.documents.catalogue import ChunkMatch
from coatcheck.retrieval.documents.library import (
    Citation,
    Library,
    StoredChunk,
    passages_of,
    record_citations,
)
from coatcheck.retrieval.documents.privacy import (
    cells_apart,
    findings_in,
    shifted,
    within_cells,
)
from coatcheck.retrieval.queries.sources import SourceRows
from coatcheck.retrieval.search import ChunkHit
from coatcheck.retrieval.words import terms_of
from coatcheck.storage.store import Transaction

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
    passage: StoredChunk
    match: ChunkMatch

    @property
    def citation(self) -> tuple[int | None, Citation]:
        match, exhibit = self.match, self.exhibit
        cited = Citation.of(self.passage, match.source, match.source_url, exhibit.source)
        return exhibit.source_row, cited


def stored_excerpts(
    scanner: Scanner, caller: Caller, hits: Sequence[ChunkHit], context: Context, *, may_write: bool
) -> list[Excerpt]:
    sources = {hit.stored.source_row: hit.stored.source for hit in hits}
    exhibits = {
        row: _stored_exhibit(scanner, caller, row, source, context, may_write)
        for row, source in sources.items()
    }
    return [
        Excerpt(exhibit, hit.stored.passage, ChunkMatch.of(hit.stored, hit.score))
        for hit in hits
        if (exhibit := exhibits[hit.stored.source_row])
    ]


def loose_excerpts(
    scanner: Scanner,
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
            findings = privacy.detect_document(scanner.detector, document, context)
            exhibits[id(document)] = _exhibit(scanner, document, findings, context)
        match = ChunkMatch.loose(passage, document.name, score, url)
        excerpts.append(Excerpt(exhibits[id(document)], passage, match))
        room -= len(passage.text)
    return excerpts, len(excerpts) < len(in_turns)


def _stored_exhibit(
    scanner: Scanner, caller: Caller, row: int, source: Source, context: Context, may_write: bool
) -> Exhibit | None:
    """None if it was deleted since it was found."""
    owner_id, policy = caller.owner.id, scanner.policy
    with scanner.store.reading() as tx:
        if not (document := Library(tx, owner_id).find_document(row)):
            return None
        findings = privacy.unpack_findings(SourceRows(tx, owner_id).findings(row), policy, context)
    if findings is None:
        findings = privacy.detect_document(scanner.detector, document, context)
        if may_write:
            packed = privacy.pack_findings(findings, policy, context)
            with scanner.store.writing() as tx:
                SourceRows(tx, owner_id).set_findings(row, packed)
    exhibit = _exhibit(scanner, document, findings, context)
    exhibit.source, exhibit.source_row = source, row
    return exhibit


def _exhibit(
    scanner: Scanner, document: Document, findings: list[Finding], context: Context
) -> Exhibit:
    in_name = privacy.detect_name(scanner.detector, document.name, context)
    return Exhibit(document, findings, in_name)


def _ranked(
    document: Document, number: int, terms: set[str]
) -> Iterator[tuple[StoredChunk, float]]:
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
    passages: Sequence[StoredChunk], held: Sequence[set[str]]
) -> Iterator[tuple[StoredChunk, float]]:
    """The first rows, after a few later ones if only those hold a word of the question."""
    rows, shown = -1, 0
    while shown < len(passages) and rows < MOST_ROWS:
        rows += passages[shown].text.count("\n") + 1
        shown += 1
    seen = set().union(*held[:shown])
    later = sorted(range(shown, len(passages)), key=lambda at: -len(held[at] - seen))
    yield from ((passages[at], 1.0) for at in later[:_MOST_CHUNKS_PAST_THE_CAP] if held[at] - seen)
    yield from ((passage, 0.0) for passage in passages[:shown])


# Past the longest run of excerpts that fits, this many more are tried one by one.
_MOST_STRAGGLERS = 3


@dataclass(frozen=True, slots=True, repr=False)
class Blocks:
    texts: list[Masked]
    documents: list[Document]
    """One for each text."""
    excerpts: list[Excerpt]
    kinds: Counter[str]

    @property
    def source_rows(self) -> list[int]:
        return sorted({row for each in self.excerpts if (row := each.exhibit.source_row)})

    def record(self, tx: Transaction, owner_id: int, audit_id: str) -> None:
        """Notes that the request with this audit record was given these chunks."""
        record_citations(tx, owner_id, audit_id, [each.citation for each in self.excerpts])


class SecondLook:
    """The excerpts as texts to detect again, beside the question.

    That finds the names learnt since a document was imported, and masks in each text what was
    found in any other.
    """

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self._places = [
            (exhibit, span)
            for exhibit, its in _by_exhibit(excerpts).items()
            for span in _spans(exhibit, its)
        ]

    @property
    def texts(self) -> list[str]:
        return [
            cells_apart(Grid.of_csv(text)) if exhibit.document.table else text
            for exhibit, (start, end) in self._places
            for text in [exhibit.document.text[start:end]]
        ]

    @property
    def values(self) -> list[tuple[str, str]]:
        return [
            (exhibit.document.text[finding.start : finding.end], finding.kind)
            for exhibit, span in self._places
            for finding in findings_in(exhibit.findings, span)
        ]

    def add(self, findings: Sequence[Sequence[Finding]], policy: Policy) -> None:
        """Takes those of each of `texts`. Afterwards an exhibit knows only of its excerpts."""
        gathered: dict[Exhibit, list[Finding]] = {exhibit: [] for exhibit, _ in self._places}
        for (exhibit, span), found in zip(self._places, findings, strict=True):
            if exhibit.document.table:
                text = exhibit.document.text
                rows, header = Grid.of_csv(text[slice(*span)]), Grid.of_csv(text.partition("\n")[0])
                found = list(within_cells(found, rows))
                drop_guesses(found, rows, header.headings, has_header=span[0] == 0)
            gathered[exhibit] += [*findings_in(exhibit.findings, span), *shifted(found, span[0])]
        for exhibit, all_found in gathered.items():
            exhibit.findings = merge(exhibit.document.text, all_found, policy)


def is_blocked(excerpt: Excerpt, policy: Policy) -> bool:
    exhibit = excerpt.exhibit
    inside = (f for span in _spans(exhibit, [excerpt]) for f in findings_in(exhibit.findings, span))
    kinds = {finding.kind for finding in (*exhibit.name_findings, *inside)}
    return any(policy.action_for(kind) is Action.BLOCK for kind in kinds)


def fitting_excerpts(
    excerpts: Sequence[Excerpt], fits: Callable[[Sequence[Excerpt]], bool]
) -> list[Excerpt]:
    """Takes them best first. Each is in whole or left out."""
    if not excerpts or fits(excerpts):
        return list(excerpts)
    run = bisect_left(range(1, len(excerpts)), True, key=lambda count: not fits(excerpts[:count]))
    chosen = list(excerpts[:run])
    for excerpt in excerpts[run + 1 : run + 1 + _MOST_STRAGGLERS]:
        if fits([*chosen, excerpt]):
            chosen.append(excerpt)
    return chosen


def mask_blocks(masker: Masker, excerpts: Sequence[Excerpt]) -> Blocks:
    """One block for each document, in the order of their best excerpts."""
    blocks = Blocks([], [], [], Counter())

    def mask(text: str, findings: Sequence[Finding], span: Span) -> Masked:
        masked = masker.mask(text[slice(*span)], shifted(findings_in(findings, span), -span[0]))
        blocks.kinds.update(each.kind for each in masked.spans)
        return masked.text

    for exhibit, its in _by_exhibit(excerpts).items():
        text, name = exhibit.document.text, exhibit.document.name
        if exhibit.document.table:
            lines = lines_of(text)
            numbers, its = _row_numbers(lines, its)
            rows = {n: mask(text, exhibit.findings, lines[n]) for n in (0, *numbers)}
            columns = len(Grid.of_csv(text[: lines[0][1]]).headings)
            masked_name = mask(name, exhibit.name_findings, (0, len(name)))
            block = table_block(masked_name, rows.pop(0), rows, len(lines) - 1, columns)
        else:
            parts = [mask(text, exhibit.findings, span) for span in _spans(exhibit, its)]
            block = text_block(mask(name, exhibit.name_findings, (0, len(name))), parts)
        blocks.texts.append(block)
        blocks.documents.append(exhibit.document)
        blocks.excerpts.extend(sorted(its, key=lambda excerpt: excerpt.passage.chunk.start))
    return blocks


def _by_exhibit(excerpts: Iterable[Excerpt]) -> dict[Exhibit, list[Excerpt]]:
    grouped: dict[Exhibit, list[Excerpt]] = {}
    for excerpt in excerpts:
        grouped.setdefault(excerpt.exhibit, []).append(excerpt)
    return grouped


def _spans(exhibit: Exhibit, excerpts: Sequence[Excerpt]) -> list[Span]:
    """In reading order, joined where they touch, and grown so that no value is cut."""
    text = exhibit.document.text
    wanted = [(excerpt.passage.chunk.start, excerpt.passage.chunk.end) for excerpt in excerpts]
    if exhibit.document.table:
        wanted.append((0, len(text.partition("\n")[0])))
    spans: list[Span] = []
    for start, end in sorted(wanted):
        if touched := findings_in(exhibit.findings, (start, end)):
            start, end = min(start, touched[0].start), max(end, touched[-1].end)
        if spans and not text[spans[-1][1] : start].strip():
            start, earlier_end = spans.pop()
            end = max(end, earlier_end)
        spans.append((start, end))
    return spans


def _row_numbers(
    lines: Sequence[Span], excerpts: Sequence[Excerpt]
) -> tuple[list[int], list[Excerpt]]:
    """The rows up to the cap, and the excerpts that gave them."""
    numbers: list[int] = []
    used = []
    for excerpt in excerpts:
        if len(numbers) < MOST_ROWS:
            chunk = excerpt.passage.chunk
            first, stop = bisect_left(lines, (chunk.start, 0)), bisect_right(lines, (chunk.end, 0))
            numbers += range(max(first, 1), stop)
            used.append(excerpt)
    return sorted(numbers[:MOST_ROWS]), used
