"""Which words are people's names. `scripts/build_names.py` makes the lists."""

import gzip
from enum import StrEnum
from functools import cache
from importlib.resources import files

import regex

from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.spelling import word_key, word_set
from coatcheck.masking.lexicon.vocabulary import languages_of, look_up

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


class NameClass(StrEnum):
    NAME = "name"
    """A name however it is written: Kevin, priya."""
    RARE = "rare"
    """In a list of names, and too rare in English text to know more: Ranganath."""
    CAPITALISED = "capitalised"
    """A name if it has a capital that the sentence does not explain: Mark, Rose."""
    POSSIBLE = "possible"
    """Mostly a word or a place, but some people are called so: Will, Green, London."""
    THING = "thing"
    """A proper noun that is no person: Toyota, Canadian."""
    WORD = "word"


def class_of(key: str) -> NameClass | None:
    """None for a word that no list holds. `key` comes from `word_key`."""
    return _classes().get(key)


def name_odds(key: str) -> float:
    """For a word that no list holds: above zero if it is spelt like a name, below if like English.

    The second kind takes in slang and typing mistakes.
    """
    odds, groups = _letter_odds(), letter_groups(key)
    return sum(odds.get(group, 0) for group in groups) / len(groups)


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
    languages = languages_of(keys)
    tiers = {key: look_up(key, languages).tier for key in keys}
    telling = [key for key, tier in tiers.items() if tier < Tier.CORE]
    if any(class_of(key) is NameClass.NAME for key in telling):
        return True
    if any(tiers[key] is Tier.UNKNOWN and not _is_common(key) for key in telling):
        return True
    # Ordinary words name a shop or a person only together, and with capitals: `Green Table`.
    has_frame = any(
        tier is Tier.FRAME and class_of(key) is not NameClass.POSSIBLE
        for key, tier in tiers.items()
    )
    return not phrase.islower() and len(telling) >= (2 if has_frame or len(keys) < 2 else 1)


def _is_common(key: str) -> bool:
    """What the dictionary lacks: slang, abbreviations, and words that are names too (`mark`)."""
    if class_of(key) is NameClass.WORD:
        return len(key) < 6
    return class_of(key) in (NameClass.CAPITALISED, NameClass.POSSIBLE)


@cache
def _classes() -> dict[str, NameClass]:
    classes: dict[str, NameClass] = {}
    for name_class in NameClass:
        classes.update(dict.fromkeys(_lines(name_class), name_class))
    things = word_set((_LISTS / "places_and_brands.txt").read_text(encoding="utf-8"))
    return classes | dict.fromkeys(things, NameClass.THING)


@cache
def _letter_odds() -> dict[str, float]:
    return {group: float(odds) for group, odds in map(str.split, _lines("letters"))}


def _lines(name: str) -> list[str]:
    return gzip.decompress((_LISTS / f"{name}.txt.gz").read_bytes()).decode().splitlines()
