"""Putting a document together from its paragraphs, and cutting it into overlapping chunks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import mend_surrogates
from coatcheck.formats.documents.model import MAX_NAME_LENGTH, Chunk, Document, Span, check_length

CHUNK_SIZE = 700
OVERLAP = 120

_PARAGRAPH = re.compile(r"\n\n\s*")
_SENTENCE = re.compile(r"""(?<=[.!?…।؟])["'”’)\]]*\s+|(?<=[。！？])\s*""")
_LINE = re.compile(r"\n\s*")
_WORD = re.compile(r"\s+")
_VISIBLE = re.compile(r"\S")
_NOT_IN_A_FOLDER_NAME = re.compile(r"[^\w-]+")
_LONGEST_FOLDER_NAME = 60


def cut(text: str, start: int, end: int) -> Iterator[Span]:
    """Spans that cover all but white space. None begins or ends with any."""
    end = start + len(text[start:end].rstrip())
    covered = start
    while fresh := _VISIBLE.search(text, covered, end):
        start = _overlap_start(text, start, covered)
        if start >= covered or fresh.start() >= start + CHUNK_SIZE // 2:
            start = fresh.start()
        stop = end if end - start <= CHUNK_SIZE else _best_stop(text, start)
        covered = start + len(text[start:stop].rstrip())
        yield start, covered


def label_for(name: str, number: int) -> str:
    stem = str(PurePosixPath(name)).removesuffix(PurePosixPath(name).suffix)
    folder = _NOT_IN_A_FOLDER_NAME.sub("_", stem).strip("_")[-_LONGEST_FOLDER_NAME:]
    return f"{folder or 'document'}/chunk_{number:03}"


def _best_stop(text: str, start: int) -> int:
    """The last break of the best kind in the chunk's second half."""
    limit = start + CHUNK_SIZE
    for kind in (_PARAGRAPH, _SENTENCE, _LINE, _WORD):
        if breaks := list(kind.finditer(text, start + CHUNK_SIZE // 2, limit)):
            return breaks[-1].end()
    return limit


def _overlap_start(text: str, start: int, end: int) -> int:
    """Where the next chunk takes up the one before: at a sentence if one begins in reach."""
    earliest = max(start, end - OVERLAP)
    for kind in (_SENTENCE, _LINE, _WORD):
        found = kind.search(text, earliest, end)
        if found and found.end() < end:
            return found.end()
    return earliest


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
