"""Which words are people's names. `scripts/build_names.py` makes the lists."""

import gzip
from functools import cache
from importlib.resources import files
from itertools import repeat
from typing import ClassVar, Self

import regex

from coatcheck.masking.lexicon.constants import Constant
from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.sorted_words import SortedWords
from coatcheck.masking.lexicon.spelling import word_key, word_set
from coatcheck.masking.lexicon.vocabulary import languages_of, look_up_all

_LISTS = files("coatcheck.masking.lexicon") / "name_lists"
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SOFTWARE = word_set((_LISTS / "software.txt").read_text(encoding="utf-8"))
_GRAMMAR = word_set(
    """
    a about after again all also am an and any are as at be because been before being between both
    but by can could did do does each every for from had has have he her here him his how i if in
    into is it its just let may me might must my near no nor not now of off on once only onto or our
    out over per please shall she should since so some than that the their them then there these
    they this those through to too under until up us very via was we were what when where which
    while who why will with would yes yet you your
    """
)


class NameClass(Constant):
    NAME: ClassVar[Self]
    """A name however it is written: Kevin, priya."""
    RARE: ClassVar[Self]
    """In a list of names, and too rare in English text to know more: Ranganath."""
    CAPITALISED: ClassVar[Self]
    """A name if it has a capital that the sentence does not explain: Mark, Rose."""
    POSSIBLE: ClassVar[Self]
    """Mostly a word or a place, but some people are called so: Will, Green, London."""
    THING: ClassVar[Self]
    """A proper noun that is no person: Toyota, Canadian."""
    WORD: ClassVar[Self]


def class_of(key: str) -> NameClass | None:
    """None for a word that no list holds. `key` comes from `word_key`."""
    classes, words, rare_names = _lists()
    if key in classes:
        return classes[key]
    if key in words:
        return NameClass.WORD
    return NameClass.RARE if key in rare_names else None


def name_odds(key: str) -> float:
    """For a word that no list holds: above zero if it is spelt like a name, below if like English.

    The second kind takes in slang and typing mistakes.
    """
    groups = letter_groups(key)
    return sum(map(_letter_odds().get, groups, repeat(0.0))) / len(groups)


def letter_groups(key: str) -> list[str]:
    marked = f"^{key}$"
    return [
        marked[start : start + size] for size in (3, 4) for start in range(len(marked) - size + 1)
    ]


def is_grammar(key: str) -> bool:
    """Whether this is one of the English words that hold a sentence together."""
    return key in _GRAMMAR


def is_software(key: str) -> bool:
    """Whether a public language, library or tool is called so."""
    return key in _SOFTWARE


def is_distinctive(phrase: str) -> bool:
    """Whether a phrase that was once taken for a name is unlikely to stand anywhere by chance."""
    keys = [word_key(word) for word in _WORD.findall(phrase) if len(word) > 1]
    telling, has_frame = 0, False
    for key, (tier, _) in look_up_all(keys, languages_of(keys)).items():
        if tier < Tier.CORE:
            name_class = class_of(key)
            if name_class is NameClass.NAME:
                return True
            if tier is Tier.UNKNOWN and not _is_common(key, name_class):
                return True
            telling += 1
        elif tier is Tier.FRAME and class_of(key) is not NameClass.POSSIBLE:
            has_frame = True
    # Ordinary words name a shop or a person only together, and with capitals: `Green Table`.
    return not phrase.islower() and telling >= (2 if has_frame or len(keys) < 2 else 1)


def _is_common(key: str, name_class: NameClass | None) -> bool:
    """What the dictionary lacks: slang, abbreviations, and words that are names too (`mark`)."""
    if name_class is NameClass.WORD:
        return len(key) < 6
    return name_class in (NameClass.CAPITALISED, NameClass.POSSIBLE)


@cache
def _lists() -> tuple[dict[str, NameClass], SortedWords, SortedWords]:
    """The short lists as one, and the two that hold nine words in ten."""
    classes: dict[str, NameClass] = {}
    for name_class in (NameClass.NAME, NameClass.CAPITALISED, NameClass.POSSIBLE, NameClass.THING):
        classes |= dict.fromkeys(_read(name_class.name).splitlines(), name_class)
    things = word_set((_LISTS / "places_and_brands.txt").read_text(encoding="utf-8"))
    classes |= dict.fromkeys(things, NameClass.THING)
    return classes, SortedWords(_read("word")), SortedWords(_read("rare"))


@cache
def _letter_odds() -> dict[str, float]:
    fields = _read("letters").split()
    return dict(zip(fields[::2], map(cache(float), fields[1::2]), strict=True))


def _read(name: str) -> str:
    return gzip.decompress((_LISTS / f"{name}.txt.gz").read_bytes()).decode()
