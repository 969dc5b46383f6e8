"""What speaks for and against a word being a person's name."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar, Self

from coatcheck.masking.detection.scan import Scan, Stretch
from coatcheck.masking.detection.words import OnFirstUse, Word, indexes_between
from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar, is_software, name_odds
from coatcheck.masking.lexicon.tokens import word_set
from coatcheck.masking.lexicon.vocabulary import FastEnum, Memo, Tag, Tier, is_listed
from coatcheck.masking.recognizers.base import stands_after
from coatcheck.masking.structure.labels import is_label


class NameCue(FastEnum):
    NONE: ClassVar[Self]
    HINT: ClassVar[Self]
    """A name often stands here."""
    CERTAIN: ClassVar[Self]
    """What stands here is a name, even if it is an ordinary word as well."""


TITLES = word_set(
    """
    mr mrs ms miss mx dr prof professor sir dame madam rev sgt capt shri sri smt shrimati sheikh
    herr herrn frau monsieur mme mlle señor señora señorita sra srta senhor senhora signor signora
    bwana господин госпожа श्री श्रीमती डॉ السيد السيدة الدكتور الأستاذ
    """
)
_RELATIONS = """
    wife husband partner spouse son daughter kid child baby brother sister mother father mom mum dad
    uncle aunt auntie cousin niece nephew grandma grandpa friend girlfriend boyfriend buddy roommate
    neighbour neighbor boss colleague coworker manager assistant landlord tenant doctor nurse
    teacher patient client customer employee candidate applicant student officer president senator
    judge coach
"""
PERSONAL_HINTS = word_set(
    _RELATIONS
    + """
    dear hi hello hey thanks thx regards sincerely cheers congrats attn cc ask asked tell told meet
    met call called named email emailed text texted ping invite thank remind i'm im hola olá bonjour
    salut hallo ciao liebe lieber cher chère привет
    """
)
# A month may follow these too.
_HINTS = PERSONAL_HINTS | word_set("by pay paid owe owes says said")
_ROLES = (
    "first|last|given|family|middle|full|maiden|legal|nick|display|customer|patient|client|employee"
    "|contact|holder|cardholder|owner|sender|recipient|payee|beneficiary|guest|father's|mother's"
)
_INTRODUCTION = re.compile(
    rf"""
    (?: (?:(?:{_ROLES})[ _-]?name | surname | [fl]name | apellidos? | sobrenome | (?:vor|nach)name
           | pr[eé]nom | фамилия | фио) (?:\ is\ | \\?["']?\ ?[:=?]\s{{0,8}}\\?["']?)
      | \b(?:my|his|her|whose|\w+'s)\ name(?:\ is|\ was|'s)?:?\ "?
      | \b(?:me\ llamo|mi\ nombre\ es|m'appelle|meu\ nome\ é|me\ chamo|ich\ hei(?:ß|ss)e|mi\ chiamo
            |mein\ name\ ist|mera\ naam|jina\ langu\ ni|зовут|मेरा\ नाम|اسمي)\s
    ) \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LAST_WORDS_OF_INTRODUCTIONS = word_set(
    """
    name's is was apellido apellidos sobrenome prénom фамилия фио llamo es m'appelle é chamo heiße
    chiamo ist naam ni зовут नाम اسمي
    """
)
_LONGER_HINT = re.compile(
    r"""
    (?: \b(?:this\ is|i\ am|calls?\ me|thank\ you,?
            |(?:spoke|speak|talk\w*|meeting|chat\w*|assign\w*|reassign\w*|escalate\w*|handed|call|sync)
             \ (?:to|with))\s
      | \b(?:name|author|from|to|assignee|owner|user)\\?["']?:\s{0,8}\\?["']?
      | (?:/home/|/Users/|\\Users\\{1,2})
    ) \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LAST_WORDS_OF_HINTS = word_set(
    "is am me to with you name author from assignee owner user home users"
)
# The patterns run only after one of these, so most words cost one look-up.
_LAST_WORDS = TITLES | _HINTS | _LAST_WORDS_OF_INTRODUCTIONS | _LAST_WORDS_OF_HINTS
_REACH = 64
_VERB_AFTER = re.compile(
    r" ?' ?s\b|,| (?:is|was|has|had|will|would|can|does|did|should|and|[a-z]{3,}(?:ed|ing))\b"
)
_AFTER_TITLE = re.compile(r"\.? ?")
_AFTER_HINT = re.compile(r"[,:]?\s{1,8}")
_HINT_AFTER = re.compile(
    r"""
    (?:\ (?:just|also|already|never))?
    \ (?:said|says|wrote|writes|told|asked|asks|replied|thinks|wants|lives|lived|owes
        |phoned|called|emailed|joined|left|died|married|met|ji|bhai|sahab|was\ born
        |agreed|mentioned|suggested|noticed|is\ (?:out|off|on\ (?:leave|call|holiday))
        |(?:to|will)\ (?:write|talk|ask|check|review|follow|draft|look|chase|book|own)
        |and\ (?:i|me|his|her))\b
    | -(?:san|sama|kun|chan)\b | :\ (?=[A-Z][a-z]*[ ,'])
    """,
    re.VERBOSE | re.IGNORECASE,
)


def may_end_cue(key: str) -> bool:
    return key in _LAST_WORDS or key.endswith("name")


def cue_before(text: str, words: Sequence[Word], index: int) -> NameCue:
    key = words[index - 1].key if index else ""
    if not may_end_cue(key):
        return NameCue.NONE
    gap = words[index - 1].end, words[index].start
    if key in TITLES and _AFTER_TITLE.fullmatch(text, *gap):
        # In Spanish, "Dame el" is "give me the".
        is_phrase = words[index - 1].tier is words[index].tier is Tier.FRAME
        return NameCue.NONE if is_phrase and not words[index].is_loud else NameCue.CERTAIN
    if key in _HINTS and _AFTER_HINT.fullmatch(text, *gap):
        return NameCue.HINT
    names_a_name = key.endswith("name")
    if (names_a_name or key in _LAST_WORDS_OF_INTRODUCTIONS) and _ends_at(
        _INTRODUCTION, text, *gap
    ):
        return NameCue.CERTAIN
    if (names_a_name or key in _LAST_WORDS_OF_HINTS) and _ends_at(_LONGER_HINT, text, *gap):
        return NameCue.HINT
    return NameCue.NONE


def _ends_at(cue: re.Pattern[str], text: str, last_word_end: int, end: int) -> bool:
    """No cue has more than two spaces before its last word, so it is sought no further back."""
    start = max(end - _REACH, 0)
    further_back, *last_three = text[start:last_word_end].rsplit(" ", 3)
    if len(last_three) == 3:
        start += len(further_back)
    return cue.search(text, start, end) is not None


def has_verb_after(text: str, position: int) -> bool:
    return stands_after(_VERB_AFTER, text, position)


def has_hint_after(text: str, position: int) -> bool:
    return stands_after(_HINT_AFTER, text, position)


ENOUGH = 3
"""The points that make a name. The words of a run add up, and so do the cues around it."""


class Shape(FastEnum):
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
    if name_class is None and is_label(key):
        return 0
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


def without_escapes(text: str, words: list[Word]) -> list[Word]:
    """In JSON, the `n` of an escaped line break runs into the next word."""
    return [_without_escape(text, word) for word in words] if "\\" in text else words


def without_possessives(text: str, words: list[Word]) -> list[Word]:
    if "'" not in text:
        return words
    return [_without_possessive(word) if "'" in word.key else word for word in words]


def _without_escape(text: str, word: Word) -> Word:
    if word.text[0] in "nrt" and word.text[1:2].isupper() and text.endswith("\\", 0, word.start):
        return replace(word, start=word.start + 1, text=word.text[1:], key=word.key[1:])
    return word


def _without_possessive(word: Word) -> Word:
    if word.key.endswith("'s") and not is_grammar(word.key[:-2]):
        return replace(word, end=word.end - 2, text=word.text[:-2], key=word.key[:-2])
    return word


_SENTENCE_START = re.compile(r"""(?:^|[.!?:\n|>•]|\\n|(?<!\w)[-*#"'(\[])[\s"'*_(\[]*\Z""")
_CODE_BEFORE = re.compile(r"(?:[_\d$<`]|\w\.|::|->|--)\Z")
_CODE_AFTER = re.compile(
    r"[_\d(\[=`]|<(?!/|br)|::| = | v?\d+\.\d+\.|\\?\": "
    r"|\.(?!(?:txt|pdf|docx?|xlsx?|jpe?g|vcf)\b)[a-z_]"  # A document may be named for a person.
)
_NAMED_AFTER = re.compile(
    r"""(?:'s?)?\ (?:disease|syndrome|palsy|lymphoma|law|theorem|razor|paradox|correlation|CI
        |distribution|coefficient|algorithm|optimi[sz]er|equations?|transform|simulation
        |t-test|Act)\b""",
    re.VERBOSE,
)
_SIGN_OF_CODE = re.compile(r"[{}`=]|\w_\w|\w\(|^\s*[$#] ", re.MULTILINE)
_DETERMINERS = word_set("the a an this these those any each every some no your our its")
_BEFORE_THINGS = _DETERMINERS | word_set("in on at of to my under open click select press")
_BEFORE_PRODUCTS = _BEFORE_THINGS | word_set("use uses using install installed import upgrade via")
_VERSION = re.compile(r" v?\d")
_PLACE_OPENERS = word_set("san los las fort")
_BEFORE_PEOPLE = word_set("about for with from")
_WORDS_THAT_NAME = (NameClass.WORD, NameClass.POSSIBLE, NameClass.CAPITALISED)
_NOBODY = word_set("none null true false error exception team all everyone there world sir madam")
_TECHNICAL = word_set(
    """
    api backend bug class cli cluster compile config database debug def dependency deploy docs
    endpoint framework frontend function git import install installed library migrate module npm
    package pip pipeline plugin query repo runtime schema script sdk server software stack sudo
    upgrade uses using version
    """
)
LISTING = re.compile(r", |,? (?:and|or|&) ")
_LONGEST_LIST = 6
_SURE_CLASSES = (NameClass.NAME, NameClass.RARE)
_NEAR_WORDS = 8
_NEAR_CHARACTERS = 40


class _Looks(dict[int, Look]):
    """By the word's index. Most names are claimed by now, so each is made only when asked for."""

    def __init__(self, words: list[Word]) -> None:
        self._words = words
        self._unlisted: dict[tuple[str, Tier], Look] = {}

    def __missing__(self, index: int) -> Look:
        word = self._words[index]
        listed, spelling = _LOOKS[word.tier], (word.text, word.tier)
        if not (look := listed.get(word.text) or self._unlisted.get(spelling)):
            look = _look_at(word.text, word.key, word.tier)
            if is_listed(word.key):
                listed.remember(word.text, look)
            else:
                self._unlisted[spelling] = look
        self[index] = look
        return look


class WeighedWords:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self.text = scan.text
        self.words = without_escapes(scan.text, scan.words)
        self._bare = without_possessives(scan.text, self.words)
        self.looks = _Looks(self._bare)

    def candidates(self, passages: Iterable[Stretch]) -> Iterator[int]:
        """The few words at which a name could start."""
        words, free = self._bare, self._scan.free_text()
        for index in chain.from_iterable(map(self._with_cued_word, passages)):
            word = words[index]
            if free[word.start] == "\0":
                continue
            look = _LOOKS[word.tier].get(word.text) or self.looks[index]
            may_start = look.may_start_name or (
                look.may_follow_cue and index and may_end_cue(words[index - 1].key)
            )
            if may_start and self.is_free(index):
                yield index

    def _with_cued_word(self, passage: Stretch) -> range:
        """A cue may end the line before a bank's message, which is read without it."""
        own = indexes_between(self._bare, passage.start, passage.end)
        is_cued = 0 < own.stop < len(self._bare) and may_end_cue(self._bare[own.stop - 1].key)
        return range(own.start, own.stop + is_cued)

    def look_after(self, index: int) -> Look | None:
        return self.looks[index + 1] if index + 1 < len(self.words) else None

    def span(self, index: int) -> tuple[int, int]:
        return self._bare[index].start, self._bare[index].end

    def gap_before(self, index: int) -> str:
        return self.text[self._bare[index - 1].end if index else 0 : self.words[index].start]

    def is_free(self, index: int) -> bool:
        word = self._bare[index]
        return Tag.BANK not in word.tags and self._scan.is_free(word.start, word.end)

    def stands_alone(self, index: int) -> bool:
        """Neither claimed by another recogniser nor part of an identifier."""
        start, end = self.span(index)
        if not self.is_free(index) or _CODE_AFTER.match(self.text, end):
            return False
        if _NAMED_AFTER.match(self.text, end):
            return False
        if not _CODE_BEFORE.search(self.text, max(start - 2, 0), start):
            return True
        previous = self.looks[max(index - 1, 0)]
        return previous.shape is Shape.INITIAL or previous.key in TITLES

    def points(self, index: int) -> int:
        look = self.looks[index]
        if not look.points or look.shape is Shape.CASELESS:
            return look.points
        if self.is_place(index):
            return 0
        if not self.is_english:
            # Every word of another language is unknown, and some of them are English names.
            if look.shape is Shape.LOWER:
                return _points_among_foreign_words(look)
            if look.name_class is None:
                return 1
        if look.name_class is NameClass.CAPITALISED and look.shape is Shape.LOWER:
            is_person = self.words[index].tier < Tier.CORE and self._stands_as_noun_alone(index)
            return ENOUGH if is_person and look.length > 2 else look.points
        if look.points == ENOUGH and self._has_other_explanation(index):
            return ENOUGH - 1
        return look.points

    def is_among_people(self, index: int) -> bool:
        """In a list with a name that is beyond doubt."""
        if self.looks[index].shape is not Shape.TITLE or is_software(self.looks[index].key):
            return False
        for step in (1, -1):
            at = index
            for _ in range(_LONGEST_LIST):
                joint = (
                    2
                    if 0 <= at + step < len(self.words) and self.words[at + step].key == "and"
                    else 1
                )
                last, at = at, at + step * joint
                if not 0 <= at < len(self.words) or self.looks[at].shape is not Shape.TITLE:
                    break
                if not LISTING.fullmatch(
                    self.text, self.span(min(last, at))[1], self.span(max(last, at))[0]
                ):
                    break
                if self.looks[at].points == ENOUGH and self.looks[at].name_class in _SURE_CLASSES:
                    return True
        return False

    def is_place(self, index: int) -> bool:
        """`San Diego` and `in Paris`."""
        look, previous = self.looks[index], self._bare[max(index - 1, 0)]
        if look.key in _PLACE_OPENERS or previous.key in _PLACE_OPENERS:
            return True
        if previous.key != "in" or look.name_class is not NameClass.CAPITALISED:
            return False
        following = self.look_after(index)
        return not (following and following.shape is Shape.TITLE and following.points)

    def _has_other_explanation(self, index: int) -> bool:
        look = self.looks[index]
        follows_determiner = index > 0 and self._bare[index - 1].key in _DETERMINERS
        if look.name_class is NameClass.CAPITALISED:
            return follows_determiner or self.starts_sentence(index) or self._is_in_heading(index)
        if look.name_class is NameClass.NAME:
            return look.shape is not Shape.TITLE and look.length <= 4 and self.is_technical(index)
        is_clear = look.shape is Shape.TITLE or (look.length > 6 and not follows_determiner)
        if look.name_class is NameClass.RARE and is_clear:
            # A listed name is a product only where a thing would stand.
            is_thing = index > 0 and self._bare[index - 1].key in _BEFORE_PRODUCTS
            return (
                is_thing or bool(_VERSION.match(self.text, self.span(index)[1]))
            ) and self.is_technical(index)
        return (follows_determiner and look.shape is Shape.LOWER) or self.is_technical(index)

    def has_unexplained_capital(self, index: int) -> bool:
        """An ordinary word used as a name: `we met Bee there`, but not `the Finance team`."""
        look = self.looks[index]
        if not index or look.shape is not Shape.TITLE or look.name_class not in _WORDS_THAT_NAME:
            return False
        if look.tier >= Tier.CORE or look.key in _NOBODY or self.gap_before(index) != " ":
            return False
        previous, following = self.looks[index - 1], self.look_after(index)
        is_before_title = following is not None and following.shape is Shape.TITLE
        return (
            (previous.shape is Shape.LOWER or may_end_cue(previous.key) or is_grammar(previous.key))
            and previous.key not in _BEFORE_THINGS
            and not (is_before_title and self.gap_before(index + 1) in (" ", "-"))
            and self.is_english
            and not self.is_technical(index)
        )

    def _stands_as_noun_alone(self, index: int) -> bool:
        """`with mark again`, as opposed to `with the mark` or `with brown rice`."""
        if not index or self._bare[index - 1].key not in _BEFORE_PEOPLE:
            return False
        following = self.look_after(index)
        if not following or self.gap_before(index + 1) != " ":
            return True
        return is_grammar(following.key) or following.key.endswith(("ing", "ed"))

    def starts_sentence(self, index: int) -> bool:
        start = self.words[index].start
        return _SENTENCE_START.search(self.text, max(start - 12, 0), start) is not None

    def _is_in_heading(self, index: int) -> bool:
        return (
            index > 1
            and self.looks[index - 1].shape is Shape.TITLE
            and self.looks[index - 1].name_class in (NameClass.WORD, NameClass.THING)
            and (
                self.looks[index - 2].shape is Shape.TITLE
                or self.looks[index - 2].key in _DETERMINERS
            )
            and self.gap_before(index) == self.gap_before(index - 1) == " "
        )

    def is_technical(self, index: int) -> bool:
        """Among code and talk of software, a strange word is more likely a library."""
        start, end = self.span(index)
        near = {word.key for word in self._bare[max(index - _NEAR_WORDS, 0) : index + _NEAR_WORDS]}
        if not _TECHNICAL.isdisjoint(near) or any(map(is_software, near)):
            return True
        reach = max(start - _NEAR_CHARACTERS, 0), end + _NEAR_CHARACTERS
        return _SIGN_OF_CODE.search(self.text, *reach) is not None

    @OnFirstUse
    def is_english(self) -> bool:
        if not any(word.key.isascii() for word in self._bare):
            return False
        lower = [word.key for word in self._bare if word.text.islower()]
        return sum(map(is_grammar, lower)) * 6 >= len(lower) - 5


def _points_among_foreign_words(look: Look) -> int:
    if look.name_class is NameClass.NAME:
        return min(look.points, ENOUGH if look.length > 4 else 2)
    return 1 if look.name_class and look.tier is Tier.UNKNOWN and look.length > 4 else 0
