"""What every recogniser shares."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import ClassVar

from presidio_analyzer import EntityRecognizer, RecognizerResult

from coatcheck.masking.detection.index import IndexedPattern, matches_at
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.detection.scan import Context, Scan
from coatcheck.masking.values import Finding


class Recognizer(EntityRecognizer, ABC):
    """A Presidio recogniser that can also see what earlier ones found, and report exact money."""

    kinds: ClassVar[tuple[str, ...]]
    name: str
    """What an error calls it: the class's name, unless it stands for something of the user's."""

    def __init_subclass__(cls) -> None:
        # Presidio finds its own recognisers by class name among all subclasses, so it would take
        # our `DateRecognizer` for its own.
        cls.__name__ = f"Coatcheck{cls.__name__}"

    def __init__(self) -> None:
        super().__init__(supported_entities=list(self.kinds), name=type(self).__qualname__)

    @abstractmethod
    def find(self, scan: Scan) -> Iterable[Finding]:
        """Each finding is added to the scan as it is yielded."""

    def load(self) -> None:
        """Presidio's hook for loading a model; patterns and word lists need none."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: object = None
    ) -> list[RecognizerResult]:
        """Presidio's entry point, for use in an `AnalyzerEngine` of your own."""
        plain = normalise(text)
        scan = Scan(plain.text, Context())
        for finding in self.find(scan):
            scan.add(finding)
        return [
            RecognizerResult(
                found.kind, *plain.original_span(found.start, found.end), self.MAX_SCORE
            )
            for found in scan.findings
            if found.kind in entities
        ]


# Looking for a cue beside a value. The look is bounded, which keeps a scan linear.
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
