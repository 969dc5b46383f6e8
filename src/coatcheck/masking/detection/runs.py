"""Long runs of certain characters, found several times faster than a class in a pattern can."""

import re
import string
from collections.abc import Iterator
from typing import Final


class Runs:
    def __init__(self, characters: str, shortest: int) -> None:
        """`characters` are ASCII. A question mark also stands for all that is beyond ASCII."""
        self._marks = bytes(ord("x" if chr(code) in characters else " ") for code in range(256))
        # Spelt out, because only a literal beginning is searched for quickly.
        self._run = re.compile(b"x" * shortest + b"x*")

    def spans_in(self, text: str) -> Iterator[tuple[int, int]]:
        marked = text.encode("ascii", "replace").translate(self._marks)
        return map(re.Match.span, self._run.finditer(marked))


DIGIT_RUNS: Final = Runs(string.digits, shortest=1)
"""Normalised text has no other digits."""
