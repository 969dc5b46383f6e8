"""One pass over a text finds where each of many patterns could start. They are tried only there.

A pattern that begins with words belongs in `CUES`, and one that begins with a layout of digits,
letters and marks in `SHAPES`.
"""

import re
import string
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Final, NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from coatcheck.masking.detection.openings import LONGEST_OPENING, openings_of

# A text is read in parts, lest one that is all openings fill the memory with them.
_PART: Final = 1 << 15
_OUTLINES: Final = bytes.maketrans(
    (string.digits + string.ascii_letters).encode(), b"0" * 10 + b"a" * 52
)
# It is small enough to stay in the processor's cache, which a DFA is not.
_AUTOMATON: Final = Implementation.ContiguousNFA
_START = itemgetter(1)


class IndexedPattern(NamedTuple):
    regex: re.Pattern[str]
    listed_in: "Index"
    number: int


class Index:
    def __init__(self, fold: Callable[[str], str]) -> None:
        self.fold = fold
        self.patterns: list[IndexedPattern] = []
        self._search: _Search | None = None

    def compile(self, source: str, flags: int = 0) -> IndexedPattern:
        self.patterns.append(IndexedPattern(re.compile(source, flags), self, len(self.patterns)))
        return self.patterns[-1]

    def starts_in(self, folded: str) -> Sequence[Sequence[int]]:
        """For each pattern by its number, where it could match a normalised text, in order."""
        if self._search is None or self._search.count != len(self.patterns):
            self._search = _Search([openings_of(one.regex, self.fold) for one in self.patterns])
        return self._search.starts_in(folded)


class _Search:
    def __init__(self, openings: Sequence[set[str]]) -> None:
        self.count = len(openings)
        opened = defaultdict(list)
        for number, own in enumerate(openings):
            for opening in own:
                opened[opening].append(number)
        self._automaton = AhoCorasick(list(opened), implementation=_AUTOMATON)
        self._opened = list(opened.values())

    def starts_in(self, folded: str) -> Sequence[Sequence[int]]:
        starts = [array("L") for _ in range(self.count)]
        for offset in range(0, len(folded), _PART):
            part = folded[offset : offset + _PART + LONGEST_OPENING]
            hits = self._automaton.find_matches_as_indexes(part, overlapping=True)
            for opening, start, _ in sorted(hits, key=_START):
                if start < _PART:
                    for number in self._opened[opening]:
                        starts[number].append(offset + start)
        return starts


def matches_at(starts: Iterable[int], regex: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """What `finditer` gives, if no match starts anywhere else."""
    end = 0
    for start in starts:
        if start >= end and (match := regex.match(text, start)):
            end = match.end()
            yield match


def lowered(text: str) -> str:
    """Lower case, with each character in its place and spelt the same wherever it stands."""
    if text.isascii():
        return text.lower()
    # The automaton refuses half of a surrogate pair, which becomes a question mark.
    return text.replace("İ", "I").replace("Σ", "σ").lower().encode(errors="replace").decode()


def outline(text: str) -> str:
    """`0` for each digit, `a` for each letter, and `?` for each character beyond ASCII."""
    return text.encode("ascii", "replace").translate(_OUTLINES).decode()


CUES: Final = Index(lowered)
SHAPES: Final = Index(outline)
