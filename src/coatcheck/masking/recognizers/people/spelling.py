"""How much a word looks like part of a name, before its neighbours are seen."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import ClassVar, Self

from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.constants import Constant
from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.memo import Memo
from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar, is_software, name_odds
from coatcheck.masking.lexicon.vocabulary import is_listed
from coatcheck.masking.recognizers.people.cues import TITLES

ENOUGH = 3
"""The points that make a name. The words of a run add up, and so do the cues around it."""


class Shape(Constant):
    TITLE: ClassVar[Self]
    UPPER: ClassVar[Self]
    LOWER: ClassVar[Self]
    CASELESS: ClassVar[Self]
    INITIAL: ClassVar[Self]
    MIXED: ClassVar[Self]


_COLUMNS = (NameClass.NAME, NameClass.RARE, NameClass.CAPITALISED, NameClass.POSSIBLE)
_POINTS = {
    Shape.TITLE: (3, 3, 3, 1),
    Shape.UPPER: (3, 3, 1, 1),
    Shape.LOWER: (3, 3, 1, 0),
    Shape.MIXED: (3, 1, 1, 0),
    Shape.CASELESS: (2, 2, 1, 1),
}
# A word that no list holds earns a point for each of these name odds that its spelling passes.
_STEPS = {
    Shape.TITLE: (-9, -1.4, -0.9),
    Shape.UPPER: (-0.7, 0, 0.4),
    Shape.LOWER: (-0.7, -0.2, 0.15),
}
_SURNAME_PREFIX = re.compile(r"(?:Ma?c|Ma|D[aeiu]|L[ae]|Van|Al|El|[ODLNodl]')(?=[A-Z])")
_RUSSIAN_SURNAME = re.compile(
    r".{3,}(?:[ое]в|ин|[сц]к|вич|вн|енко)(?:а|у|ы|е|ым|ой|ом|ии|ая|ого|ому|ем)?"
)
_RUSSIAN_CASE = re.compile(r"(?:[аеиуыюя]|о[ими]|е[ими])$")
_INDIC_WORD = re.compile("[\u0900-\u0dff]{4,}")
_GRAMMAR_THAT_NAMES = ("will", "may")
_SHORTEST_ALONE = 5


@dataclass(slots=True)
class Look:
    length: int
    key: str
    tier: Tier
    shape: Shape
    name_class: NameClass | None
    points: int
    may_start_name: bool
    may_follow_cue: bool


_LOOKS = {tier: Memo[Look]() for tier in (Tier.UNKNOWN, Tier.EVERYDAY, Tier.CORE, Tier.FRAME)}


def look_at(word: Word) -> Look:
    """`word` comes without its possessive ending."""
    if (look := _LOOKS[word.tier].get(word.text)) is None:
        look = _look_at(word.text, word.key, word.tier)
        if is_listed(word.key):
            _LOOKS[word.tier].remember(word.text, look)
    return look


def _look_at(text: str, key: str, tier: Tier) -> Look:
    shape = _shape_of(text)
    name_class = _class_of(text, key, shape)
    if name_class is NameClass.RARE and _INDIC_WORD.fullmatch(key):
        points = ENOUGH  # Listed Arabic and Hebrew names are too often words as well.
    elif name_class in _COLUMNS and shape in _POINTS:
        points = _POINTS[shape][_COLUMNS.index(name_class)]
    else:
        points = 0 if name_class else _points_by_letters(key, shape)
    points = points and min(points, _most_points(key, shape, name_class, tier))
    may_start_name = points > 0 or len(text) == 1 or (shape is Shape.TITLE and tier < Tier.CORE)
    return Look(
        len(text), key, tier, shape, name_class, points, may_start_name, not is_grammar(key)
    )


def _shape_of(text: str) -> Shape:
    if text.islower():
        return Shape.LOWER
    if text.isupper():
        return Shape.INITIAL if len(text) == 1 else Shape.UPPER
    prefix = _SURNAME_PREFIX.match(text)
    rest = text[prefix.end() :] if prefix else text
    if rest[0].isupper() and rest[1:].islower():
        return Shape.TITLE
    return Shape.CASELESS if text.lower() == text else Shape.MIXED


def _class_of(text: str, key: str, shape: Shape) -> NameClass | None:
    if key in TITLES or is_grammar(key):
        return NameClass.POSSIBLE if key in _GRAMMAR_THAT_NAMES else NameClass.WORD
    if listed := class_of(key):
        return listed
    if _SURNAME_PREFIX.match(text) or (shape is Shape.TITLE and _is_declined_russian_name(key)):
        return NameClass.RARE
    return NameClass.WORD if "'" in key else None


def _is_declined_russian_name(key: str) -> bool:
    if key.isascii():
        return False
    stem = _RUSSIAN_CASE.sub("", key)
    plain_forms = (stem + ending for ending in ("", "а", "я", "и") if stem != key)
    return bool(_RUSSIAN_SURNAME.fullmatch(key)) or NameClass.RARE in map(class_of, plain_forms)


def _points_by_letters(key: str, shape: Shape) -> int:
    if not key.isascii():
        return {Shape.TITLE: 3, Shape.UPPER: 1, Shape.LOWER: 1}.get(shape, 0)
    return bisect_left(_STEPS[shape], name_odds(key)) if shape in _STEPS else 0


def _most_points(key: str, shape: Shape, name_class: NameClass | None, tier: Tier) -> int:
    """What else the word may be sets a ceiling."""
    if is_software(key):
        return 1 if name_class else 0
    is_doubtful = name_class in (None, NameClass.RARE)
    if tier >= Tier.CORE:
        # The vocabulary of banks is a name only with other evidence: `Bill`, `May`.
        return 0 if is_doubtful else 2 if name_class is NameClass.NAME or tier is Tier.CORE else 1
    if is_doubtful and tier is Tier.EVERYDAY:
        return 2 if shape is Shape.TITLE and name_class else 0
    # Short words are abbreviations more often than not.
    if len(key) <= 2:
        return 2 if shape is Shape.TITLE and name_class else 1 if name_class else 0
    if shape is Shape.TITLE:
        return ENOUGH if name_class or len(key) > 3 else 2
    if is_doubtful and len(key) < _SHORTEST_ALONE and shape is not Shape.CASELESS:
        return len(key) - 2
    return 2 if shape is Shape.UPPER and len(key) == 3 else ENOUGH
