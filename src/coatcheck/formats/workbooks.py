"""The visible sheets of an Excel workbook, as tables."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import MAXYEAR, datetime, timedelta
from decimal import Decimal
from functools import partial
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
from coatcheck.formats.rows import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS
from coatcheck.formats.sources import byte_chunks, check_member
from coatcheck.formats.tables import Cell, Table, TableRow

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
        Table(name, partial(_rows, sheet, name), title=sheet.name)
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


def _rows(sheet: CalamineSheet, name: str) -> Iterator[TableRow]:
    for number, values in enumerate(sheet.iter_rows(), start=1):
        cells = [_cell(value) for value in values]
        if any(cell != "" for cell in cells):
            yield TableRow(f"{name}, row {number}", cells)


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # Fifteen digits are all that a spreadsheet shows; the rest is the float's noise.
        number = Decimal(f"{value:.15g}")
        return Decimal(f"{number:f}") if number.is_finite() else ""
    if isinstance(value, datetime) and value.year < MAXYEAR:
        # A time is stored as a fraction of a day, which can fall just short of its second.
        return (value + timedelta(milliseconds=5)).isoformat(timespec="seconds")
    return str(value).strip()
