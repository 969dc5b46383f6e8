"""Finding the tables in a text, whole or cut short: delimited, drawn, HTML, SQL and JSON rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from coatcheck.masking.structure.labels import NOT_KINDS, label_of

Span = tuple[int, int]

_LINE = re.compile(r"[^\r\n]+")
_CSV_CELL = re.compile(r'"(?P<quoted>(?:[^"]|"")*+)"(?=,|$)|(?P<bare>[^,]*)')


@dataclass(frozen=True, slots=True, repr=False)
class Grid:
    """Where the cells of a table stand in a text. The first row is the header."""

    text: str
    rows: list[list[Span]]

    @classmethod
    def of_csv(cls, text: str) -> Self:
        return cls(text, [list(_cells(text, line, _CSV_CELL)) for line in lines_of(text)])

    @property
    def headings(self) -> list[str]:
        return [self.text[start:end] for start, end in self.rows[0]]

    def cell(self, row: int, column: int) -> str:
        start, end = self.rows[row][column] if column < len(self.rows[row]) else (0, 0)
        return self.text[start:end]

    def column(self, column: int) -> list[Span]:
        """Its cells below the header, without the empty ones."""
        cells = (row[column] for row in self.rows[1:] if column < len(row))
        return [(start, end) for start, end in cells if start < end]


def lines_of(text: str) -> list[Span]:
    return [line.span() for line in _LINE.finditer(text)]


def grids_in(text: str) -> Iterator[Grid]:
    if "\n" in text or "\r" in text:
        yield from _in_lines(text)
    if "<" in text:
        yield from _in_html(text)
    yield from in_brackets(text)


def trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _cells(text: str, line: Span, pattern: re.Pattern[str]) -> Iterator[Span]:
    start, end = line
    while start <= end and (cell := pattern.match(text, start, end)):
        yield cell.span(cell.lastgroup or 0)
        start = cell.end() + 1


# A row for each line.
_BARS = "|│┃"
_SPACES = "  "
_SPLIT = {
    mark: re.compile(
        rf"""\ *+"(?P<quoted>(?:[^"]|"")*+)"\ *+(?=[{mark}]|$)
           | \ *+'(?P<single>[^']*+)'\ *+(?=[{mark}]|$) | (?P<bare>[^{mark}]*)""",
        re.VERBOSE,
    )
    for mark in f"\t{_BARS};,"
}
_ALIGNED_CELL = re.compile(r"\S+(?: \S+)*")
_RULE = re.compile(r"[-=+:|─-╿\s]+")
_INTRODUCTION = re.compile(r"[^|\t,;]{0,200}: ")
_HEADING = re.compile(r"(?:[*_`\[]{0,2}[^\W\d][\w%#/().'$€£₹*`\]-]*(?: [\w%#/().'$€£₹*`-]+){0,4})?")
_LONGEST_HEADER = 4000
# Grouped, with two decimals, or long; and no part of a date, a time, a version or a percentage.
FIGURE = re.compile(
    r"""(?<![\w.,:/])(?<!\d-)
        (?: \d{1,3} (?:[,.']\d{2,3}){0,6} [,.']\d{3} (?:[.,]\d\d)? | \d{1,15} [.,]\d\d | \d{5,20} )
        (?![\d%]|[.,:/-]\d)""",
    re.VERBOSE,
)
_DATE = re.compile(r"(?<!\d)\d{1,4}[-/.]\d\d?[-/.]\d{1,4}")
_WORDS_ALONE = re.compile(r"\s*[^\W\d_][^\W\d]*(?: [^\W\d]+){1,11}\s*")
_WORD = re.compile(r"\S+")


def _in_lines(text: str) -> Iterator[Grid]:
    lines = [line for line in lines_of(text) if not _RULE.fullmatch(text, *line)]
    at = 0
    while at < len(lines) - 1:
        start, end = lines[at]
        grid = None
        if end - start <= _LONGEST_HEADER:
            header, below = text[start:end].strip(" "), text[slice(*lines[at + 1])]
            for mark in filter(header.__contains__, (*_SPLIT, _SPACES)):
                if mark in below and (grid := _split_at(text, lines, at, mark)):
                    break
            grid = grid or _without_marks(text, lines, at)
        if grid:
            yield grid
        while grid and at + 1 < len(lines) and lines[at + 1][0] <= max(grid.rows[-1])[0]:
            at += 1
        at += 1


def _split_at(text: str, lines: Sequence[Span], first: int, mark: str) -> Grid | None:
    start, end = lines[first]
    introduction = _INTRODUCTION.match(text, start, end)
    header = _row(text, (introduction.end() if introduction else start, end), mark)
    if mark == _SPACES and text[start:end].islower():  # A data frame may leave a single space.
        header = [word.span() for word in _WORD.finditer(text, start, end)]
    if not _is_header([text[a:b] for a, b in header], mark, text[start:end]):
        return None
    rows = [header]
    for at in range(first + 1, len(lines)):
        row = _row(text, lines[at], mark)
        if mark == _SPACES and len(row) == len(header) + 1 and text[slice(*row[0])].isdigit():
            del row[0]  # A data frame's index has no heading.
        if len(row) < 2 or (len(row) != len(header) and mark == _SPACES):
            break
        if len(row) != len(header) and mark == "," and ", " in text[slice(*lines[at])]:
            break  # Prose again, where a row that is cut short would go on.
        rows.append(row)
    return Grid(text, rows) if len(rows) > 1 else None


def _row(text: str, line: Span, mark: str) -> list[Span]:
    if mark == _SPACES:
        return [cell.span() for cell in _ALIGNED_CELL.finditer(text, *line)]
    if mark in _BARS:
        start, end = trimmed(text, *line)
        line = start + text.startswith(mark, start), end - text.endswith(mark, start, end)
    return [trimmed(text, *cell) for cell in _cells(text, line, _SPLIT[mark])]


def _is_header(headings: Sequence[str], mark: str, line: str) -> bool:
    """Prose and code have commas and spaces too, so those need headings that are known."""
    worded = [each for each in headings if _HEADING.fullmatch(each) or not each.isascii()]
    if len(headings) < 2 or len(worded) * 4 < len(headings) * 3:
        return False
    if mark in f"\t{_BARS}":
        return True
    is_tight = mark != _SPACES and f"{mark} " not in line
    known = sum(bool(label_of(heading).kind) for heading in worded)
    if is_tight:
        return known > 0 or len(headings) > 2
    return known >= max(2, len(headings) / 2) and not line.rstrip().endswith((",", ";", ")", ":"))


def _without_marks(text: str, lines: Sequence[Span], first: int) -> Grid | None:
    """As a PDF gives a table. Only figures and dates show to which heading they belong."""
    if not (_WORDS_ALONE.fullmatch(text, *lines[first]) and _telling_cells(text, lines[first + 1])):
        return None
    words = [(word.span(), label_of(word[0])) for word in _WORD.finditer(text, *lines[first])]
    private = {label.kind: span for span, label in words if label.kind not in ("", *NOT_KINDS)}
    money, ids = private.get("amount") or private.get("balance"), private.get("id")
    if not (money or ids) or sum(bool(label.kind) for _, label in words) < max(2, len(words) / 2):
        return None
    none = (0, 0)
    rows = [[money or none, ids or none]]
    for at in range(first + 1, len(lines)):
        if not (cells := _telling_cells(text, lines[at])):
            break
        rows += ([cell, none] if money and is_figure else [none, cell] for cell, is_figure in cells)
    return Grid(text, rows)


def _telling_cells(text: str, line: Span) -> list[tuple[Span, bool]]:
    found = (match for pattern in (FIGURE, _DATE) for match in pattern.finditer(text, *line))
    return [(match.span(), match.re is FIGURE) for match in found]


_HTML = re.compile(
    r"""<(?P<table>table)\b | <(?P<row>tr)\b
      | <t[dh]\b[^<>]{0,500}> (?:\s*+<(?!/?t[dhr]\b)[^<>]{0,500}>){0,9}
        (?P<cell>[^<]*+(?=<)|[^<\n]*)""",
    re.VERBOSE | re.IGNORECASE,
)


def _in_html(text: str) -> Iterator[Grid]:
    tables: list[list[list[Span]]] = [[[]]]
    for tag in _HTML.finditer(text):
        if tag["table"]:
            tables.append([[]])
        elif tag["row"]:
            tables[-1].append([])
        else:
            tables[-1][-1].append(trimmed(text, *tag.span("cell")))
    for table in tables:
        if rows := list(filter(None, table)):
            yield Grid(text, rows)


_ITEM = r"""(?: [NE]?'(?:[^'\\]|\\.|'')*+' | "(?:[^"\\]|\\.)*+" | `[^`]*+`
              | [^\s,'"()\[\]{}]++ (?:\([^()]{0,200}\))? )"""
_NAME = r"""["'`]?[^\W\d][\w ]{0,40}+["'`]?"""
_HEADER_IN_BRACKETS = re.compile(
    rf"""[(\[] \s*+ {_NAME} (?:\s*+,\s*+ {_NAME}){{0,200}}+ \s*+
         (?: \) \s*+ (?i:values) \s*+ (?=\()
           | \] \s*+,\s*+ (?:["']\w++["']\s*+:\s*+\[\s*+)? (?=\[) )""",
    re.VERBOSE,
)
_OPENS_A_ROW = re.compile(r"[\s,]*+[(\[]")
_NEXT_ITEM = re.compile(rf"\s*+ (?P<item>{_ITEM}) (?:::\w+)? \s*+ (?P<mark>[,)\]]?)", re.VERBOSE)
_QUOTED = re.compile(r"""[NE]?(["'`])(.*)\1""", re.DOTALL)


def in_brackets(text: str) -> Iterator[Grid]:
    """`(a, b) VALUES (1, 2)`, `"columns": ["a", "b"], "rows": [[1, 2]]` and lists of lists."""
    position = 0
    while header := _HEADER_IN_BRACKETS.search(text, position):
        rows, position = [_items(text, header.start() + 1)[0]], header.end()
        while opening := _OPENS_A_ROW.match(text, position):
            row, position = _items(text, opening.end())
            rows.append(row)
        if len(rows[0]) > 1 or text[header.start()] == "(":
            yield Grid(text, rows)


def _items(text: str, position: int) -> tuple[list[Span], int]:
    cells = []
    while item := _NEXT_ITEM.match(text, position):
        quoted, position = _QUOTED.fullmatch(text, *item.span("item")), item.end()
        cells.append(quoted.span(2) if quoted else item.span("item"))
        if item["mark"] != ",":
            break
    return cells, position
