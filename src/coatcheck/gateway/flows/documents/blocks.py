"""From excerpts to masked DATA BLOCKs within a budget."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from coatcheck.gateway.flows.documents.excerpts import Excerpt, Exhibit
from coatcheck.masking.detection.merging import merge
from coatcheck.masking.findings import Finding
from coatcheck.masking.masker import Masker
from coatcheck.masking.placeholders import Masked
from coatcheck.masking.policy.rules import Action, Policy
from coatcheck.prompts.data_block import MOST_ROWS, table_block, text_block
from coatcheck.retrieval.documents.grid import Grid, lines_of
from coatcheck.retrieval.documents.model import Document, Span
from coatcheck.retrieval.documents.privacy.detection import (
    cells_apart,
    findings_in,
    shifted,
    within_cells,
    without_places,
    without_plain_headings,
)
from coatcheck.retrieval.documents.provenance import record_citations
from coatcheck.storage.store import Transaction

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
                found = without_places(within_cells(found, rows), rows, header.headings)
                found = without_plain_headings(found, [header] if span[0] == 0 else [])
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
