"""Detection over a whole document, before it is cut, so that no value is halved at an edge."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

import msgspec

from coatcheck.formats.dates import is_date
from coatcheck.formats.documents.model import Document, Span, TableFacts
from coatcheck.formats.documents.tables import FILE, NOT_KINDS, PLACE, PLAIN, Grid, kind_under
from coatcheck.masking.detection.detector import Detector, merge
from coatcheck.masking.detection.echo import echoes
from coatcheck.masking.detection.known_names import is_worth_knowing, name_key
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.values import DATE, MONEY_KINDS, Finding
from coatcheck.retrieval.documents.columns import NumberColumn, read_numbers

_RULE = "column"
_BAR_TABLE = re.compile(r"(?:^[ \t]*\|[^\n]*\|(?:\n|\Z))+", re.MULTILINE)
_BAR_ROW = re.compile(r"^(?![ \t|:-]*$)[^\n]+", re.MULTILINE)
_BAR_CELL = re.compile(r"\| *+([^|]*[^| ])? *+(?=\|)")
_DIGITS = re.compile(r"(?:(?<![^\W\d])[.,])?\d(?:.*\d)?")
_NO_VALUE = re.compile(r"\W*|n/?a|none|null|nil|unknown|(?:grand |sub-?)?totals?:?", re.IGNORECASE)
_SMALL_NUMBER = re.compile(r"\d{1,3}|(?:19|20)\d\d|[-+]?[\d.,]{1,6} ?%")
# Where this share of a column is recognised as one kind, the rest is taken to be that kind too.
_LEAST_SHARE = 1 / 3
_MOST_WORDS_IN_A_NAME = 5


def bar_tables(text: str) -> Iterator[Grid]:
    """The tables among a text's paragraphs, whose cells stand between bars."""
    for table in _BAR_TABLE.finditer(text):
        rows = [
            [cell.span(1) if cell[1] else (0, 0) for cell in _BAR_CELL.finditer(text, *row.span())]
            for row in _BAR_ROW.finditer(text, *table.span())
        ]
        if rows:
            yield Grid(text, rows)


@dataclass(frozen=True, slots=True, repr=False)
class TableScan:
    grid: Grid
    facts: TableFacts
    currencies: Sequence[str]

    def by_heading(self) -> Iterator[Finding]:
        """Also where the headings run down the side, as in a form."""
        for column, heading in enumerate(self.grid.headings):
            kind = kind_under(heading) if self.facts.has_header else None
            if kind in MONEY_KINDS:
                yield from self._figures(column, kind)
            elif kind in (None, PLAIN):
                yield from self._figures(column, None)
            elif kind not in NOT_KINDS and not self._is_form():
                yield from self._cells(self.grid.column(column), kind)
        yield from self._beside_labels()

    def file_names(self) -> Iterator[Span]:
        for column, heading in enumerate(self.grid.headings):
            if kind_under(heading) == FILE:
                yield from self.grid.column(column)

    def by_company(self, recognised: Sequence[Finding]) -> Iterator[Finding]:
        """Under a heading that says nothing, a cell is what its neighbours were recognised as."""
        starts = [finding.start for finding in recognised]
        for column, heading in enumerate(self.grid.headings):
            if self.facts.has_header and kind_under(heading) not in (None, PLAIN):
                continue
            cells = self.grid.column(column)
            kinds: Counter[str] = Counter()
            for start, end in cells:
                for found in recognised[bisect_left(starts, start) : bisect_left(starts, end)]:
                    is_most_of_it = (found.end - found.start) * 2 > end - start
                    kinds[found.kind] += is_most_of_it and not found.money and found.kind != DATE
            kind, count = max(kinds.items(), key=lambda seen: seen[1], default=("", 0))
            if count and count >= len(cells) * _LEAST_SHARE:
                yield from self._cells(cells, kind)
            elif not self.facts.has_header:
                yield from self._cells(list(filter(self._may_be_a_name, cells)), "term")

    def _is_form(self) -> bool:
        """Two columns, the first of labels such as Name and Salary. Its top row is no header."""
        if len(self.grid.rows[0]) != 2 or kind_under(self.grid.cell(0, 1)):
            return False
        labels = [self.grid.cell(row, 0) for row in range(min(len(self.grid.rows), 50))]
        return all(kind_under(label) or not is_worth_knowing(label) for label in labels) and (
            sum(kind_under(label) is not None for label in labels) * 2 > len(labels)
        )

    def _beside_labels(self) -> Iterator[Finding]:
        if len(self.grid.rows[0]) != 2 or kind_under(self.grid.cell(0, 1)) not in (None, PLAIN):
            return
        for row, cells in enumerate(self.grid.rows):
            kind = kind_under(self.grid.cell(row, 0))
            if kind in MONEY_KINDS and (row or self._is_form()):
                yield from self._figure(row, 1, kind, None)
            elif kind and kind not in NOT_KINDS and (row or self._is_form()):
                yield from self._cells(cells[1:2], kind)

    def _figures(self, column: int, kind: str | None) -> Iterator[Finding]:
        """Under an unknown heading, figures are masked unless all are small, years or shares."""
        cells = [self.grid.text[start:end] for start, end in self.grid.column(column)]
        if kind is None and all(_SMALL_NUMBER.fullmatch(c) for c in cells if _DIGITS.search(c)):
            return
        numbers = read_numbers(self.grid, column, self.facts.decimal_mark, self.currencies)
        rows = [*numbers.figures, *numbers.ambiguous, *(numbers.not_numbers if kind else ())]
        for row in rows:
            figure = numbers.figures.get(row)
            its_kind = kind or ("amount" if figure and figure.money.currency else "number")
            if kind or not _is_written_date(self.grid.cell(row, column)):
                yield from self._figure(row, column, its_kind, numbers)

    def _figure(
        self, row: int, column: int, kind: str, numbers: NumberColumn | None
    ) -> Iterator[Finding]:
        """A currency's sign and a minus stay outside."""
        cells = self.grid.rows[row]
        digits = _DIGITS.search(self.grid.text, *cells[column]) if column < len(cells) else None
        figure = numbers.figures.get(row) if numbers else None
        if digits and (figure or not _is_written_date(self.grid.cell(row, column))):
            yield Finding(*digits.span(), kind, _RULE, figure.money if figure else None)

    def _cells(self, cells: Sequence[Span], kind: str) -> Iterator[Finding]:
        for start, end in cells:
            if not _NO_VALUE.fullmatch(self.grid.text, start, end):
                yield Finding(start, end, kind, _RULE)

    def _may_be_a_name(self, cell: Span) -> bool:
        text = self.grid.text[cell[0] : cell[1]]
        is_words = len(text.split()) <= _MOST_WORDS_IN_A_NAME and not _DIGITS.search(text)
        return is_words and is_worth_knowing(text)


def _is_written_date(cell: str) -> bool:
    """A bare number can be a date too, but is far likelier an amount."""
    return not cell.replace(".", "", 1).isdecimal() and is_date(cell)


# Grouped, with two decimals, or long; and no part of a date, a time, a version or a percentage.
_FIGURE = re.compile(
    r"""(?<![\w.,:/])(?<!\d-)
        (?: \d{1,3} (?:[,.']\d{2,3}){0,6} [,.']\d{3} (?:[.,]\d\d)? | \d{1,15} [.,]\d\d | \d{5,20} )
        (?![\d%]|[.,:/-]\d)""",
    re.VERBOSE,
)
_END_OF_ROW = re.compile(r"[)\s-]*(?:[CD]r\.?)?\s*", re.IGNORECASE)
_LINE = re.compile(r".+")


def loose_figures(text: str) -> Iterator[Finding]:
    """A line is a table's row if it ends in a figure, or holds more than one."""
    for line in _LINE.finditer(text):
        figures = list(_FIGURE.finditer(text, *line.span()))
        if len(figures) > 1 or (
            figures and _END_OF_ROW.fullmatch(text, figures[0].end(), line.end())
        ):
            yield from (Finding(*figure.span(), "number", "table.row") for figure in figures)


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
