"""The words that count as known in one text.

One language's ordinary word is another's name, so a language in Latin letters counts only in a
text that shows several of its words. English always counts, and so do the other scripts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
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


def languages_of(keys: Iterable[str]) -> tuple[str, ...]:
    """The languages in Latin letters, beside English, that these distinct words show."""
    telling = list(filter(None, map(_telling_words().get, keys)))
    if len(telling) < _WORDS_TO_SHOW_A_LANGUAGE:
        return ()
    shown = Counter(chain.from_iterable(telling))
    # Related languages share words, so one that lags far behind the leader is only an echo.
    needed = max(_WORDS_TO_SHOW_A_LANGUAGE, max(shown.values()) / 2)
    return tuple(name for name in _LATIN_SCRIPT if shown.get(name, 0) >= needed)


def is_english(key: str) -> bool:
    return key in _english()


def look_up(key: str, languages: tuple[str, ...] = ()) -> Entry:
    return look_up_all((key,), languages)[key]


def look_up_all(keys: Iterable[str], languages: tuple[str, ...]) -> dict[str, Entry]:
    english, entries = _english(), {}
    for key in keys:
        entry = english.get(key, UNKNOWN)
        if not key.isascii():
            entry = _with_languages(entry, key, languages + _OTHER_SCRIPTS)
        elif languages and entry is UNKNOWN:
            entry = _with_languages(entry, key, languages)
        elif languages:
            for name, other in _also_foreign(key):
                if name in languages:
                    entry = merged(entry, other)
        if "'" in key and entry.tier is Tier.UNKNOWN:
            # A possessive or an elision is as ordinary as its least ordinary part.
            parts = look_up_all(key.removesuffix("'s").split("'"), languages)
            entry = min(parts.values(), key=lambda part: part.tier)
        entries[key] = entry
    return entries


def _with_languages(entry: Entry, key: str, languages: tuple[str, ...]) -> Entry:
    for name in languages:
        if (other := language(name).look_up(key)) is not UNKNOWN:
            entry = merged(entry, other)
    return entry


@lru_cache(maxsize=16384)
def _also_foreign(english_word: str) -> tuple[tuple[str, Entry], ...]:
    """Only the dictionary's own words may come here, since all owners share the cache."""
    entries = ((name, language(name).look_up(english_word)) for name in _LATIN_SCRIPT)
    return tuple((name, entry) for name, entry in entries if entry is not UNKNOWN)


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
