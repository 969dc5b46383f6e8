"""Joining words into names."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.names import NameClass, is_grammar, is_software
from coatcheck.masking.lexicon.spelling import word_set
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.people.cues import TITLES, Cue, cue_before, has_hint_after
from coatcheck.masking.recognizers.people.evidence import ENOUGH, Evidence, Shape

_PARTICLES = word_set(
    "van von der den de del della di da dos das du la le bin bint ibn al el ter ten بن"
)
_SUFFIX = re.compile(r",? (?:[JS]r\b\.?|II\b|III\b|IV\b)")
_AFTER_INITIAL = (" ", ".", ". ")
_CUE_POINTS = 2
_MOST_WORDS = 7


class PeopleRecognizer(Recognizer):
    kinds = ("person", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        evidence = Evidence(scan)
        reached = 0
        for index in range(len(evidence.words)):
            if index >= reached and (run := _Run.starting_at(evidence, index)):
                reached = run.last + 1
                if finding := run.finding():
                    yield finding


class _Run:
    """Adjoining words that may be one name."""

    def __init__(self, evidence: Evidence, first: int, cue: Cue) -> None:
        self._evidence = evidence
        self._looks = evidence.looks
        self._cue = cue
        self._first = self.last = first
        while self.last - first < _MOST_WORDS and (following := self._next_part()):
            self.last = following

    @classmethod
    def starting_at(cls, evidence: Evidence, index: int) -> "_Run | None":
        look = evidence.looks[index]
        if look.key in TITLES or (not look.points and is_grammar(look.key) and look.length > 1):
            return None
        cue = Cue.NONE
        if index:
            previous, start = evidence.words[index - 1].key, evidence.words[index].start
            cue = cue_before(evidence.text, start, previous, evidence.gap_before(index))
        may_start = look.points or cue is Cue.CERTAIN or _is_leading_initial(evidence, index)
        return cls(evidence, index, cue) if may_start and evidence.is_available(index) else None

    def finding(self) -> Finding | None:
        indexes = range(self._first, self.last + 1)
        points = [self._evidence.points(index) for index in indexes]
        start, end = self._evidence.span(self._first)[0], self._evidence.span(self.last)[1]
        initials = any(self._looks[index].shape is Shape.INITIAL for index in indexes)
        if self._cue is Cue.CERTAIN and self._fits_certain_cue():
            rule = "cue"
        elif sum(points) + initials >= ENOUGH and max(points) > 1:
            rule = "list"
        elif self._fits_hint(sum(points), end):
            rule = "hint"
        else:
            return None
        if suffix := _SUFFIX.match(self._evidence.text, end):
            end = suffix.end()
        if rule == "list" and not any(self._looks[index].name_class for index in indexes):
            kind = "term" if len(indexes) == 1 else "person"
            return Finding(start, end, kind, "person.unknown_word")
        return Finding(start, end, "person", f"person.{rule}")

    def _fits_certain_cue(self) -> bool:
        """`Mr Green` and `my name is sunny`, but not `my name is misspelled` or `miss work`."""
        look = self._looks[self._first]
        previous = self._evidence.words[self._first - 1]
        if previous.key in TITLES:
            if previous.text.isupper() or previous.text == "miss":
                return self._evidence.points(self._first) > 0 and look.shape is not Shape.LOWER
            if previous.key in ("ms", "dr", "sir", "sri") and look.shape is Shape.LOWER:
                return look.points > 0
        if look.shape is Shape.LOWER:
            is_quoted = self._evidence.gap_before(self._first).endswith(('"', "'"))
            return is_quoted or look.name_class is not NameClass.WORD
        return look.length > 1 or self.last > self._first

    def _fits_hint(self, points: int, end: int) -> bool:
        look = self._looks[self._first]
        if is_software(look.key) or (look.name_class is None and look.shape is Shape.UPPER):
            return False
        has_hint = self._cue is not Cue.NONE or has_hint_after(self._evidence.text, end)
        is_possessive = self._evidence.words[self.last].end > end and points > 1
        return (has_hint or is_possessive) and points + _CUE_POINTS >= ENOUGH

    def _next_part(self) -> int | None:
        """The next word of the name, past any initials and particles."""
        evidence, index = self._evidence, self.last + 1
        while index < len(self._looks) and index - self.last < 4:
            if not self._adjoins(index) or not evidence.is_available(index):
                break
            if self._continues(index):
                return index
            look = self._looks[index]
            if look.length > 1 and look.key not in _PARTICLES:
                break
            index += 1
        return self.last + 1 if self._ends_in_initial() else None

    def _adjoins(self, index: int) -> bool:
        gap = self._evidence.gap_before(index)
        return gap in (_AFTER_INITIAL if self._looks[index - 1].length == 1 else (" ", "-", "  "))

    def _continues(self, index: int) -> bool:
        look, last = self._looks[index], self._looks[self.last]
        if look.length == 1 or look.key in TITLES:
            return False
        is_after_initial = self._looks[index - 1].length == 1
        if look.shape is Shape.LOWER and is_after_initial and look.name_class is not NameClass.NAME:
            return (
                last.shape is Shape.LOWER
                and look.points > 0
                and self._looks[index - 1].key not in "ai"
            )
        if look.points and look.key not in _PARTICLES:
            # A name keeps to one case, unless its words are plainly names.
            return look.shape is last.shape or look.shape is not Shape.LOWER or look.points > 1
        if is_grammar(look.key) or look.key in _PARTICLES or is_software(look.key):
            return False
        if look.shape is Shape.CASELESS:
            return False
        # An ordinary word is a surname only right after a given name: `Amos Quill`.
        is_second = self.last == self._first and (last.points > 0 or self._cue is Cue.CERTAIN)
        return is_second and look.shape is Shape.TITLE and last.shape is Shape.TITLE

    def _ends_in_initial(self) -> bool:
        """`Priya K`, but not `Priya I think`."""
        index = self.last + 1
        return (
            index < len(self._looks)
            and self._looks[index].shape is Shape.INITIAL
            and self._looks[index].key not in ("a", "i")
            and self._evidence.gap_before(index) == " "
            and not self._evidence.text.startswith(("/", "-", "*"), self._evidence.span(index)[1])
            and self._evidence.is_available(index)
        )


def _is_leading_initial(evidence: Evidence, index: int) -> bool:
    look = evidence.looks[index]
    if look.shape is not Shape.INITIAL or evidence.gap_before(index).endswith(("/", "-", "'")):
        return False
    return look.key not in ("a", "i") or evidence.text.startswith(".", evidence.words[index].end)
