"""Detection over a whole document, before it is cut, so that no value is halved at an edge."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version

import msgspec

from coatcheck.formats.dates import is_date
from coatcheck.formats.documents.model import Document, Span, TableFacts
from coatcheck.masking.detection.detector import Detector, merge, outside_kept
from coatcheck.masking.detection.echo import echoes
from coatcheck.masking.detection.known_names import is_worth_knowing, name_key
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.structure.labels import FILE, PLAIN, SETTING, label_of
from coatcheck.masking.structure.private import Judge, drop_guesses
from coatcheck.masking.structure.tables import FIGURE, Grid, grids_in
from coatcheck.masking.values import MONEY_KINDS, Finding
from coatcheck.retrieval.documents.columns import read_numbers

_DIGITS = re.compile(r"(?:(?<![^\W\d])[.,])?\d(?:.*\d)?")
_SMALL_NUMBER = re.compile(r"\d{1,3}|(?:19|20)\d\d|[-+]?[\d.,]{1,6} ?%")
_MOST_WORDS_IN_A_NAME = 5


def _figures(grid: Grid, facts: TableFacts, currencies: Sequence[str]) -> Iterator[Finding]:
    """Under an unknown heading too, unless all are small, years or shares. A sign stays outside."""
    for column, heading in enumerate(grid.headings):
        kind = label_of(heading).kind if facts.has_header else ""
        is_money = kind in MONEY_KINDS
        cells = (grid.text[start:end] for start, end in grid.column(column))
        if not is_money and (
            kind not in ("", PLAIN, SETTING)
            or all(_SMALL_NUMBER.fullmatch(cell) for cell in cells if _DIGITS.search(cell))
        ):
            continue
        numbers = read_numbers(grid, column, facts.decimal_mark, currencies)
        for row in (*numbers.figures, *numbers.ambiguous, *numbers.not_numbers * is_money):
            money = numbers.figures[row].money if row in numbers.figures else None
            digits = _DIGITS.search(grid.text, *grid.rows[row][column])
            if digits and ((money and is_money) or not _is_written_date(grid.cell(row, column))):
                its_kind = kind if is_money else "amount" if money and money.currency else "number"
                yield Finding(*digits.span(), its_kind, "column.figure", money)


def _possible_names(grid: Grid) -> Iterator[Finding]:
    """Without headings, nothing says what a word is."""
    for start, end in (cell for row in grid.rows[1:] for cell in row):
        text = grid.text[start:end]
        is_words = len(text.split()) <= _MOST_WORDS_IN_A_NAME and not _DIGITS.search(text)
        if is_words and is_worth_knowing(text):
            yield Finding(start, end, "term", "column.unknown")


def _is_written_date(cell: str) -> bool:
    """A bare number can be a date too, but is far likelier an amount."""
    return not cell.replace(".", "", 1).isdecimal() and is_date(cell)


_END_OF_ROW = re.compile(r"[)\s-]*(?:[CD]r\.?)?\s*", re.IGNORECASE)
_LINE = re.compile(r".+")


def loose_figures(text: str) -> Iterator[Finding]:
    """A line is a table's row if it ends in a figure, or holds more than one."""
    for line in _LINE.finditer(text):
        figures = list(FIGURE.finditer(text, *line.span()))
        if len(figures) > 1 or (
            figures and _END_OF_ROW.fullmatch(text, figures[0].end(), line.end())
        ):
            yield from (Finding(*figure.span(), "number", "table.row") for figure in figures)


_RELEASE = version("coatcheck")
_EXTENSION = re.compile(
    r"\.(?:txt|md|markdown|html?|csv|tsv|xlsx?|pdf|docx|zip|json|ya?ml|py|js|ts)(?=/|$)", re.I
)
_WORD_JOINER = re.compile(r"[_/+.-]")


def detect_document(detector: Detector, document: Document, context: Context) -> list[Finding]:
    text, policy = document.text, detector.policy
    grids = [Grid.of_csv(text)] if document.table else list(grids_in(text))
    readable = cells_apart(grids[0]) if document.table else text
    recognised = detector.detect(readable, replace(context, profile=Profile.BALANCED))
    if document.table:
        recognised = list(within_cells(recognised, grids[0]))
    facts, judge, by_column = document.table or TableFacts(), Judge(text, policy), list[Finding]()
    for grid in grids:
        drop_guesses(recognised, grid, grid.headings)
        by_column += _figures(grid, facts, context.currencies)
        by_column += judge.table(grid, recognised, is_document=True)
        by_column += () if facts.has_header else _possible_names(grid)
        for column, heading in enumerate(grid.headings):
            for start, end in grid.column(column) if label_of(heading).kind == FILE else ():
                by_column += shifted(detect_name(detector, text[start:end], context), start)
    by_column = [f for f in outside_kept(by_column, policy) if _is_hidden(policy, text, f)]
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
