"""One spelling for a word, however a sender's keyboard or gateway wrote it."""

import unicodedata

import regex

# Latin accents, Arabic vowel signs and hamzas, and the Devanagari nukta are often left out.
_OPTIONAL_MARKS = regex.compile(r"[\u0300-\u036f\u064b-\u065f\u0670\u093c]")
_VARIANTS = str.maketrans("ىیکةıँ’", "ييكهiं'")


def word_key(word: str) -> str:
    if word.isascii():
        return word.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return bare.translate(_VARIANTS)


def word_set(words: str) -> frozenset[str]:
    """The keys of words that are written one after another."""
    return frozenset(word_key(words).split())
