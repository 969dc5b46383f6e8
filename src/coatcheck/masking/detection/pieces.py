"""Cutting a text into words without a step of Python for each."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import regex

from coatcheck.masking.lexicon.spelling import word_key


class Pieces(NamedTuple):
    """The lists run side by side."""

    starts: list[int]
    ends: list[int]
    spellings: list[str]
    keys: list[str]


def cut(text: str, word: re.Pattern[str] | regex.Pattern[str]) -> Pieces:
    """The matches of `word`, which is one group and holds no other."""
    # `regex` would otherwise let go of the interpreter's lock for each word.
    parts = word.split(text) if isinstance(word, re.Pattern) else word.split(text, concurrent=False)
    edges, spellings = list(accumulate(map(len, parts))), parts[1::2]
    keys = [part.lower() if part.isascii() else word_key(part) for part in spellings]
    return Pieces(edges[:-1:2], edges[1::2], spellings, keys)


def cut_again(
    text: str, pieces: Pieces, indexes: Iterable[int], word: regex.Pattern[str]
) -> Pieces:
    """The pieces at these rising indexes give way to the matches of `word` within them."""
    result, copied = Pieces([], [], [], []), 0
    for index in indexes:
        _copy(pieces, slice(copied, index), result)
        for part in word.finditer(text, pieces.starts[index], pieces.ends[index]):
            result.starts.append(part.start())
            result.ends.append(part.end())
            result.spellings.append(part[0])
            result.keys.append(word_key(part[0]))
        copied = index + 1
    _copy(pieces, slice(copied, None), result)
    return result


def _copy(source: Pieces, stretch: slice, target: Pieces) -> None:
    target.starts.extend(source.starts[stretch])
    target.ends.extend(source.ends[stretch])
    target.spellings.extend(source.spellings[stretch])
    target.keys.extend(source.keys[stretch])
