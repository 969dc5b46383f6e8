"""The words of a text."""

from typing import NamedTuple

import regex

from coatcheck.masking.lexicon.spelling import word_key

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+(?:'[\p{L}\p{M}]++)*+")


class Word(NamedTuple):
    start: int
    end: int
    text: str
    key: str
    """The spelling under which word lists hold it."""


def split_words(text: str) -> list[Word]:
    return [Word(*word.span(), word[0], word_key(word[0])) for word in _WORD.finditer(text)]
