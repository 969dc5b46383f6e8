"""The pages of a PDF, and the lines that are printed on them."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import IO, NamedTuple

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDFText_GetUnicode

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.documents.model import MAX_PAGES, Incoming, check_length
from coatcheck.formats.documents.prose import Block, prose_document, section_name, tidy

_ENCRYPTED = "The PDF is encrypted. Save a copy without its password."
_DAMAGED = "The PDF is damaged or cut short. Copy it again."
_SCANNED = "The PDF holds no text: it is scanned or blank. Run it through OCR first."
_MOST_NAMED_PAGES = 10
_MOST_LETTERS_A_PAGE = 50_000

_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents.


@dataclass(frozen=True, slots=True, repr=False)
class _Pages:
    texts: list[str] = field(default_factory=list)
    bookmarks: dict[int | None, str | None] = field(default_factory=dict)
    """The section that begins on a page, by the page's index."""

    def add(self, text: str) -> None:
        self.texts.append(tidy(text))
        check_length(sum(map(len, self.texts)))


def read_pdf(data: bytes, name: str) -> Incoming:
    pages = _pages_of(data)
    if not any(pages.texts):
        raise InvalidInput(_SCANNED)
    blocks = (Block(text, i + 1, pages.bookmarks.get(i)) for i, text in enumerate(pages.texts))
    empty = [str(number) for number, text in enumerate(pages.texts, start=1) if not text]
    named = ", ".join(empty[:_MOST_NAMED_PAGES]) + (", …" if empty[_MOST_NAMED_PAGES:] else "")
    omissions = [f"these pages are scanned or blank, and hold no text: {named}"] if empty else []
    return Incoming(prose_document(name, blocks), "PDF", omissions=omissions)


@contextmanager
def open_pdf(data: bytes | IO[bytes]) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise TooLarge(f"The PDF has over {MAX_PAGES:,} pages. Split it.")
            yield pdf
    except pypdfium2.PdfiumError as error:
        is_encrypted = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        raise InvalidInput(_ENCRYPTED if is_encrypted else _DAMAGED) from None
    except UnicodeError:
        raise InvalidInput(_DAMAGED) from None


def _pages_of(data: bytes) -> _Pages:
    pages = _Pages()
    with open_pdf(data) as pdf:
        for page in pdf:
            with closing(page), closing(page.get_textpage()) as text:
                pages.add(text.get_text_range())
        for bookmark in pdf.get_toc():
            if place := bookmark.get_dest():
                pages.bookmarks.setdefault(place.get_index(), section_name(bookmark.get_title()))
    return pages


class Letter(NamedTuple):
    text: str
    left: float
    right: float


@dataclass(frozen=True, slots=True, repr=False)
class PrintedLine:
    page: int
    letters: list[Letter]
    """From the left. A gap between columns is two spaces."""

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters)


def printed_lines(pdf: pypdfium2.PdfDocument, most_pages: int) -> Iterator[PrintedLine]:
    """As they stand on the page, in whichever order they were drawn."""
    for index in range(min(len(pdf), most_pages)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
            if (count := text.count_chars()) > _MOST_LETTERS_A_PAGE:
                return
            boxes = [
                (text.get_charbox(at, loose=True), letter)
                for at in range(count)
                if (letter := chr(FPDFText_GetUnicode(text, at))).isprintable() and letter != " "
            ]
        boxes.sort(key=lambda found: -found[0][1])
        line: list[Letter] = []
        for at, ((left, bottom, right, top), letter) in enumerate(boxes):
            line.append(Letter(letter, left, right))
            if at + 1 == len(boxes) or bottom - boxes[at + 1][0][1] > (top - bottom) / 3:
                yield PrintedLine(index + 1, _spaced(line, top - bottom))
                line = []


def _spaced(letters: list[Letter], height: float) -> list[Letter]:
    spaced: list[Letter] = []
    for letter in sorted(letters, key=lambda letter: letter.left):
        gap = letter.left - spaced[-1].right if spaced else 0
        spaced += [Letter(" ", letter.left, letter.left)] * ((gap > height / 7) + (gap > height))
        spaced.append(letter)
    return spaced
