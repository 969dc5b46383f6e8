"""Rows of cells, from delimited text and from spreadsheets."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import MAXYEAR, datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile, ZipInfo

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.dates import is_date
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.rows import (
    CUT_SHORT,
    MAX_COLUMNS,
    MAX_ROW_LINES,
    MAX_TITLE_ROWS,
    MAX_WORKBOOK_BYTES,
    MAX_WORKBOOK_CELLS,
    SkippedRow,
)
from coatcheck.formats.sources import byte_chunks, check_member

# A table of cells, and delimited text as one. A broken row costs that row alone.
Cell = str | Decimal
"""A workbook's number is a Decimal, so that no decimal mark needs settling."""

TOO_MANY_CELLS = "it has more cells than the header; put quotes around text that has the separator"
TOO_WIDE = f"it has more than {MAX_COLUMNS} cells"
_MIN_COLUMNS = 3


@dataclass(frozen=True, slots=True)
class TableRow:
    place: str
    cells: list[Cell]
    may_be_cut: bool = False
    """It ends the file without a line break, and is shorter than the row above."""

    def texts(self) -> list[str]:
        return [str(cell) for cell in self.cells]

    def overflows(self, header: "TableRow") -> bool:
        """Whether it is longer than the header, with something past the last heading."""
        if len(self.cells) <= len(header.cells):
            return False
        width = max(at for at, heading in enumerate(header.cells, start=1) if heading != "")
        return any(cell != "" for cell in self.cells[width:])


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    rows: Callable[[], Iterator[TableRow | SkippedRow]]
    """Starts from the top at each call, and leaves out empty rows."""
    separator: str = ""
    title: str = ""
    """A sheet's own name. It may be private, so it belongs in no error."""

    def top(self) -> list[TableRow]:
        """The rows among which the header must be."""
        rows = islice(self.rows(), MAX_TITLE_ROWS + 1)
        return [row for row in rows if isinstance(row, TableRow)]

    def below(self, header: TableRow) -> Iterator[TableRow | SkippedRow]:
        rows = self.rows()
        for row in rows:
            if row.place == header.place:
                break
        return rows


def is_dated_row(row: TableRow) -> bool:
    """Whether it looks like data, even in a table whose header is unknown or missing."""
    return len(row.cells) >= _MIN_COLUMNS and any(map(is_date, row.texts()))


_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"  # in no text, so that a lone column may hold commas without quotes
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\n', re.IGNORECASE)
# How exports keep a spreadsheet from turning 00123 into a number.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_BROKEN = "its quotes do not pair up, or a cell is far longer than a message"


def candidate_tables(text: TextFile) -> list[Table]:
    """The text cut at each separator that it may have. The header tells which is right."""
    declared = _SEPARATOR_LINE.match(text.head)
    present = [separator for separator in _SEPARATORS if separator in text.head]
    separators = [declared[1]] if declared else [_ONE_COLUMN, *present]
    return [Table("", partial(_rows, text.lines, each), each) for each in separators]


class _Lines:
    """Feeds the csv module, and can take back the lines that a stray quote swallowed."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self.taken: list[str] = []
        self.number = 1
        """Of the first line taken."""

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if len(self.taken) >= MAX_ROW_LINES:
            raise csv.Error
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1]

    def start_row(self) -> None:
        self.number += len(self.taken)
        self.taken = []

    def keep_first_only(self) -> None:
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _rows(
    read_lines: Callable[[], Iterator[str]], separator: str
) -> Iterator[TableRow | SkippedRow]:
    lines = _Lines(read_lines())
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    widths = deque([0], maxlen=2)  # of the rows above
    after_broken_row = False
    while True:
        lines.start_row()
        place = f"line {lines.number}"
        try:
            cells = next(reader, None)
        except csv.Error:
            is_cut = not lines.taken[-1].endswith("\n") and len(lines.taken) == 1
            lines.keep_first_only()
            cells = _loosely_quoted(lines.taken[0], separator)
            if cells is None:
                after_broken_row = True
                yield SkippedRow(place, CUT_SHORT if is_cut else _BROKEN)
                continue
        if cells is None:
            return
        if not "".join(cells).strip() or _SEPARATOR_LINE.match(lines.taken[0]):
            continue
        if len(cells) > MAX_COLUMNS:
            yield SkippedRow(place, TOO_WIDE)
            continue
        if after_broken_row and len(cells) < min(widths):
            yield SkippedRow(place, "it seems to be part of the broken row above")
            continue
        may_be_cut = len(cells) < widths[-1] and not lines.taken[-1].endswith("\n")
        yield TableRow(place, [_cell(cell) for cell in cells], may_be_cut)
        widths.append(len(cells))
        after_broken_row = False


def _loosely_quoted(line: str, separator: str) -> list[str] | None:
    """A line whose quotes pair up, but that has something after a closing one."""
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return None
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _cell(text: str) -> Cell:
    text = text.strip()
    formula = _TEXT_FORMULA.fullmatch(text)
    return formula[1] if formula else text


_CELLS_TAG = b"sheetData"
_PLACE = re.compile(r"([A-Za-z]{0,7})([0-9]{1,10})")


def cells_spanned(archive: ZipFile, part: ZipInfo) -> int:
    """A part that is no sheet spans 0."""
    extent = _Extent()
    with archive.open(part) as stream:
        if _is_sheet(stream):
            parser = expat.ParserCreate()
            parser.StartElementHandler = extent.note
            stream.seek(0)
            try:
                parser.ParseFile(stream)
            except (expat.ExpatError, LookupError, ValueError):  # The last two: its encoding.
                raise BadZipFile from None
    return extent.height * extent.width


class _Extent:
    """A row or a cell may leave out its place, and then follows the one before it."""

    def __init__(self) -> None:
        self.height = self.width = 0
        self._row = self._cell_row = self._column = 0

    def note(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "row":
                self._row, self._column = _place(attributes)[0] or self._row + 1, 0
            case "c":
                row, column = _place(attributes)
                self._cell_row, self._column = row or self._row, column or self._column + 1
            case "v" | "is":
                self.height = max(self.height, self._cell_row)
                self.width = max(self.width, self._column)


def _place(attributes: dict[str, str]) -> tuple[int, int]:
    """The row and the column, with 0 for what is left out."""
    place = _PLACE.fullmatch(attributes.get("r", "0"))
    if place is None:
        raise BadZipFile
    column = 0
    for letter in place[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(place[2]), column


def _is_sheet(part: IO[bytes]) -> bool:
    tail = b""
    for chunk in byte_chunks(part):
        if _CELLS_TAG in tail + chunk:
            return True
        tail = chunk[-len(_CELLS_TAG) :]
    return False


def is_workbook(archive: ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def check_workbook_size(archive: ZipFile) -> None:
    """A sheet is loaded as one rectangle, so a lone far-off cell could take all memory."""
    parts = [member for member in archive.infolist() if member.filename.endswith((".xml", ".rels"))]
    for part in parts:
        check_member(part)
    if (
        sum(part.file_size for part in parts) > MAX_WORKBOOK_BYTES
        or sum(cells_spanned(archive, part) for part in parts) > MAX_WORKBOOK_CELLS
    ):
        raise TooLarge(
            f"The workbook unpacks to more than {MAX_WORKBOOK_BYTES >> 20} MB, or spans "
            f"more than {MAX_WORKBOOK_CELLS:,} cells. Save the sheet as CSV."
        )


def workbook_tables(stream: IO[bytes]) -> list[Table]:
    stream.seek(0)
    with _refusing_damage(), CalamineWorkbook.from_filelike(stream) as workbook:
        sheets = [
            workbook.get_sheet_by_name(sheet.name)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    # A sheet's name can be an account's number, so it is known by its position.
    names = [f"sheet {number}" for number in range(1, len(sheets) + 1)]
    return [
        Table(name, partial(_sheet_rows, sheet, name), title=sheet.name)
        for name, sheet in zip(names, sheets, strict=True)
        if sheet.start is not None
    ]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InvalidInput("The workbook is encrypted. Save it without its password.") from None
    except BaseException as error:
        # A panic in the library's Rust code is no Exception, and its class cannot be imported.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise InvalidInput(
            "This Office file is damaged, encrypted or not a workbook. "
            "Open it and save it as xlsx or CSV, without a password."
        ) from None


def _sheet_rows(sheet: CalamineSheet, name: str) -> Iterator[TableRow]:
    for number, values in enumerate(sheet.iter_rows(), start=1):
        cells = [_sheet_cell(value) for value in values]
        if any(cell != "" for cell in cells):
            yield TableRow(f"{name}, row {number}", cells)


def _sheet_cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # Fifteen digits are all that a spreadsheet shows; the rest is the float's noise.
        number = Decimal(f"{value:.15g}")
        return Decimal(f"{number:f}") if number.is_finite() else ""
    if isinstance(value, datetime) and value.year < MAXYEAR:
        # A time is stored as a fraction of a day, which can fall just short of its second.
        return (value + timedelta(milliseconds=5)).isoformat(timespec="seconds")
    return str(value).strip()
