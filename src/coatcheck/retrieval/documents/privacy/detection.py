"""Detection over a whole document, before it is cut, so that no value is halved at an edge."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version

import msgspec

from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.echo import echoes
from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.detection.merging import merge
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.ordinary import is_ordinary
from coatcheck.masking.policy.rules import Action, Policy
from coatcheck.retrieval.documents.grid import Grid
from coatcheck.retrieval.documents.headings import PLACE, kind_under
from coatcheck.retrieval.documents.model import Document, Span, TableFacts
from coatcheck.retrieval.documents.privacy.loose_figures import loose_figures
from coatcheck.retrieval.documents.privacy.tables import TableScan, bar_tables

_RELEASE = version("coatcheck")
_EXTENSION = re.compile(
    r"\.(?:txt|md|markdown|html?|csv|tsv|xlsx?|pdf|docx|zip|json|ya?ml|py|js|ts)(?=/|$)", re.I
)
_GUESSED_PERSON = "person."
_WORD_JOINER = re.compile(r"[_/+.-]")


def detect_document(detector: Detector, document: Document, context: Context) -> list[Finding]:
    text, policy = document.text, detector.policy
    grids = [Grid.of_csv(text)] if document.table else list(bar_tables(text))
    scans = [TableScan(g, document.table or TableFacts(), context.currencies) for g in grids]
    readable = cells_apart(grids[0]) if document.table else text
    recognised = detector.detect(readable, replace(context, profile=Profile.BALANCED))
    if document.table:
        recognised = without_places(within_cells(recognised, grids[0]), grids[0], grids[0].headings)
    recognised = without_plain_headings(recognised, grids)
    by_column = [
        finding
        for scan in scans
        for finding in (*scan.by_heading(), *scan.by_company(recognised))
        if _is_hidden(policy, text, finding)
    ]
    for start, end in (cell for scan in scans for cell in scan.file_names()):
        by_column += shifted(detect_name(detector, text[start:end], context), start)
    if any(chunk.page for chunk in document.chunks):
        by_column += (f for f in loose_figures(text) if _is_hidden(policy, text, f))
    if not by_column:
        return recognised
    # A column's reading of a figure comes first: it knows the decimal mark and the currency.
    figures = [finding for finding in by_column if finding.money]
    found = merge(text, [*figures, *recognised, *by_column], policy)
    values = {(text[f.start : f.end], f.kind) for f in by_column if not f.money}
    echoed = echoes([(readable, [])], sorted(values), policy)[0]
    return merge(
        text, [*found, *(within_cells(echoed, grids[0]) if document.table else echoed)], policy
    )


def detect_name(detector: Detector, name: str, context: Context) -> list[Finding]:
    """Strictly, since a name such as `ilse_varga_payslip.pdf` has no sentence to give a cue."""
    bare = _EXTENSION.sub(lambda extension: " " * len(extension[0]), name)
    as_words = replace(context, profile=Profile.STRICT, is_question=True)
    as_typed = replace(context, profile=Profile.BALANCED)
    found = [
        *detector.detect(bare, as_typed),
        *detector.detect(_WORD_JOINER.sub(" ", bare), as_words),
    ]
    return merge(name, found, detector.policy)


def cells_apart(grid: Grid) -> str:
    """The same length, with bars for commas and no quotes, so that `25,300` is not one number."""
    pieces, cursor = [], 0
    for start, end in (cell for row in grid.rows for cell in row):
        between = grid.text[cursor:start].replace(",", "|").replace('"', " ")
        pieces += [between, grid.text[start:end]]
        cursor = end
    return "".join(pieces).ljust(len(grid.text))


def within_cells(findings: Iterable[Finding], grid: Grid) -> Iterator[Finding]:
    """One that runs over several cells is cut up, so that a row keeps its columns."""
    cells = [cell for row in grid.rows for cell in row if cell[0] < cell[1]]
    for finding in findings:
        first = bisect_right(cells, finding.start, key=lambda cell: cell[1])
        last = bisect_left(cells, finding.end, key=lambda cell: cell[0])
        for start, end in cells[first:last]:
            if start <= finding.start and finding.end <= end:
                yield finding
            else:
                span = max(start, finding.start), min(end, finding.end)
                yield Finding(*span, finding.kind, finding.rule)


def without_plain_headings(findings: list[Finding], grids: Iterable[Grid]) -> list[Finding]:
    """A row of capitalised words looks like names, but the model needs its columns' headings."""
    plain = {
        (start, end)
        for grid in grids
        for start, end in grid.rows[0]
        if all(map(is_ordinary, grid.text[start:end].split()))
    }
    return [f for f in findings if not (f.kind == "term" and (f.start, f.end) in plain)]


def without_places(
    findings: Iterable[Finding], rows: Grid, headings: Sequence[str]
) -> list[Finding]:
    """Under `city`, York is no person. A name that the owner is known to have met still is."""
    columns = {at for at, heading in enumerate(headings) if kind_under(heading) == PLACE}
    places = [cell for row in rows.rows for at, cell in enumerate(row) if at in columns]

    def is_a_place(found: Finding) -> bool:
        at = bisect_right(places, found.start, key=lambda cell: cell[0]) - 1
        is_guess = found.kind == "person" and found.rule.startswith(_GUESSED_PERSON)
        return is_guess and at >= 0 and found.end <= places[at][1]

    return [finding for finding in findings if not is_a_place(finding)]


def findings_in(findings: Sequence[Finding], span: Span) -> Sequence[Finding]:
    """Of sorted findings, those that touch the span."""
    first = bisect_right(findings, span[0], key=lambda finding: finding.end)
    return findings[first : bisect_left(findings, span[1], key=lambda finding: finding.start)]


def shifted(findings: Iterable[Finding], by: int) -> list[Finding]:
    return [found._replace(start=found.start + by, end=found.end + by) for found in findings]


def pack_findings(findings: list[Finding], policy: Policy, context: Context) -> bytes:
    return _conditions(policy, context) + msgspec.json.encode(findings)


def unpack_findings(packed: bytes, policy: Policy, context: Context) -> list[Finding] | None:
    """None if they were found under another policy, or by another release."""
    conditions = _conditions(policy, context)
    if not packed.startswith(conditions):
        return None
    return msgspec.json.decode(packed[len(conditions) :], type=list[Finding])


def _conditions(policy: Policy, context: Context) -> bytes:
    return f"{_RELEASE} {policy.version} {','.join(context.currencies)}\n".encode()


def _is_hidden(policy: Policy, text: str, finding: Finding) -> bool:
    if policy.action_for(finding.kind) is Action.KEEP:
        return False
    spared = policy.never_mask_keys
    return not spared or name_key(text[finding.start : finding.end]) not in spared
