"""Which words are people's names. `scripts/build_names.py` makes the lists."""

import gzip
from bisect import bisect_right
from functools import cache
from importlib.resources import files
from itertools import repeat
from typing import ClassVar, Self

from coatcheck.masking.lexicon.tokens import word_set
from coatcheck.masking.lexicon.vocabulary import FastEnum

_BLOCK_CHARACTERS = 256


class SortedWords:
    def __init__(self, lines: str) -> None:
        """`lines` has a word on each line, in order."""
        self._first_words: list[str] = []
        self._blocks = [""]  # For what sorts before the first word.
        lines, start = f"\n{lines.strip()}\n", 0
        while start < len(lines) - 1:
            end = lines.index("\n", min(start + _BLOCK_CHARACTERS, len(lines) - 1))
            self._first_words.append(lines[start + 1 : lines.index("\n", start + 1)])
            self._blocks.append(lines[start : end + 1])
            start = end

    def __contains__(self, word: str) -> bool:
        return f"\n{word}\n" in self._blocks[bisect_right(self._first_words, word)]


_LISTS = files("coatcheck.masking.lexicon") / "name_lists"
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


class NameClass(FastEnum):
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
    if name_class := _short_lists().get(key):
        return name_class
    if key in _long_list(NameClass.WORD):
        return NameClass.WORD
    return NameClass.RARE if key in _long_list(NameClass.RARE) else None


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


@cache
def _short_lists() -> dict[str, NameClass]:
    classes: dict[str, NameClass] = {}
    for name_class in (NameClass.NAME, NameClass.CAPITALISED, NameClass.POSSIBLE, NameClass.THING):
        classes |= dict.fromkeys(_read(name_class.name).splitlines(), name_class)
    things = word_set((_LISTS / "places_and_brands.txt").read_text(encoding="utf-8"))
    return classes | dict.fromkeys(things, NameClass.THING)


@cache
def _long_list(name_class: NameClass) -> SortedWords:
    """Nine words in ten are `WORD` or `RARE`."""
    return SortedWords(_read(name_class.name))


@cache
def _letter_odds() -> dict[str, float]:
    fields = _read("letters").split()
    return dict(zip(fields[::2], map(cache(float), fields[1::2]), strict=True))


def _read(name: str) -> str:
    return gzip.decompress((_LISTS / f"{name}.txt.gz").read_bytes()).decode()
