"""One pass over a text finds where each of many patterns could start. They are tried only there.

Whatever is not understood ends an opening early, and look-arounds are passed over. So an opening
may be found where there is no match, but there is never a match without one.

A pattern that begins with words belongs in `CUES`, and one that begins with a layout of digits,
letters and marks in `SHAPES`.
"""

import re
import string
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from re import _parser  # type: ignore[attr-defined]
from typing import Any, Final, NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

LONGEST_OPENING: Final = 8

# Ignoring case, these match a letter that is not their own lower case.
_ODD_CASES: Final = "İıςᲀᲁᲂᲃᲄᲅᲆᲇᲈ"
_WIDEST_RANGE: Final = 26
_MOST_GROWING: Final = 500
_SPACES: Final = "".join(filter(str.isspace, map(chr, range(ord("\N{IDEOGRAPHIC SPACE}") + 1))))

_Node = tuple[Any, Any]
"""An operation of a parsed pattern, and its argument."""


def openings_of(pattern: re.Pattern[str], fold: Callable[[str], str]) -> set[str]:
    """In normalised text, each match begins with one of these once it is folded.

    `fold` puts one character in place of each, and the same for both cases of a letter.
    """
    walk = _Walk(fold, ignores_case=bool(pattern.flags & re.IGNORECASE))
    found = walk.through(_parser.parse(pattern.pattern, pattern.flags), {""}) | walk.ended
    if "" in found:
        raise ValueError(f"This pattern may begin with anything: {pattern.pattern}")
    return {one for one in found if not any(one[:cut] in found for cut in range(len(one)))}


class _Walk:
    """Each step takes the openings so far, and gives those that can still grow."""

    def __init__(self, fold: Callable[[str], str], *, ignores_case: bool) -> None:
        self.ended: set[str] = set()
        self._fold = fold
        self._ignores_case = ignores_case
        self._groups: dict[int, Iterable[_Node]] = {}

    def through(self, nodes: Iterable[_Node], growing: set[str]) -> set[str]:
        for operation, argument in nodes:
            if growing:
                growing = self._step(operation.name, argument, growing)
        return growing

    def _step(self, operation: str, argument: Any, growing: set[str]) -> set[str]:
        match operation, argument:
            case "AT" | "ASSERT" | "ASSERT_NOT", _:
                return growing
            case "LITERAL", code:
                return self._grow(growing, chr(code))
            case "IN", members if all(spelt := [_spell(*member) for member in members]):
                return self._grow(growing, "".join(spelt))
            case "BRANCH", (_, branches):
                return set().union(*(self.through(branch, growing) for branch in branches))
            case "SUBPATTERN", (number, added_flags, _, nodes):
                self._ignores_case |= bool(added_flags & re.IGNORECASE)
                self._groups[number] = nodes
                return self.through(nodes, growing)
            case "GROUPREF", number if number in self._groups:
                return self.through(self._groups[number], growing)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT", (least, most, nodes):
                return self._repeat(nodes, least, most, growing)
        self.ended |= growing
        return set()

    def _repeat(self, nodes: Iterable[_Node], least: int, most: int, growing: set[str]) -> set[str]:
        reached = set(growing) if least == 0 else set()
        for count in range(1, min(most, LONGEST_OPENING) + 1):
            growing = self.through(nodes, growing)
            if count >= least:
                reached |= growing
        if most > LONGEST_OPENING:
            self.ended |= growing
        return reached

    def _grow(self, growing: set[str], characters: str) -> set[str]:
        if self._ignores_case:
            characters += characters.upper() + characters.lower()
            characters += "".join(re.findall(f"(?i)[{re.escape(characters)}]", _ODD_CASES))
        grown = {one + last for last in set(self._fold(characters)) for one in growing}
        is_crowded = len(grown) > _MOST_GROWING
        full = {one for one in grown if is_crowded or len(one) == LONGEST_OPENING}
        self.ended |= full
        return grown - full


def _spell(operation: Any, argument: Any) -> str:
    """The characters that one member of a class stands for, or none if they are too many."""
    match operation.name, argument:
        case "LITERAL", code:
            return chr(code)
        case "RANGE", (first, last) if last - first < _WIDEST_RANGE:
            return "".join(map(chr, range(first, last + 1)))
        case "CATEGORY", category if category.name == "CATEGORY_DIGIT":
            return string.digits  # Normalised text has no others.
        case "CATEGORY", category if category.name == "CATEGORY_SPACE":
            return _SPACES
    return ""


# One pass over a text finds where each of many patterns could start. They are tried only there.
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
