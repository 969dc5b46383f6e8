"""How much each word of a text looks like part of a name."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar, is_software
from coatcheck.masking.lexicon.spelling import word_set
from coatcheck.masking.recognizers.nearby import stands_after, stands_before
from coatcheck.masking.recognizers.people.cues import TITLES

ENOUGH = 3
"""The points that make a name. The words of a run add up, and so do the cues around it."""


class Shape(Enum):
    TITLE = auto()
    UPPER = auto()
    LOWER = auto()
    CASELESS = auto()
    INITIAL = auto()
    MIXED = auto()


_POINTS: dict[Shape, dict[NameClass | None, int]] = {
    Shape.TITLE: {
        NameClass.NAME: 3,
        NameClass.RARE: 3,
        NameClass.CAPITALISED: 3,
        None: 3,
        NameClass.POSSIBLE: 1,
    },
    Shape.UPPER: {
        NameClass.NAME: 3,
        NameClass.RARE: 2,
        NameClass.CAPITALISED: 1,
        None: 1,
        NameClass.POSSIBLE: 1,
    },
    Shape.LOWER: {NameClass.NAME: 3, NameClass.RARE: 2, NameClass.CAPITALISED: 1, None: 1},
    Shape.CASELESS: {NameClass.RARE: 2, NameClass.POSSIBLE: 1},
    Shape.INITIAL: {},
    Shape.MIXED: {},
}
_SURNAME_PREFIX = re.compile(r"(?:Ma?c|D[aeiu]|L[ae]|Van|Al|El|[ODLNodl]')(?=[A-Z])")
_SENTENCE_START = re.compile(r"""(?:\A|[.!?:\n|>•]|\\n|(?<!\w)[-*#"'(\[])[\s"'*_(\[]{0,8}\Z""")
_CODE_BEFORE = re.compile(r"(?:[_\d$<`]|\w\.|::|->|--|(?<!\\)\\(?![nrt]))\Z")
_CODE_AFTER = re.compile(r"[_\d(\[=`<]|\.\w|::| = | v?\d+\.\d|\\?\": ")
_DETERMINERS = word_set("the a an this these those any each every some no your our its")
_TECHNICAL = word_set(
    """
    api app backend bug class cli cluster code compile config database debug dependency deploy
    docs endpoint error framework frontend function import install installed library migrate module
    package pipeline plugin query repo runtime schema script sdk server software stack tool upgrade
    use uses using version
    """
)
_TECHNICAL_REACH = 8


@dataclass(frozen=True, slots=True)
class Look:
    """What a spelling shows by itself."""

    length: int
    """Without a possessive ending."""
    key: str
    shape: Shape
    name_class: NameClass | None
    points: int


@lru_cache(maxsize=32768)
def look_at(text: str, key: str, tier: Tier) -> Look:
    if key.endswith("'s") and not is_grammar(key[:-2]):
        text, key = text[:-2], key[:-2]
    shape, name_class = _shape_of(text), class_of(key)
    if shape is Shape.TITLE and _SURNAME_PREFIX.match(text):
        name_class = name_class or NameClass.RARE
    elif "'" in key or key in TITLES or is_grammar(key) and name_class is not NameClass.POSSIBLE:
        name_class = NameClass.WORD
    points = _POINTS[shape].get(name_class, 0)
    if is_software(key):
        points = min(points, 1 if name_class else 0)
    elif tier >= Tier.CORE:
        # The vocabulary of banks is a name only with other evidence: `Bill`, `May`, `Dana`.
        is_given_name = name_class in (NameClass.NAME, NameClass.CAPITALISED, NameClass.POSSIBLE)
        points = min(points, 2 if name_class is NameClass.NAME else 1) if is_given_name else 0
    elif name_class in (None, NameClass.RARE) and tier is Tier.EVERYDAY:
        points = min(points, 2 if shape is Shape.TITLE and name_class else 0)
    elif len(text) < (4 if shape is Shape.UPPER or name_class is not NameClass.NAME else 3):
        # Short words are abbreviations more often than not.
        points -= points > 0 and (shape is not Shape.TITLE or len(text) < 3 or not name_class)
    return Look(len(text), key, shape, name_class, points)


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


def _without_escape(text: str, word: Word) -> Word:
    """In JSON, the `n` of an escaped line break runs into the next word."""
    if word.text[0] in "nrt" and word.text[1:2].isupper() and text.endswith("\\", 0, word.start):
        return replace(word, start=word.start + 1, text=word.text[1:], key=word.key[1:])
    return word


class Evidence:
    """The words of one scan, each weighed where it stands."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self.text = scan.text
        self.words = scan.words
        if "\\" in scan.text:
            self.words = [_without_escape(scan.text, word) for word in scan.words]
        self.looks = [look_at(word.text, word.key, word.tier) for word in self.words]

    def span(self, index: int) -> tuple[int, int]:
        start = self.words[index].start
        return start, start + self.looks[index].length

    def gap_before(self, index: int) -> str:
        return self.text[self.span(index - 1)[1] if index else 0 : self.words[index].start]

    def is_available(self, index: int) -> bool:
        """Neither claimed by another recogniser nor part of an identifier."""
        start, end = self.span(index)
        before = self.text[max(start - 2, 0) : start + 1]
        is_initial_before = index > 0 and (
            self.looks[index - 1].shape is Shape.INITIAL or self.looks[index - 1].key in TITLES
        )
        return (
            self._scan.is_free(start, end)
            and (is_initial_before or not _CODE_BEFORE.search(before[:-1]))
            and (
                self.looks[index].shape is Shape.INITIAL
                or not stands_after(_CODE_AFTER, self.text, end)
            )
        )

    def points(self, index: int) -> int:
        look = self.looks[index]
        if not look.points:
            return 0
        if look.shape is Shape.LOWER or look.name_class is None:
            # Every word of another language is unknown, and some of them are English names.
            if not self.is_english:
                return look.points - 1 if look.name_class else min(look.points - 1, 1)
        if look.shape is Shape.TITLE and look.name_class is not NameClass.NAME:
            return min(look.points, 2) if self._has_other_reason_for_capital(index) else look.points
        return look.points

    def _has_other_reason_for_capital(self, index: int) -> bool:
        name_class = self.looks[index].name_class
        if index and self.looks[index - 1].key in _DETERMINERS:
            return True
        if name_class is not NameClass.CAPITALISED and self.is_technical(index):
            return True
        if name_class is NameClass.RARE:
            return False
        return self.starts_sentence(index) or (
            name_class is not None and self._is_in_heading(index)
        )

    def starts_sentence(self, index: int) -> bool:
        return stands_before(_SENTENCE_START, self.text, self.words[index].start)

    def _is_in_heading(self, index: int) -> bool:
        return (
            index > 0
            and self.looks[index - 1].shape is Shape.TITLE
            and self.looks[index - 1].name_class in (NameClass.WORD, NameClass.THING)
            and self.gap_before(index) == " "
            and not self.starts_sentence(index - 1)
        )

    def is_technical(self, index: int) -> bool:
        near = self.looks[max(index - _TECHNICAL_REACH, 0) : index + _TECHNICAL_REACH]
        return any(look.key in _TECHNICAL or is_software(look.key) for look in near)

    @cached_property
    def is_english(self) -> bool:
        lower = [look.key for look in self.looks if look.shape is Shape.LOWER]
        return sum(map(is_grammar, lower)) * 8 >= len(lower) - 6
