"""Which words are ordinary.

Core words are the grammar of a language and the vocabulary of banking: they say what happened.
Dictionary words are the rest of English, which shops are also named with ("Green Table").
"""

from functools import cache
from importlib.resources import files

from coatcheck.masking.lexicon.spelling import word_key, word_set

_LISTS = files("coatcheck.masking.lexicon") / "words"


def is_ordinary(word: str) -> bool:
    """Whether `word`, in any case, is a core word or a dictionary word."""
    return word_key(word) in _dictionary()


@cache
def _dictionary() -> frozenset[str]:
    return word_set((_LISTS / "dictionary.txt").read_text(encoding="utf-8"))
