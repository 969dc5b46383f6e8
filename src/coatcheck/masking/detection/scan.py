"""One text on its way through the recognisers."""

import math
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from re import Match
from typing import Final, NamedTuple

from coatcheck.masking.detection.index import CUES, Index, IndexedPattern, matches_at
from coatcheck.masking.detection.known_names import KnownNames
from coatcheck.masking.detection.messages import LONGEST_MESSAGE, Candidate, candidates_in
from coatcheck.masking.detection.normalise import zeroed
from coatcheck.masking.detection.words import OnFirstUse, Word, moved
from coatcheck.masking.values import Finding
from coatcheck.recent import Recent, Revision

# In characters, each of which takes some 30 bytes.
RECENT_MESSAGES: Final = Recent[Candidate](room=500_000)


class Stretch(NamedTuple):
    start: int
    end: int
    message: Candidate | None = None
    """If it is a bank's message: that, with a zero for each digit."""

    @property
    def is_bank_message(self) -> bool:
        return self.message is not None


class Profile(StrEnum):
    STRICT = "strict"
    """Denies by default: every number and every word not known to be ordinary is masked."""
    BALANCED = "balanced"
    """Masks what is recognised, and leaves prose and code useful."""


@dataclass(frozen=True, slots=True)
class Context:
    profile: Profile = Profile.STRICT
    is_question: bool | None = None
    """A question keeps its years, durations and small counts. None: judge by the text."""
    currencies: tuple[str, ...] = ()
    """The owner's ISO codes, which settle an ambiguous sign such as `Rs`, `$` or `kr`."""
    names: KnownNames | None = None
    revision: Revision | None = None
    """Within one, messages that differ only in their digits share their words and names."""


_QUESTION_MARKS: Final = ("?", "？", "؟")
_LONGEST_QUESTION: Final = 300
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
        self.deadline = deadline
        self._claimed = bytearray(len(text))
        self._free_characters = bytearray(text, *_FIXED_WIDTH)
        self._free_text: str | None = text
        self._starts: dict[Index, Sequence[Sequence[int]]] = {}
        self._candidates: dict[tuple[int, int], Candidate] = {}

    @classmethod
    def of_message(cls, message: Candidate, within: "Scan") -> "Scan":
        """Of one of another scan's messages, alone."""
        scan = cls(message.text, Context(within.context.profile), within.deadline)
        scan.words, scan.passages = message.words, [Stretch(0, len(message.text), message)]
        return scan

    def add(self, finding: Finding) -> None:
        start, end = finding.start, finding.end
        if not 0 <= start < end <= len(self.text):
            raise ValueError("A finding must cover some of the text.")
        self.findings.append(finding)
        self.keep(start, end)

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise TimeoutError

    def keep(self, start: int, end: int) -> None:
        """Mark text as understood, so that denying by default leaves it readable."""
        self._claimed[start:end] = b"\x01" * (end - start)
        self._free_characters[_WIDTH * start : _WIDTH * end] = b"\0" * (_WIDTH * (end - start))
        self._free_text = None

    def claims_in(self, start: int, end: int) -> bytes:
        """A one for each character that is claimed, and a zero for each that is free."""
        return bytes(self._claimed[start:end])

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
            return len(self.text) <= LONGEST_MESSAGE and self._candidate().is_question
        return self.context.is_question

    @OnFirstUse
    def passages(self) -> list[Stretch]:
        """The text's bank messages, and the stretches between them."""
        passages, position = [], 0
        for start, end in () if self.is_strict and self.is_question else candidates_in(self.text):
            if (candidate := self._candidate(start, end)).is_message:
                passages += [Stretch(position, start), Stretch(start, end, candidate)]
                position = end
                self._remember(candidate)
        passages.append(Stretch(position, len(self.text)))
        return [passage for passage in passages if passage.start < passage.end]

    @OnFirstUse
    def _passage_starts(self) -> list[int]:
        return [passage.start for passage in self.passages]

    def in_bank_message(self, position: int) -> bool:
        return self.passages[bisect_right(self._passage_starts, position) - 1].message is not None

    @OnFirstUse
    def words(self) -> list[Word]:
        """Each passage shows its own languages."""
        words: list[Word] = []
        for start, end, _ in self.passages:
            if end - start > 1 or self.text[start] != "\n":
                words += moved(self._candidate(start, end).words, start)
        return words

    def _candidate(self, start: int = 0, end: int | None = None) -> Candidate:
        span = start, len(self.text) if end is None else end
        if span not in self._candidates:
            text, revision = self._zeroed[start:end], self.context.revision
            recent = revision and RECENT_MESSAGES.get(revision, self._key_of(text))
            self._candidates[span] = recent or Candidate(
                text, is_asked=self._is_asked, leniently=self.is_strict
            )
        return self._candidates[span]

    def _remember(self, message: Candidate) -> None:
        text, revision = message.text, self.context.revision
        if revision and len(text) <= LONGEST_MESSAGE:
            RECENT_MESSAGES.keep(revision, self._key_of(text), message, len(text))

    def _key_of(self, text: str) -> tuple[str, bool, bool]:
        return text, self._is_asked, self.is_strict

    @OnFirstUse
    def _zeroed(self) -> str:
        return zeroed(self.text)

    @OnFirstUse
    def _is_asked(self) -> bool:
        if self.context.is_question is None and self.is_strict:
            is_short = len(self.text) < _LONGEST_QUESTION
            return is_short and self.text.rstrip().endswith(_QUESTION_MARKS)
        return bool(self.context.is_question)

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
