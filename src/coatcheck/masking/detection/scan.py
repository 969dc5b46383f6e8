"""One text on its way through the recognisers."""

import math
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from re import Match
from typing import Final

from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.index import CUES, Index, IndexedPattern, matches_at
from coatcheck.masking.detection.lazy import OnFirstUse
from coatcheck.masking.detection.passages import Passage, reads_as_question, split_passages
from coatcheck.masking.detection.words import Word, split_words
from coatcheck.masking.findings import Finding

_FIXED_WIDTH: Final = ("utf-32-le", "surrogatepass")
_WIDTH: Final = 4


class Scan:
    """The normalised text, and what the recognisers that ran earlier have found in it."""

    def __init__(self, text: str, context: Context, deadline: float = math.inf) -> None:
        """`deadline` is on the clock of `time.monotonic`."""
        self.text = text
        self.context = context
        self.is_strict = context.profile is Profile.STRICT
        self.findings: list[Finding] = []
        self._deadline = deadline
        self._claimed = bytearray(len(text))
        self._free_characters = bytearray(text, *_FIXED_WIDTH)
        self._free_text: str | None = text
        self._starts: dict[Index, Sequence[Sequence[int]]] = {}

    def add(self, finding: Finding) -> None:
        start, end = finding.start, finding.end
        if not 0 <= start < end <= len(self.text):
            raise ValueError("A finding must cover some of the text.")
        self.findings.append(finding)
        self.keep(start, end)

    def check_time(self) -> None:
        if time.monotonic() >= self._deadline:
            raise TimeoutError

    def keep(self, start: int, end: int) -> None:
        """Mark text as understood, so that denying by default leaves it readable."""
        self._claimed[start:end] = b"\x01" * (end - start)
        self._free_characters[_WIDTH * start : _WIDTH * end] = b"\0" * (_WIDTH * (end - start))
        self._free_text = None

    def is_free(self, start: int, end: int) -> bool:
        return self._claimed.find(1, start, end) < 0

    def free_text(self) -> str:
        """The text with a NUL in place of each claimed character, so that patterns stop there."""
        if self._free_text is None:
            self._free_text = self._free_characters.decode(*_FIXED_WIDTH)
        return self._free_text

    def starts_of(self, pattern: IndexedPattern) -> Sequence[int]:
        """Where the pattern could match, in order. It matches nowhere else."""
        _, index, number = pattern
        if index not in self._starts:
            folded = self.lowered if index is CUES else index.fold(self.text)
            self._starts[index] = index.starts_in(folded)
        return self._starts[index][number]

    def matches(self, pattern: IndexedPattern) -> Iterable[Match[str]]:
        """What `finditer` gives."""
        starts = self.starts_of(pattern)
        return matches_at(starts, pattern.regex, self.text) if starts else ()

    @OnFirstUse
    def lowered(self) -> str:
        return CUES.fold(self.text)

    @OnFirstUse
    def is_question(self) -> bool:
        if self.context.is_question is None:
            return reads_as_question(self.text, self.words)
        return self.context.is_question

    @OnFirstUse
    def passages(self) -> list[Passage]:
        if self.is_strict and self.is_question:
            return [Passage(0, len(self.text), is_bank_message=False)]
        return split_passages(self.text, self.words, leniently=self.is_strict)

    @OnFirstUse
    def _passage_starts(self) -> list[int]:
        return [passage.start for passage in self.passages]

    def in_bank_message(self, position: int) -> bool:
        return self.passages[bisect_right(self._passage_starts, position) - 1].is_bank_message

    @OnFirstUse
    def words(self) -> list[Word]:
        return split_words(self.text)

    @OnFirstUse
    def _word_starts(self) -> list[int]:
        return [word.start for word in self.words]

    def words_before(self, position: int, count: int) -> list[Word]:
        """The nearest first."""
        index = bisect_left(self._word_starts, position)
        return self.words[index - count if index > count else 0 : index][::-1]

    def words_after(self, position: int, count: int) -> list[Word]:
        index = bisect_left(self._word_starts, position)
        return self.words[index : index + count]
