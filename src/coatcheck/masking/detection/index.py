"""One pass over a text finds where each of many patterns could start. They are tried only there.

Whatever is not understood ends an opening early, and look-arounds are passed over. So an opening
may be found where there is no match, but there is never a match without one.

A pattern that begins with words belongs in `CUES`, and one that begins with a layout of digits,
letters and marks in `SHAPES`.
"""

import re
import string
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Final, NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

LONGEST_OPENING: Final = 8

# Ignoring case, these match a letter that is not their own lower case.
_ODD_CASES: Final = "İıςᲀᲁᲂᲃᲄᲅᲆᲇᲈ"
_WIDEST_RANGE: Final = 26
_MOST_GROWING: Final = 500
_SPACES: Final = "".join(filter(str.isspace, map(chr, range(ord("\N{IDEOGRAPHIC SPACE}") + 1))))

_TOKEN = re.compile(
    r"""(?P<opens> \( (?: \? (?: P<\w+> | <?[=!] | [a-z-]*: | > ) | (?!\?) ) )
      | (?P<repeats> [?*+] | \{ (?=[\d,]) (?P<least>\d*) (?P<comma>,?) (?P<most>\d*) \} ) [?+]?
      | (?P<refers> \(\?P=\w+\) | \\[1-9] )
      | (?P<asserts> \\[AbBZ] | [$^] | \(\?[a-z]+\) )
      | \[ \^? \]? (?: \\. | [^\]] )* \] | \\ (?: x.. | u.{4} | N\{.*?\} | . ) | .""",
    re.VERBOSE | re.DOTALL,
)
_RANGE = re.compile(r"(?<!\\)([^\\\[])-([^\\\]])")
# A class that is no plain list of characters.
_WIDE = re.compile(r"\A\.|\A\[\^|\\[wWDSxuN0]")


class _Node(NamedTuple):
    """One character, or a group with its branches. Without either, it matches no text."""

    character: str = ""
    branches: Sequence[Sequence["_Node"]] = ()
    least: int = 1
    most: int = 1


def _parse(tokens: Iterator[re.Match[str]], groups: dict[str, _Node], *, verbose: bool) -> _Node:
    """Up to the bracket that closes the group."""
    branches: list[list[_Node]] = [[]]
    for token in tokens:
        written, nodes = token[0], branches[-1]
        if written == ")":
            break
        if written == "|":
            branches.append([])
        elif token["opens"]:
            group = _parse(tokens, groups, verbose=verbose)
            nodes.append(_Node() if written[-1] in "=!" else group)
            groups[written[4:-1]] = group
        elif token["repeats"]:
            nodes[-1] = _Node("", [[nodes[-1]]], *_bounds(token))
        elif token["refers"] or token["asserts"]:
            named = groups.get(written[4:-1]) if "=" in written else None
            nodes.append(_Node() if token["asserts"] else named or _Node("."))
        elif verbose and written == "#":
            any(skipped[0] == "\n" for skipped in tokens)
        elif not (verbose and written.isspace()):
            nodes.append(_Node(written))
    return _Node(branches=branches)


def _bounds(token: re.Match[str]) -> tuple[int, int]:
    if (sign := token["repeats"]) in "?*+":
        return int(sign == "+"), 1 if sign == "?" else sys.maxsize
    most = token["most"] if token["comma"] else token["least"]
    return int(token["least"] or 0), int(most or sys.maxsize)


@cache
def _characters_of(written: str, flags: int) -> str:
    """Those that one character of a pattern stands for, or none if they are too many."""
    ranges = [range(ord(first), ord(last) + 1) for first, last in _RANGE.findall(written)]
    if _WIDE.search(written) or any(len(codes) > _WIDEST_RANGE for codes in ranges):
        return ""
    # Normalised text has no other digits.
    listed = written + "".join(map(chr, chain(*ranges))) + string.printable + _SPACES + _ODD_CASES
    return "".join(re.findall(written, listed + listed.upper() + listed.lower(), flags))


def openings_of(pattern: re.Pattern[str], fold: Callable[[str], str]) -> set[str]:
    """In normalised text, each match begins with one of these once it is folded.

    `fold` puts one character in place of each, and the same for both cases of a letter.
    """
    verbose = bool(pattern.flags & re.VERBOSE)
    ignores_case = pattern.flags & re.IGNORECASE or "(?i" in pattern.pattern
    walk = _Walk(fold, re.IGNORECASE if ignores_case else 0)
    found = walk.step(_parse(_TOKEN.finditer(pattern.pattern), {}, verbose=verbose), {""})
    found |= walk.ended
    if "" in found:
        raise ValueError(f"This pattern may begin with anything: {pattern.pattern}")
    return {one for one in found if not any(one[:cut] in found for cut in range(len(one)))}


class _Walk:
    """Each step takes the openings so far, and gives those that can still grow."""

    def __init__(self, fold: Callable[[str], str], flags: int) -> None:
        self.ended: set[str] = set()
        self._fold = fold
        self._flags = flags

    def step(self, node: _Node, growing: set[str]) -> set[str]:
        if not (growing and (node.character or node.branches)):
            return growing
        if node.character:
            return self._grow(growing, _characters_of(node.character, self._flags))
        reached = set(growing) if node.least == 0 else set()
        for count in range(1, min(node.most, LONGEST_OPENING) + 1):
            growing = set().union(*(self._through(branch, growing) for branch in node.branches))
            if count >= node.least:
                reached |= growing
        if node.most > LONGEST_OPENING:
            self.ended |= growing
        return reached

    def _through(self, nodes: Sequence[_Node], growing: set[str]) -> set[str]:
        for node in nodes:
            growing = self.step(node, growing)
        return growing

    def _grow(self, growing: set[str], characters: str) -> set[str]:
        grown = {one + last for last in set(self._fold(characters)) for one in growing}
        is_crowded = len(grown) > _MOST_GROWING
        full = {one for one in grown if is_crowded or len(one) == LONGEST_OPENING}
        self.ended |= full if characters else growing
        return grown - full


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


class Beginnings:
    """None is longer than an opening. Building costs far more than one search."""

    def __init__(self, beginnings: Collection[str]) -> None:
        self._search = _Search([set(map(_whole, beginnings))]) if beginnings else None

    def places_in(self, text: str) -> Sequence[int]:
        """Where any of them may stand, in order."""
        return self._search.starts_in(_whole(text))[0] if self._search else ()


def _whole(text: str) -> str:
    """The automaton refuses half of a surrogate pair, which becomes a question mark."""
    return text if text.isascii() else text.encode(errors="replace").decode()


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
    return _whole(text.replace("İ", "I").replace("Σ", "σ").lower())


def outline(text: str) -> str:
    """`0` for each digit, `a` for each letter, and `?` for each character beyond ASCII."""
    return text.encode("ascii", "replace").translate(_OUTLINES).decode()


CUES: Final = Index(lowered)
SHAPES: Final = Index(outline)
