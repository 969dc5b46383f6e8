"""The visible sheets of an Excel workbook, as tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import MAXYEAR, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import IO
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.retrieval.readers.archives import check_member
from coatcheck.retrieval.readers.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS
from coatcheck.retrieval.readers.sheet_extent import cells_spanned
from coatcheck.retrieval.readers.tables import Cell, Table, TableRow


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
