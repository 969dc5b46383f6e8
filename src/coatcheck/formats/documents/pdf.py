"""The pages of a PDF, by PDFium, or by pypdf where that finds nothing."""

import io
import logging
import threading
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.documents.model import MAX_PAGES, Incoming, check_length
from coatcheck.formats.documents.prose import Block, prose_document, section_name, tidy

_ENCRYPTED = "The PDF is encrypted. Save a copy without its password."
_DAMAGED = "The PDF is damaged or cut short. Copy it again."
_SCANNED = "The PDF holds no text: it is scanned or blank. Run it through OCR first."
_MOST_NAMED_PAGES = 10

_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)  # Its warnings quote the file.


@dataclass(frozen=True, slots=True, repr=False)
class _Pages:
    texts: list[str] = field(default_factory=list)
    bookmarks: dict[int | None, str | None] = field(default_factory=dict)
    """The section that begins on a page, by the page's index."""

    def add(self, text: str) -> None:
        self.texts.append(tidy(text))
        check_length(sum(map(len, self.texts)))


def read_pdf(data: bytes, name: str) -> Incoming:
    pages = _by_pdfium(data)
    if pages is None or not any(pages.texts):
        pages = _by_pypdf(data) or pages
    if pages is None:
        raise InvalidInput(_DAMAGED)
    if not any(pages.texts):
        raise InvalidInput(_SCANNED)
    blocks = (Block(text, i + 1, pages.bookmarks.get(i)) for i, text in enumerate(pages.texts))
    empty = [str(number) for number, text in enumerate(pages.texts, start=1) if not text]
    named = ", ".join(empty[:_MOST_NAMED_PAGES]) + (", …" if empty[_MOST_NAMED_PAGES:] else "")
    omissions = [f"these pages are scanned or blank, and hold no text: {named}"] if empty else []
    return Incoming(prose_document(name, blocks), "PDF", omissions=omissions)


def _by_pdfium(data: bytes) -> _Pages | None:
    pages = _Pages()
    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as pdf:
            _check_page_count(len(pdf))
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text:
                    pages.add(text.get_text_range())
            for bookmark in pdf.get_toc():
                if place := bookmark.get_dest():
                    pages.bookmarks.setdefault(
                        place.get_index(), section_name(bookmark.get_title())
                    )
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise InvalidInput(_ENCRYPTED) from None
        return None
    except UnicodeError:
        return None
    return pages


def _by_pypdf(data: bytes) -> _Pages | None:
    from pypdf import PdfReader

    pages = _Pages()
    try:
        reader = PdfReader(io.BytesIO(data))
        _check_page_count(len(reader.pages))
        for page in reader.pages:
            pages.add(page.extract_text())
    except TooLarge:
        raise
    except Exception:  # On a damaged file, pypdf raises errors of every kind.
        return None
    return pages if pages.texts else None


def _check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"The PDF has over {MAX_PAGES:,} pages. Split it.")
