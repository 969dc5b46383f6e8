"""The ordinary words of questions about money, in the main languages. See `words/questions.txt`."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

import regex

from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.tokens import word_key
from coatcheck.masking.lexicon.vocabulary import is_english

UNSPACED: Final = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_LATIN = regex.compile(r"\p{Latin}")
_ARABIC_PREFIXES: Final = ("ال", "و", "ب", "ل", "بال", "لل", "وال")
# Their ordinary words have capitals.
_CAPITALISING: Final = ("english", "german")
_LONGEST_ENDING: Final = 8
_NAMES: Final = (NameClass.NAME, NameClass.RARE, NameClass.CAPITALISED, NameClass.THING)
_SURNAME_ENDING = re.compile(r"(?:[оеё]ва?|ина?|ск(?:ий|ая)|енко|sk[ia]|wicz|czyk|oglu|mann|ez)$")


class _Vocabulary(NamedTuple):
    words: frozenset[str]
    stems: frozenset[str]

    def has(self, key: str) -> bool:
        if key in self.words:
            return True
        if "'" in key:  # French puts a short word before it, and Turkish an ending after.
            head, _, rest = key.partition("'")
            return self.has(head) and (self.has(rest) or (len(head) > 3 and len(rest) <= 4))
        bare = [key, *(key.removeprefix(p) for p in _ARABIC_PREFIXES if key.startswith(p))]
        starts = (
            k[:end] for k in bare for end in range(max(len(k) - _LONGEST_ENDING, 1), len(k) + 1)
        )
        if self.words.isdisjoint(bare) and self.stems.isdisjoint(starts):
            return False
        is_near = not self.stems.isdisjoint((key[:-1], key[:-2]))  # too little for a new word
        is_name = class_of(key) in (_NAMES[:1] if is_near else _NAMES)
        return not (is_name or _SURNAME_ENDING.search(key))


def ordinary_in_a_question(keys: Sequence[str], has_capitals: Sequence[bool]) -> set[int]:
    """The indexes of the listed words. One language's word is another's name, so a language in
    Latin letters counts only if it has much of the question."""
    found: set[int] = set()
    for language, vocabulary in _vocabularies().items():
        listed = [index for index, key in enumerate(keys) if vocabulary.has(key)]
        latin = [index for index in listed if _LATIN.match(keys[index])]
        is_shown = len(latin) * 2 >= len(keys) and sum(not is_english(keys[i]) for i in latin) >= 2
        if is_shown or not latin or language == "english":
            is_any_case = language in _CAPITALISING
            found.update(
                i
                for i in listed
                if is_any_case or i == 0 or not has_capitals[i] or keys[i] in _FEASTS
            )
    return found


_FEASTS: Final = frozenset(
    word_key(
        """navidad navidades nochebuena nochevieja pascua semana año natal páscoa carnaval ano noël
        pâques pasqua natale capodanno ferragosto kerst kerstmis pasen sinterklaas koningsdag
        wielkanoc boże narodzenie bayramı bayramında ramazan kurban lebaran ramadan idul tết
        krismasi pasaka
        новый рождество пасху senin selasa rabu kamis jumat sabtu minggu jumatatu jumanne jumatano
        alhamisi ijumaa jumamosi jumapili pazartesi salı çarşamba perşembe cumartesi"""
    ).split()
)


@cache
def unspaced_word() -> regex.Pattern[str]:
    """A listed word of a script without spaces, or all that stands between two."""
    words = _sections()["unspaced"].split()
    return regex.compile(r"\L<words>|(?:(?!\L<words>).)+", words=words)


@cache
def _sections() -> dict[str, str]:
    source = files(__package__).joinpath("words", "questions.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^\[(\w+)\]$", source)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@cache
def _vocabularies() -> dict[str, _Vocabulary]:
    def vocabulary(listed: list[str]) -> _Vocabulary:
        stems = frozenset(word_key(word[:-1]) for word in listed if word.endswith("*"))
        return _Vocabulary(frozenset(map(word_key, listed)) | stems, stems)

    return {language: vocabulary(words.split()) for language, words in _sections().items()}
