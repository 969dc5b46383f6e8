"""Looking for a cue beside a value. The look is bounded, which keeps a scan linear."""

import re
from collections.abc import Iterator

_REACH = 64


def stands_before(cue: re.Pattern[str], text: str, position: int) -> bool:
    """Whether `cue`, which ends in `\\Z`, matches just before `position`."""
    return cue.search(text, max(0, position - _REACH), position) is not None


def stands_after(cue: re.Pattern[str], text: str, position: int) -> bool:
    return cue.match(text, position, position + _REACH) is not None


def lowered(text: str) -> str:
    """Lower case, with every character where it was. Searching it is faster than ignoring case."""
    return text.replace("İ", "I").lower()


def cues_in(cue: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Matches of a lower-case pattern that start a word, or a hump of one as in `userDob`."""
    for match in cue.finditer(lowered(text)):
        before, first = text[match.start() - 1 : match.start()], text[match.start()]
        if not (before.isascii() and before.isalpha()) or (before.islower() and first.isupper()):
            yield match
