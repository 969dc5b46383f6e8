"""The words that count as known in one text.

One language's ordinary word is another's name, so a language in Latin letters counts only in a
text that shows several of its words. English always counts, and so do the other scripts.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Final

from coatcheck.masking.lexicon.entries import UNKNOWN, Entry, Tag, Tier, entry_of, merged
from coatcheck.masking.lexicon.language import Language
from coatcheck.masking.lexicon.spelling import word_key

_FILES: Final = files("coatcheck.masking.lexicon")
_OTHER_SCRIPTS: Final = ("amharic", "arabic", "hindi", "indic", "korean", "russian", "thai")
_LATIN_SCRIPT: Final = (
    *("dutch", "french", "german", "hinglish", "indonesian", "italian", "polish", "portuguese"),
    *("russian_latin", "spanish", "swahili", "turkish", "vietnamese"),
)
_WORDS_TO_SHOW_A_LANGUAGE: Final = 2


def languages_of(shown_by_words: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """The languages in Latin letters, beside English, that a text's distinct words show."""
    shown: dict[str, int] = {}
    for names in shown_by_words:
        for name in names:
            shown[name] = shown.get(name, 0) + 1
    if not shown:
        return ()
    # Related languages share words, so one that lags far behind the leader is only an echo.
    needed = max(_WORDS_TO_SHOW_A_LANGUAGE, max(shown.values()) / 2)
    return tuple(name for name, count in shown.items() if count >= needed)


def look_up(key: str, languages: tuple[str, ...] = ()) -> Entry:
    entry = _english().get(key, UNKNOWN)
    scripts = () if key.isascii() else _other_scripts_by_letter().get(key[0], ())
    for name in languages + scripts:
        if (other := language(name).look_up(key)) is not UNKNOWN:
            entry = merged(entry, other)
    if "'" in key and entry.tier is Tier.UNKNOWN:
        # A possessive or an elision is as ordinary as its least ordinary part.
        parts = key.removesuffix("'s").split("'")
        return min((look_up(part, languages) for part in parts), key=lambda part: part.tier)
    return entry


def foreign_additions(key: str) -> dict[str, Entry]:
    """By each language in Latin letters that has more to say about the word than `look_up`."""
    known = look_up(key)
    entries = ((name, language(name).look_up(key)) for name in _LATIN_SCRIPT)
    return {name: entry for name, entry in entries if merged(known, entry) != known}


def is_english(key: str) -> bool:
    return key in _english()


def languages_shown_by(key: str) -> Sequence[str]:
    return _telling_words().get(key, ())


def is_listed(key: str) -> bool:
    """Whether a list has the word itself, and not just another form of it."""
    if key in _english() or key in _telling_words():
        return True
    return not key.isascii() and key in _words_of_other_scripts()


@cache
def language(name: str) -> Language:
    return Language((_FILES / "languages" / f"{name}.txt").read_text(encoding="utf-8"))


@cache
def _english() -> dict[str, Entry]:
    dictionary = word_key((_FILES / "words" / "dictionary.txt").read_text(encoding="utf-8"))
    entries = dict.fromkeys(dictionary.split(), entry_of(Tier.EVERYDAY, frozenset()))
    listed = language("english").entries
    for key, entry in listed.items():
        if entry.tier >= Tier.CORE and entry.tags.isdisjoint({Tag.GRAMMAR, Tag.MONTH}):
            forms = entries.keys() & _regular_forms(key)
            entries |= dict.fromkeys(forms, entry_of(Tier.CORE, frozenset()))
    for key, entry in listed.items():
        is_ranked = entry.tier > Tier.UNKNOWN
        entries[key] = entry if is_ranked else merged(entry, entries.get(key, UNKNOWN))
    return entries


@cache
def _other_scripts_by_letter() -> dict[str, tuple[str, ...]]:
    """A language can know a word only if it has the word's first letter."""
    scripts: dict[str, tuple[str, ...]] = {}
    for name in _OTHER_SCRIPTS:
        for letter in language(name).letters():
            scripts[letter] = (*scripts.get(letter, ()), name)
    return scripts


@cache
def _words_of_other_scripts() -> set[str]:
    entries = (pair for name in _OTHER_SCRIPTS for pair in language(name).entries.items())
    return {key for key, entry in entries if entry is not UNKNOWN}


def _regular_forms(word: str) -> set[str]:
    if len(word) < 3:
        return set()
    stem = word.removesuffix("e")
    return {f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing", f"{word.removesuffix('y')}ied"}


@cache
def _telling_words() -> dict[str, list[str]]:
    """For each word that English lacks, the languages in Latin letters that have it."""
    english = _english()
    telling = defaultdict(list)
    for name in _LATIN_SCRIPT:
        for key, entry in language(name).entries.items():
            is_a_name = entry == UNKNOWN
            if len(key) > 1 and not is_a_name and english.get(key, UNKNOWN).tier is Tier.UNKNOWN:
                telling[key].append(name)
    return dict(telling)
