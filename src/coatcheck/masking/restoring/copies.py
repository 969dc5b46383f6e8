"""Telling what a model copied from its request from what it composed.

A copy comes back exactly as it stood, whatever the rules for links, code and formulas would do.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple

from coatcheck.masking.restoring.places import WrittenLink
from coatcheck.masking.values import PLACEHOLDER

REACH = 40
"""So much of the line on each side of a placeholder is compared."""
LONGEST_LEAD = 200
"""So much of what leads up to a value of JSON is compared."""

# So many characters in common, a placeholder counting as one, are no chance.
_CONVINCING = 8
_ESCAPE = re.compile(r"\\(.)")
_IN_A_HOST = re.compile(r"[\w#@%-]|[.:][\w#]")
_OPENS_A_VALUE = re.compile(r"[:,\[]\s*\Z")
_ENDS_BEFORE_A_VALUE = re.compile(r'-?"[:,\[]')  # Backwards, as a lead is.


class Respelt(NamedTuple):
    """A place in a masked text where there stood something other than the value's own text."""

    start: int
    end: int
    original: str
    """A number of JSON, a string's escapes, or the key for which an alias stands."""
    opening: int
    """Where its string of JSON begins."""


class Occurrence(NamedTuple):
    before: str
    after: str
    lead: str = ""
    """What leads up to it over several lines, backwards and without spaces or escapes."""
    number: str | None = None
    """As it stood, if that was without the quotes that its placeholder needs."""
    raw: tuple[str, str] | None = None
    """Its string up to it, and how it stood there, if that was with escapes."""


class Copies:
    """The masked texts of one request that its client wrote."""

    def __init__(self, texts: Iterable[tuple[str, Sequence[Respelt]]] = ()) -> None:
        self._texts = list(texts)
        self._has_respelt = any(its for _, its in self._texts)
        self.has_numbers = any(text[r.end - 1] == '"' for text, its in self._texts for r in its)

    def holds(self, text: str) -> bool:
        return text in self._everything

    def holds_link(self, link: WrittenLink, reach: int) -> bool:
        """Whether it begins as one of the request's does, and leads to the very same host."""
        authority, everything = link.authority, self._everything
        for found in re.finditer(re.escape(link.text[: max(reach, len(authority))]), everything):
            start, end = found.start(), found.start() + len(authority)
            is_suffix = (
                start and re.match(r"[\w.-]", everything[start - 1]) and authority[:1] != "/"
            )
            if not (is_suffix or _IN_A_HOST.match(everything, end)):
                return True
        return False

    def is_respelt(self, placeholder: str) -> bool:
        found = self._occurrences.get(placeholder, ()) if self._has_respelt else ()
        return any(each.number or each.raw for each in found)

    def find(self, placeholder: str, before: str, after: str) -> Occurrence | None:
        """The place in the request of which this place in a reply is a copy."""
        mine = _line(before, after)
        scored = [(_likeness(mine, each), each) for each in self._occurrences.get(placeholder, ())]
        score, best = max(scored, key=lambda pair: pair[0], default=(0, mine))
        return best if score >= _CONVINCING else None

    def number_for(self, placeholder: str, before: str) -> str | None:
        """If it stands between quotes as a value of JSON, and was a bare number in the request."""
        mine, found = _lead(before), self._occurrences.get(placeholder, ())
        best = max(found, key=lambda each: len(commonprefix([mine, each.lead])), default=None)
        return best.number if best and _ENDS_BEFORE_A_VALUE.match(mine) else None

    def raw_for(self, placeholder: str, before: str) -> str | None:
        """If the reply repeats a string of JSON that had escapes, from its opening quote."""
        for opening, raw in filter(None, (e.raw for e in self._occurrences.get(placeholder, ()))):
            is_long = len(opening) > LONGEST_LEAD
            if before.endswith(opening[-LONGEST_LEAD:]) and (
                is_long or _OPENS_A_VALUE.search(before.removesuffix(opening))
            ):
                return raw
        return None

    def excerpt(self, most: int) -> str:
        """The latest lines that hold a placeholder."""
        lines = (line for line in self._everything.split("\n") if "#" in line)
        return "\n".join(dict.fromkeys(filter(PLACEHOLDER.search, lines)))[-most:]

    @cached_property
    def _everything(self) -> str:
        texts = (text for text, _ in self._texts if "#" in text)
        return "\n".join(spelling for text in texts for spelling in {text, _decoded(text)})

    @cached_property
    def _occurrences(self) -> dict[str, dict[Occurrence, None]]:
        found: dict[str, dict[Occurrence, None]] = defaultdict(dict)
        for text, respelt in self._texts:
            for placeholder, occurrence in _occurrences_in(text, respelt):
                found[placeholder][occurrence] = None
        return found


def _occurrences_in(text: str, respelt: Sequence[Respelt]) -> Iterator[tuple[str, Occurrence]]:
    by_place = {text.find("#", each.start, each.end): each for each in respelt}
    for match in PLACEHOLDER.finditer(text):
        start, end = match.span()
        before, after = text[max(start - REACH, 0) : start], text[end : end + REACH]
        lead, number, raw = "", None, None
        if before.endswith(('"', '"-')):
            lead = _lead(text[max(start - LONGEST_LEAD, 0) : start])
        if (stood := by_place.get(start)) and text[stood.end - 1] == '"':
            number = stood.original
        elif stood:
            raw = text[stood.opening : start], stood.original
        yield match[0], _line(before, after)._replace(lead=lead, number=number, raw=raw)
        if "\\" in before + after:  # A model reads a string of JSON as what it spells.
            yield match[0], _line(_decoded(before), _decoded(after))


def _lead(before: str) -> str:
    return re.sub(r"\s|\\[nrt]?", "", before[-LONGEST_LEAD:])[::-1]


def _decoded(text: str) -> str:
    return _ESCAPE.sub(
        lambda match: {"n": "\n", "t": "\t", "r": "\r"}.get(match[1], match[1]), text
    )


def _line(before: str, after: str) -> Occurrence:
    return Occurrence(before[-REACH:].rpartition("\n")[2], after[:REACH].partition("\n")[0])


def _likeness(mine: Occurrence, theirs: Occurrence) -> int:
    left = commonprefix([mine.before[::-1], theirs.before[::-1]])
    right = commonprefix([mine.after, theirs.after])
    common = len(PLACEHOLDER.sub("#", left[::-1] + right))
    sides = ((left, mine.before, theirs.before[::-1]), (right, mine.after, theirs.after))
    # All of the request's line is there, or the reply is all of one of its strings.
    is_whole = all(
        same == other or (len(same) == len(own) and other[len(same)] == '"')
        for same, own, other in sides
    )
    return common + _CONVINCING * (is_whole and bool(common or not (mine.before or mine.after)))
