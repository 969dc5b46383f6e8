"""Looking for a cue beside a value. The look is bounded, which keeps a scan linear."""

import re

_REACH = 64


def stands_before(cue: re.Pattern[str], text: str, position: int) -> bool:
    """Whether `cue`, which ends in `\\Z`, matches just before `position`."""
    return cue.search(text, max(0, position - _REACH), position) is not None


def stands_after(cue: re.Pattern[str], text: str, position: int) -> bool:
    return cue.match(text, position, position + _REACH) is not None
