"""Cutting a text into words without a step of Python for each."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate, groupby
from typing import NamedTuple

import regex


class Pieces(NamedTuple):
    """The lists run side by side."""

    starts: list[int]
    ends: list[int]
    spellings: list[str]


def cut(text: str, word: regex.Pattern[str], ascii_word: re.Pattern[str]) -> Pieces:
    """The matches of `word`, which is one group, holds no other and stays within a line.

    `ascii_word` does the same for ASCII, at twice the speed.
    """
    pieces, position = Pieces([], [], []), 0
    for stretch in (text,) if text.isascii() else _stretches(text):
        if stretch.isascii():
            parts = ascii_word.split(stretch)
        else:  # `regex` would otherwise let go of the interpreter's lock for each word.
            parts = word.split(stretch, concurrent=False)
        edges = list(accumulate(map(len, parts), initial=position))
        pieces.starts.extend(edges[1:-1:2])
        pieces.ends.extend(edges[2::2])
        pieces.spellings.extend(parts[1::2])
        position = edges[-1]
    return pieces


def _stretches(text: str) -> list[str]:
    """Lines of ASCII, and lines with other characters, by turns."""
    return ["".join(lines) for _, lines in groupby(text.splitlines(keepends=True), str.isascii)]


def cut_again(
    text: str,
    pieces: Pieces,
    indexes: Iterable[int],
    word: regex.Pattern[str],
    spell: Callable[[str], str] = str,
) -> Pieces:
    """The pieces at these rising indexes give way to the matches of `word` within them."""
    result, copied = Pieces([], [], []), 0
    for index in indexes:
        _copy(pieces, slice(copied, index), result)
        for part in word.finditer(text, pieces.starts[index], pieces.ends[index]):
            result.starts.append(part.start())
            result.ends.append(part.end())
            result.spellings.append(spell(part[0]))
        copied = index + 1
    _copy(pieces, slice(copied, None), result)
    return result


def _copy(source: Pieces, stretch: slice, target: Pieces) -> None:
    target.starts.extend(source.starts[stretch])
    target.ends.extend(source.ends[stretch])
    target.spellings.extend(source.spellings[stretch])
