"""Deciding which runs of words are names."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.names import NameClass, is_software
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.people.cues import (
    PERSONAL_HINTS,
    TITLES,
    Cue,
    cue_before,
    has_hint_after,
    has_verb_after,
)
from coatcheck.masking.recognizers.people.evidence import Evidence
from coatcheck.masking.recognizers.people.runs import (
    first_word_of_run,
    is_leading_initial,
    last_word_of_run,
)
from coatcheck.masking.recognizers.people.spelling import ENOUGH, Shape

_MONTHS_THAT_NAME = ("jan", "april", "may", "jun", "june", "july", "august")
_AND = re.compile(r", |,? (?:and|or|&) ")
_SUFFIX = re.compile(r",? (?:[JS]r\b\.?|II\b|III\b|IV\b)")
# In lower case or in capitals these are also milliseconds, a debit, or a verb.
_DOUBTFUL_TITLES = ("ms", "dr", "miss", "sir", "sri", "rev", "sr")


class PeopleRecognizer(Recognizer):
    kinds = ("person", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        evidence = Evidence(scan)
        name_end = None
        for first in evidence.candidates():
            start = evidence.words[first].start
            is_in_list = name_end is not None and bool(_AND.fullmatch(scan.text, name_end, start))
            if finding := _name_at(evidence, first, is_in_list):
                name_end = finding.end if finding.kind == "person" else None
                yield finding


def _name_at(evidence: Evidence, first: int, is_in_list: bool) -> Finding | None:
    if _is_joined_name(evidence, first):
        return Finding(*_span(evidence, first, first + 1), "person", "person.joined")
    if evidence.looks[first].key in TITLES or not evidence.stands_alone(first):
        return None
    cue = cue_before(evidence.text, evidence.words, first)
    if cue is Cue.NONE and is_in_list:
        cue = Cue.HINT
    if cue is not Cue.CERTAIN and _is_a_month(evidence, first):
        return None
    may_start = evidence.points(first) or cue is Cue.CERTAIN or is_leading_initial(evidence, first)
    if may_start and (name := _judge(evidence, first, last_word_of_run(evidence, first, cue), cue)):
        return name
    if evidence.has_unexplained_capital(first):
        return Finding(*evidence.span(first), "term", "person.capital")
    return None


def _is_a_month(evidence: Evidence, index: int) -> bool:
    """`paid in June` and `May rent`, but not `ask June`, `June said` or `June Okafor`."""
    if evidence.looks[index].key not in _MONTHS_THAT_NAME:
        return False
    look = evidence.look_after(index)
    has_surname = (
        look is not None
        and (look.points > 1 or (look.shape is Shape.TITLE and look.tier < Tier.CORE))
        and look.key not in _MONTHS_THAT_NAME
        and evidence.gap_before(index + 1) == " "
    )
    is_addressed = index > 0 and evidence.looks[index - 1].key in PERSONAL_HINTS
    return not (
        has_surname or is_addressed or has_hint_after(evidence.text, evidence.span(index)[1])
    )


def _is_joined_name(evidence: Evidence, first: int) -> bool:
    """`ilse_varga` and `ilse.varga` are people, although they look like identifiers."""
    look = evidence.looks[first]
    if look.points < 2 or not look.name_class:
        return False
    following = evidence.look_after(first)
    return (
        following is not None
        and evidence.gap_before(first + 1) in ("_", ".")
        and NameClass.NAME in (look.name_class, following.name_class)
        and following.points > 1
        and following.name_class is not None
        and evidence.is_free(first + 1)
    )


def _judge(evidence: Evidence, first: int, last: int, cue: Cue) -> Finding | None:
    looks = [evidence.looks[index] for index in range(first, last + 1)]
    points = [evidence.points(index) for index in range(first, last + 1)]
    # An initial, or a capitalised word after one that can hardly be anything but a name.
    has_support = any(look.shape is Shape.INITIAL for look in looks) or (
        last > first
        and looks[0].name_class is not NameClass.CAPITALISED
        and looks[-1].tier < Tier.CORE
    )
    is_listed = any(look.name_class for look in looks if look.points)
    if cue is Cue.CERTAIN and _fits_certain_cue(evidence, first, last):
        kind, rule = "person", "cue"
    elif _fits_hint(evidence, first, last, cue, max(points)):
        kind, rule = "person", "hint"
    elif sum(points) + has_support < ENOUGH or max(points) < 2:
        return None
    elif is_listed:
        kind, rule = "person", "list"
    elif max(points) == ENOUGH or looks[0].shape is Shape.TITLE:
        # Only a guess, so it is not remembered as a name.
        kind, rule = "person" if last > first and all(points) else "term", "spelling"
    else:
        return None
    start, end = _span(evidence, first_word_of_run(evidence, first, cue), last)
    suffix = _SUFFIX.match(evidence.text, end)
    return Finding(start, suffix.end() if suffix else end, kind, f"person.{rule}")


def _fits_certain_cue(evidence: Evidence, first: int, last: int) -> bool:
    """`Mr Green` and `my name is sunny`, but not `my name is misspelled` or `miss work`."""
    look, cue_word = evidence.looks[first], evidence.words[first - 1]
    if cue_word.key in _DOUBTFUL_TITLES and not cue_word.text.istitle():
        return look.points > 0 and look.name_class is not None
    if look.shape is Shape.LOWER:
        is_quoted = evidence.gap_before(first).endswith(('"', "'"))
        return is_quoted or look.name_class is not NameClass.WORD
    return look.length > 1 or last > first


def _fits_hint(evidence: Evidence, first: int, last: int, cue: Cue, points: int) -> bool:
    look, end = evidence.looks[first], evidence.span(last)[1]
    if not points or is_software(look.key):
        return False
    if look.name_class is None and (points < 2 or look.shape is Shape.UPPER):
        return False
    if (
        look.shape is Shape.LOWER
        and look.name_class is not NameClass.NAME
        and evidence.is_technical(first)
    ):
        return False
    if cue is not Cue.NONE or has_hint_after(evidence.text, end):
        return points > 1 or look.shape is not Shape.LOWER or cue is Cue.HINT
    # `Mark is` and `Mark's`, but not `Mark the box`.
    is_subject = points > 1 and has_verb_after(evidence.text, end)
    if look.name_class is NameClass.CAPITALISED:
        return is_subject and look.shape is Shape.TITLE
    return is_subject and evidence.starts_sentence(first) and not evidence.is_technical(first)


def _span(evidence: Evidence, first: int, last: int) -> tuple[int, int]:
    return evidence.span(first)[0], evidence.span(last)[1]
