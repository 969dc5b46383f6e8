"""The words that count as known in one text.

One language's ordinary word is another's name, so a language in Latin letters counts only in a
text that shows several of its words. English always counts, and so do the other scripts.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Final

from coatcheck.masking.lexicon.entries import UNKNOWN, Entry, Tag, Tier
from coatcheck.masking.lexicon.language import Language
from coatcheck.masking.lexicon.spelling import word_set

_FILES: Final = files("coatcheck.masking.lexicon")
_OTHER_SCRIPTS: Final = ("amharic", "arabic", "hindi", "indic", "korean", "russian", "thai")
_LATIN_SCRIPT: Final = (
    *("dutch", "french", "german", "hinglish", "indonesian", "italian", "polish", "portuguese"),
    *("russian_latin", "spanish", "swahili", "turkish", "vietnamese"),
)
_WORDS_TO_SHOW_A_LANGUAGE: Final = 2


def languages_of(keys: Collection[str]) -> tuple[str, ...]:
    """The languages in Latin letters, beside English, that these distinct words show."""
    telling = _telling_words()
    shown = Counter(name for key in keys if key in telling for name in telling[key])
    # Related languages share words, so one that lags far behind the leader is only an echo.
    needed = max(_WORDS_TO_SHOW_A_LANGUAGE, max(shown.values(), default=0) / 2)
    return tuple(name for name in _LATIN_SCRIPT if shown[name] >= needed)


def look_up(key: str, languages: tuple[str, ...] = ()) -> Entry:
    entry = _english().get(key, UNKNOWN)
    for name in languages if key.isascii() else languages + _OTHER_SCRIPTS:
        entry = entry.merged_with(language(name).look_up(key))
    if entry.tier is Tier.UNKNOWN and "'" in key:
        # A possessive or an elision is as ordinary as its least ordinary part.
        parts = key.removesuffix("'s").split("'")
        return min((look_up(part, languages) for part in parts), key=lambda part: part.tier)
    return entry


@cache
def language(name: str) -> Language:
    return Language((_FILES / "languages" / f"{name}.txt").read_text(encoding="utf-8"))


@cache
def _english() -> dict[str, Entry]:
    dictionary = word_set((_FILES / "words" / "dictionary.txt").read_text(encoding="utf-8"))
    entries = dict.fromkeys(dictionary, Entry(Tier.EVERYDAY))
    listed = language("english").entries
    for key, entry in listed.items():
        if entry.tier >= Tier.CORE and entry.tags.isdisjoint({Tag.GRAMMAR, Tag.MONTH}):
            entries |= dict.fromkeys(_regular_forms(key) & dictionary, Entry(Tier.CORE))
    for key, entry in listed.items():
        entries[key] = (
            entry if entry.tier > Tier.UNKNOWN else entry.merged_with(entries.get(key, UNKNOWN))
        )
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
