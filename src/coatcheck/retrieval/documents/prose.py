"""Putting a document together from its paragraphs, keeping their pages and sections."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from coatcheck.errors import InvalidInput
from coatcheck.retrieval.documents.chunking import cut, label_for
from coatcheck.retrieval.documents.limits import MAX_NAME_LENGTH, check_length
from coatcheck.retrieval.documents.model import Chunk, Document
from coatcheck.retrieval.readers.decoding import mend_surrogates

_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffc\ufffe]")
_BLANK_LINES = re.compile(r"\n{3,}")
_LONGEST_SECTION = 200


@dataclass(frozen=True, slots=True, repr=False)
class Block:
    """A paragraph, a table or a page."""

    text: str
    page: int | None = None
    opens: str | None = None
    """The section that begins with it."""


def tidy(text: str) -> str:
    """With one kind of line end, no control characters, and no more than one blank line."""
    lines = _NOT_TEXT.sub("", _LINE_END.sub("\n", mend_surrogates(text))).split("\n")
    return _BLANK_LINES.sub("\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def clean_name(name: str) -> str:
    return one_line(name.replace("\\", "/"))[-MAX_NAME_LENGTH:].strip() or "untitled"


def section_name(heading: str) -> str | None:
    return one_line(heading)[:_LONGEST_SECTION].strip() or None


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """A table among paragraphs, in the form by which its columns are found again."""
    cleaned = ([one_line(cell).replace("|", "¦") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in cleaned if any(cells))


def prose_document(name: str, blocks: Iterable[Block]) -> Document:
    """A chunk may run over a page's end, but never over a section's."""
    texts: list[str] = []
    starts: list[int] = []
    pages: list[int | None] = []
    sections: list[tuple[int, str | None]] = [(0, None)]
    length, is_bare_heading = 0, False
    for block in blocks:
        if not (text := tidy(block.text)):
            continue
        if block.opens:
            # A heading with nothing under it goes with the next.
            sections.append((sections.pop()[0] if is_bare_heading else length, block.opens))
        is_bare_heading = one_line(text) == block.opens
        texts.append(text)
        starts.append(length)
        pages.append(block.page)
        check_length(length + len(text))
        length += len(text) + 2
    if not texts:
        raise InvalidInput("It holds no text.")
    whole = "\n\n".join(texts)
    chunks: list[Chunk] = []
    for (begin, section), (finish, _) in pairwise([*sections, (len(whole), None)]):
        for start, end in cut(whole, begin, finish):
            first, last = (pages[bisect_right(starts, at) - 1] for at in (start, end - 1))
            page = None if first is None else str(first) if first == last else f"{first}-{last}"
            chunks.append(Chunk(start, end, label_for(name, len(chunks) + 1), section, page))
    return Document(name, whole, chunks)
