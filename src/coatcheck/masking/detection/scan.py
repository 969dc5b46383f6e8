"""One text on its way through the recognisers."""

import math
import time
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.passages import Passage, reads_as_question, split_passages
from coatcheck.masking.detection.words import Word, split_words
from coatcheck.masking.findings import Finding

_START = attrgetter("start")


@dataclass
class Scan:
    """The normalised text, and what the recognisers that ran earlier have found in it."""

    text: str
    context: Context
    findings: list[Finding] = field(default_factory=list)
    deadline: float = math.inf
    """On the clock of `time.monotonic`."""
    _claimed: bytearray = field(init=False)

    def __post_init__(self) -> None:
        self._claimed = bytearray(len(self.text))

    def add(self, finding: Finding) -> None:
        if not 0 <= finding.start < finding.end <= len(self.text):
            raise ValueError("A finding must cover some of the text.")
        self.findings.append(finding)
        self.keep(finding.start, finding.end)

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise TimeoutError

    def keep(self, start: int, end: int) -> None:
        """Mark text as understood, so that denying by default leaves it readable."""
        self._claimed[start:end] = b"\x01" * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        return self._claimed.find(1, start, end) < 0

    def free_text(self) -> str:
        """The text with a NUL in place of each claimed character, so that patterns stop there."""
        pieces, position = [], 0
        while (start := self._claimed.find(1, position)) >= 0:
            end = self._claimed.find(0, start)
            end = len(self.text) if end < 0 else end
            pieces += [self.text[position:start], "\0" * (end - start)]
            position = end
        return "".join(pieces) + self.text[position:]

    @property
    def is_strict(self) -> bool:
        return self.context.profile is Profile.STRICT

    @cached_property
    def is_question(self) -> bool:
        if self.context.is_question is None:
            return reads_as_question(self.text, self.words)
        return self.context.is_question

    @cached_property
    def passages(self) -> list[Passage]:
        if self.is_strict and self.is_question:
            return [Passage(0, len(self.text), is_bank_message=False)]
        return split_passages(self.text, self.words, leniently=self.is_strict)

    def in_bank_message(self, position: int) -> bool:
        index = bisect_right(self.passages, position, key=_START) - 1
        return self.passages[index].is_bank_message

    @cached_property
    def words(self) -> list[Word]:
        return split_words(self.text)

    def free_words(self, start: int, end: int) -> list[Word]:
        """The unclaimed words of a stretch, and the unclaimed parts of the others."""
        first, last = (bisect_left(self.words, edge, key=_START) for edge in (start, end))
        words = []
        for word in self.words[first:last]:
            claims = self._claimed[word.start : word.end]
            if 1 not in claims:
                words.append(word)
            elif 0 in claims:
                rest = (
                    " " if is_claimed else c
                    for c, is_claimed in zip(word.text, claims, strict=True)
                )
                words += split_words("".join(rest), word.start)
        return words

    def words_before(self, position: int, count: int) -> list[Word]:
        """The nearest first."""
        index = bisect_left(self.words, position, key=_START)
        return self.words[max(index - count, 0) : index][::-1]

    def words_after(self, position: int, count: int) -> list[Word]:
        index = bisect_left(self.words, position, key=_START)
        return self.words[index : index + count]
