"""The strings that a pattern's matches can begin with, read from the pattern itself.

Whatever is not understood ends an opening early, and look-arounds are passed over. So an opening
may be found where there is no match, but there is never a match without one.
"""

import re
import string
from collections.abc import Callable, Iterable
from re import _parser  # type: ignore[attr-defined]
from typing import Any, Final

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
