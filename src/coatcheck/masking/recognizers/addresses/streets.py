"""The part of an address that gives it away. Each rule starts from one word and looks around it."""

from collections.abc import Callable

import regex

from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar
from coatcheck.masking.lexicon.spelling import word_key, word_set
from coatcheck.masking.recognizers.addresses import parts
from coatcheck.masking.recognizers.addresses.parts import (
    EDGE,
    NAME,
    NUMBER,
    PARTICLES,
    SEPARATOR,
    WORD,
)

Span = tuple[int, int]


def _before(pattern: str) -> regex.Pattern[str]:
    """A pattern that is matched backwards from the end of what it is given."""
    return regex.compile(f"(?r){EDGE}(?:{pattern})")


_NUMBER_BEFORE = _before(rf"{NUMBER},?\ ")
_NUMBER_AND_WORDS_BEFORE = _before(rf"{NUMBER},?\ (?P<name>(?:{WORD}\.?\ ){{1,4}}?)")
_NUMBER_AND_NAME_BEFORE = _before(rf"{NUMBER},?\ (?P<name>{NAME}\ )?")
_NAME_BEFORE = _before(rf"(?P<name>{NAME}(?:\ {WORD})?)\ ")
_STREET_BEFORE_UNIT = _before(
    rf"(?P<name>{NUMBER}(?:\ {WORD}\.?){{1,5}}?(?:\ {NUMBER})?|{NAME}\ {NUMBER}){SEPARATOR}{{1,6}}"
)
_NUMBER_AFTER = regex.compile(rf"\.?,?\ ?(?i:(?:n[º°o]|д)[.:]?\ ?|\#)?(?<!\w){NUMBER}")
_NAME_AFTER = regex.compile(rf"(?:\.\ ?|\ ){PARTICLES}{NAME}")
_WORD_AFTER = regex.compile(rf"(?:\.\ ?|\ ){PARTICLES}{WORD}")
_BOX = _before(
    r"(?i)(?:p\.?\ ?o\.?\ ?|post\ office\ |(?:psc|unit)\ \d{1,4},?\ )box"
    r"|postfach|postbus|apartado|caixa\ postal"
)
_UNIT = regex.compile(
    rf"""
      (?i: apt | apartment | suite | (?:flat|plot|house|door|h\.?)\ ?no ) [.:]?\ ?\#? {NUMBER}
    | Flat\ {NUMBER}(?=,)
    """,
    regex.VERBOSE,
)
_AFTER_CUE = regex.compile(
    rf"""
    (?i: (?<!(?:ip|mac|mail|web|wallet|memory)[ _]) address(?:es)? (?:\ is|\ to|\W{{0,2}}:)
       | (?:street|dirección|adresse|endereço|адрес) \W{{0,2}}:
       | (?:live[sd]?|living|resides|located)\ (?:at|on) | (?:moved|ship|deliver)(?:\ it)?\ to )
    [\s"']{{1,8}} \K (?: (?:{NUMBER},?\ ){{1,2}}{NAME}(?:\ {NUMBER})? | {NAME},?\ {NUMBER} )
    | corner\ of\ (?:{NUMBER}\ )?{NAME}(?:\ {WORD})?(?:\ {NUMBER})?\.?
      \ and\ (?:{NUMBER}\ )?{NAME}
    """,
    regex.VERBOSE,
)
_ENGLISH_TOO = ("via", "place", "route", "avenue", "plaza")
_ENDINGS = tuple(parts.JOINED_TYPES)
_SHORTEST_JOINED = 7


def street_words(words: list[Word]) -> list[Word]:
    """The few from which a rule starts."""
    return [
        word
        for word in words
        if (key := word.key) in _RULES or (len(key) >= _SHORTEST_JOINED and key.endswith(_ENDINGS))
    ]


def street_at(text: str, word: Word) -> Span | None:
    for rule in _RULES.get(word.key, ()):
        if span := rule(text, word):
            return span
    return _joined_type(text, word) if word.key.endswith(_ENDINGS) else None


def _english_type(text: str, word: Word) -> Span | None:
    before = _NUMBER_AND_WORDS_BEFORE.match(text, 0, word.start)
    return (before.start(), word.end) if before and _is_a_name(before["name"]) else None


def _doubtful_english_type(text: str, word: Word) -> Span | None:
    before = _NUMBER_AND_NAME_BEFORE.match(text, 0, word.start) if word.is_loud else None
    if before and (_is_a_name(before["name"]) if before["name"] else word.key == "broadway"):
        return before.start(), word.end
    return None


def _leading_type(text: str, word: Word) -> Span | None:
    is_english_too = word.key in _ENGLISH_TOO
    if is_english_too and not word.text.istitle() and word.key != "avenue":
        return None
    name = _NAME_AFTER.match(text, word.end)
    name = name or (None if is_english_too else _WORD_AFTER.match(text, word.end))
    if not name or not _is_a_name(name[0]):
        return None
    before, after = _NUMBER_BEFORE.match(text, 0, word.start), _NUMBER_AFTER.match(text, name.end())
    if not (before or after):
        return None
    return before.start() if before else word.start, (after or name).end()


def _trailing_type(text: str, word: Word) -> Span | None:
    after = _NUMBER_AFTER.match(text, word.end)
    if not after or (len(word.key) == 1 and not after[0].startswith(".")):
        return None
    before = _NAME_BEFORE.match(text, 0, word.start)
    return (before.start(), after.end()) if before and _is_a_name(before["name"]) else None


def _joined_type(text: str, word: Word) -> Span | None:
    after = _NUMBER_AFTER.match(text, word.end)
    if after and len(word.key) >= _SHORTEST_JOINED and class_of(word.key) in (None, NameClass.RARE):
        return word.start, after.end()
    return None


def _box(text: str, word: Word) -> Span | None:
    box, after = _BOX.match(text, 0, word.end), _NUMBER_AFTER.match(text, word.end)
    return (box.start(), after.end()) if box and after else None


def _unit(text: str, word: Word) -> Span | None:
    """A flat's number shows that what precedes it is a street, in whatever language."""
    if not (unit := _UNIT.match(text, word.start)):
        return None
    street = _STREET_BEFORE_UNIT.match(text, 0, word.start)
    if street and _is_a_name(street["name"]):
        return street.start(), unit.end()
    return unit.span() if word.key != "suite" or word.is_loud else None


def _cue(text: str, word: Word) -> Span | None:
    after = _AFTER_CUE.match(text, word.start)
    return after.span() if after else None


def _is_a_name(words: str) -> bool:
    """Not `2 days on the road`."""
    return not any(len(key) > 1 and is_grammar(key) for key in word_key(words).split())


_RULES: dict[str, list[Callable[[str, Word], Span | None]]] = {}
for _keys, _rule in (
    (parts.ENGLISH_TYPES, _english_type),
    (parts.DOUBTFUL_ENGLISH_TYPES, _doubtful_english_type),
    (parts.LEADING_TYPES, _leading_type),
    (parts.TRAILING_TYPES, _trailing_type),
    (word_set("box postfach postbus apartado postal"), _box),
    (word_set("apt apartment suite flat plot house door h"), _unit),
    (word_set("address addresses street dirección adresse endereço адрес corner"), _cue),
    (word_set("live lives lived living resides located moved ship deliver"), _cue),
):
    for _key in _keys:
        _RULES.setdefault(_key, []).append(_rule)
