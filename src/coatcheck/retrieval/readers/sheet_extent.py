"""How far the filled cells of an xlsx sheet reach, found without loading it."""

import re
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile, ZipInfo

from coatcheck.retrieval.readers.sources import byte_chunks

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
