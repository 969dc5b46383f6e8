"""Cutting a text into overlapping chunks, at paragraphs and sentences."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from coatcheck.retrieval.documents.model import Span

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
