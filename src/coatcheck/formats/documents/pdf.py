"""The pages of a PDF."""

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


def _pages_of(data: bytes) -> _Pages:
    pages = _Pages()
    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise TooLarge(f"The PDF has over {MAX_PAGES:,} pages. Split it.")
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text:
                    pages.add(text.get_text_range())
            for bookmark in pdf.get_toc():
                if place := bookmark.get_dest():
                    pages.bookmarks.setdefault(
                        place.get_index(), section_name(bookmark.get_title())
                    )
    except pypdfium2.PdfiumError as error:
        is_encrypted = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        raise InvalidInput(_ENCRYPTED if is_encrypted else _DAMAGED) from None
    except UnicodeError:
        raise InvalidInput(_DAMAGED) from None
    return pages
