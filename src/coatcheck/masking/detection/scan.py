"""One text on its way through the recognisers."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.words import Word, split_words
from coatcheck.masking.findings import Finding


@dataclass
class Scan:
    """The normalised text, and what the recognisers that ran earlier have found in it."""

    text: str
    context: Context
    findings: list[Finding] = field(default_factory=list)
    _claimed: bytearray = field(init=False)

    def __post_init__(self) -> None:
        self._claimed = bytearray(len(self.text))

    def add(self, finding: Finding) -> None:
        if not 0 <= finding.start < finding.end <= len(self.text):
            raise ValueError("A finding must cover some of the text.")
        self.findings.append(finding)
        self.keep(finding.start, finding.end)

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
    def words(self) -> list[Word]:
        return split_words(self.text)

    def words_before(self, position: int, count: int) -> list[Word]:
        """The nearest first."""
        index = bisect_left(self.words, (position,))
        return self.words[max(index - count, 0) : index][::-1]

    def words_after(self, position: int, count: int) -> list[Word]:
        index = bisect_left(self.words, (position,))
        return self.words[index : index + count]
