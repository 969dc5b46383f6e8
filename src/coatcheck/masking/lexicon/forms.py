"""Looking up all the words of a text, most of them by one look into a memo.

It may be a listed Russian word in Latin letters, or a word of `cue_words/`, which cover more
languages. Either counts in any text, so it must be long enough, and no name.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Final

import regex

from coatcheck.masking.lexicon.banks import banks_beginning_with
from coatcheck.masking.lexicon.cues import NOUNS, STATUSES, VERBS, Cue, foreign_cue_words
from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.tokens import fold, word_key
from coatcheck.masking.lexicon.vocabulary import (
    UNKNOWN,
    Memo,
    Tag,
    Tier,
    WordInfo,
    entry_of,
    foreign_additions,
    is_listed,
    language,
    languages_of,
    languages_shown_by,
    look_up,
    merged,
)

_TAGS: Final = {
    **{cue: {Tag.MOVE} for cue in VERBS | NOUNS},
    **{cue: set() for cue in (*STATUSES - {Cue.ASIDE}, Cue.REFUND, Cue.REWARD, Cue.EARNINGS)},
    Cue.AMOUNT: {Tag.AMOUNT},
    Cue.BALANCE: {Tag.BALANCE},
    Cue.FEE: {Tag.FEE},
    Cue.ACCOUNT: {Tag.ACCOUNT},
    Cue.CARD: {Tag.CARD},
}
HAN: Final = regex.compile(r"\p{Han}{2}")
_SHORTEST: Final = 3
_SHORTEST_IN_LATIN: Final = 5
# An inflection, and not the -ov, -in or -ko of a surname.
_ENDING = re.compile(r"[aeiou]{0,3}(?:mi?|h)?$")


def borrowed_entry(key: str) -> WordInfo:
    if len(key) < (_SHORTEST_IN_LATIN if key.isascii() else _SHORTEST) and not HAN.match(key):
        return UNKNOWN
    exact, by_fold, by_stem = _entries()
    entry = exact.get(key)
    if entry is None and (folded := fold(key)):
        stem = _ENDING.sub("", folded, count=1)
        stems = (folded[:end] for end in range(len(folded), len(stem) - 1, -1))
        entry = by_fold.get(folded) or next(filter(None, map(by_stem.get, stems)), None)
    return entry if entry and class_of(key) in (None, NameClass.WORD) else UNKNOWN


@cache
def _entries() -> tuple[dict[str, WordInfo], dict[str, WordInfo], dict[str, WordInfo]]:
    """By key, by folded key, and by folded stem."""
    listed = [pair for pair in language("russian").entries.items() if pair[1].tier >= Tier.CORE]
    listed += [
        (word, entry_of(Tier.FRAME, frozenset(_TAGS[cue])))
        for cue, word in foreign_cue_words()
        if cue in _TAGS
    ]
    exact: dict[str, WordInfo] = {}
    by_fold: dict[str, WordInfo] = {}
    by_stem: dict[str, WordInfo] = {}
    for word, entry in listed:
        key = word.removesuffix("*")
        exact[key] = merged(entry, exact.get(key, entry))
        if len(folded := fold(key) or "") >= _SHORTEST_IN_LATIN:
            index = by_fold if key == word else by_stem
            index[folded] = merged(entry, index.get(folded, entry))
    return exact, by_fold, by_stem


def borrowed_han_words() -> list[str]:
    return list(filter(HAN.match, _entries()[0]))


@dataclass(slots=True)
class WordForm:
    """A word as it is written."""

    key: str
    is_loud: bool
    entry: WordInfo
    """By the languages that always count."""
    is_public: bool = False
    """The lexicon's own files hold it, so it may be remembered."""
    shows_languages: Sequence[str] = ()
    begins_banks: Sequence[list[str]] = ()
    foreign: dict[str, WordInfo] | None = None
    """What each of the other languages adds, once a text has needed that."""


_FORMS: Final = Memo[WordForm]()


def forms_of(words: Iterable[str]) -> list[WordForm]:
    remembered, own = _FORMS.get, dict[str, WordForm]()  # A text repeats its unlisted words.
    return [remembered(w) or own.get(w) or own.setdefault(w, _form_of(w)) for w in words]


def entries_of(forms: list[WordForm]) -> list[WordInfo]:
    """By the languages that they show, as well."""
    shown = {form.key: form.shows_languages for form in forms if form.shows_languages}
    if languages := languages_of(shown.values()):
        return [form.entry if form.foreign == {} else _entry(form, languages) for form in forms]
    return [form.entry for form in forms]


def bank_name_positions(forms: list[WordForm]) -> Iterator[int]:
    """The index of each word that is part of a bank's name."""
    for start in [index for index, form in enumerate(forms) if form.begins_banks]:
        names = forms[start].begins_banks
        keys = [form.key for form in forms[start : start + len(names[-1])]]
        for name in names:
            if keys[: len(name)] == name:
                yield from range(start, start + len(name))


def _entry(form: WordForm, languages: tuple[str, ...]) -> WordInfo:
    if form.foreign is None:
        if not form.is_public or "'" in form.key:
            return merged(form.entry, look_up(form.key, languages))
        form.foreign = foreign_additions(form.key)
    entry = form.entry
    for name in languages:
        if name in form.foreign:
            entry = merged(entry, form.foreign[name])
    return entry


def _form_of(word: str) -> WordForm:
    key, is_loud = word_key(word), word != word.lower()
    banks = banks_beginning_with(key)
    is_public = bool(banks) or is_listed(key)
    # Only an ending in another script, or an apostrophe, can still make it a listed word.
    entry = look_up(key) if is_public or not key.isascii() or "'" in key else UNKNOWN
    shown = languages_shown_by(key)
    if entry.tier is Tier.UNKNOWN and (borrowed := borrowed_entry(key)) is not UNKNOWN:
        entry, is_public = merged(entry, borrowed), True
        shown = shown or (("russian_latin",) if word.isascii() else ())
    if not is_public:
        return WordForm(key, is_loud, entry)
    form = WordForm(key, is_loud, entry, True, shown, banks)
    _FORMS.remember(word, form)
    return form


_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")
_ASCII_WORD = re.compile("[A-Za-z]{2,}")


def is_ordinary(word: str) -> bool:
    """Whether `word`, in any case, is English, or a listed word of a script other than Latin.

    Other languages in Latin letters need a text to show them: see `Scan.words`.
    """
    return look_up(word_key(word)).tier > Tier.UNKNOWN


def is_distinctive(phrase: str) -> bool:
    """Whether a phrase that was once taken for a name is unlikely to stand anywhere by chance."""
    forms = forms_of((_ASCII_WORD if phrase.isascii() else _WORD).findall(phrase))
    entries = entries_of(forms)
    telling, has_frame = set(), False
    for form, (tier, _) in zip(forms, entries, strict=True):
        name_class = class_of(form.key)
        if tier < Tier.CORE:
            if name_class is NameClass.NAME:
                return True
            if tier is Tier.UNKNOWN and not _is_common(form.key, name_class):
                return True
            telling.add(form.key)
        has_frame |= tier is Tier.FRAME and name_class is not NameClass.POSSIBLE
    # Ordinary words name a shop or a person only together, and with capitals: `Green Table`.
    return not phrase.islower() and len(telling) >= (2 if has_frame or len(forms) < 2 else 1)


def _is_common(key: str, name_class: NameClass | None) -> bool:
    """What the dictionary lacks: slang, abbreviations, and words that are names too (`mark`)."""
    is_short_word = name_class is NameClass.WORD and len(key) < 6
    return is_short_word or name_class in (NameClass.CAPITALISED, NameClass.POSSIBLE)
