"""Looking for a cue beside a value. The look is bounded, which keeps a scan linear."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from coatcheck.masking.detection.index import IndexedPattern, matches_at
from coatcheck.masking.detection.scan import Scan

_REACH = 64


def stands_before(cue: re.Pattern[str], text: str, position: int) -> bool:
    """Whether `cue`, which ends in `\\Z`, matches just before `position`."""
    return cue.search(text, max(0, position - _REACH), position) is not None


def is_cued(cue: IndexedPattern, scan: Scan, position: int, reach: int = _REACH) -> bool:
    """As `stands_before`, and much quicker for a cue that is looked for often."""
    starts = scan.starts_of(cue)
    for start in starts[bisect_left(starts, position - reach) : bisect_left(starts, position)]:
        if cue.regex.match(scan.text, start, position):
            return True
    return False


def stands_after(cue: re.Pattern[str], text: str, position: int) -> bool:
    return cue.match(text, position, position + _REACH) is not None


def cues_in(cue: IndexedPattern, scan: Scan) -> Iterator[re.Match[str]]:
    """Matches of a lower-case pattern that start a word, or a hump of one as in `userDob`."""
    if starts := scan.starts_of(cue):
        text = scan.text
        for match in matches_at(starts, cue.regex, scan.lowered):
            before, first = text[match.start() - 1 : match.start()], text[match.start()]
            is_inside_a_word = before.isascii() and before.isalpha()
            if not is_inside_a_word or (before.islower() and first.isupper()):
                yield match


def leading_up_to(marks: Iterable[int], text: str, reach: int) -> Iterator[int]:
    """Where a word that ends at one of the marks, or a space before it, could start. In order."""
    floor = 0
    for mark in marks:
        floor = max(floor, mark - reach)
        yield from range(max(floor, text.rfind(" ", floor, max(mark - 1, 0)) + 1), mark)
        floor = mark
