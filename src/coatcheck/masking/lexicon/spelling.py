"""One spelling for a word, however a sender's keyboard or gateway wrote it."""

import unicodedata

import regex

# Latin accents, Arabic vowel signs and hamzas, and the Devanagari nukta are often left out.
_OPTIONAL_MARKS = regex.compile(r"[\u0300-\u036f\u064b-\u065f\u0670\u093c]")
# Final ى stays apart from ي: it is all that tells "on" (على) from the name Ali (علي).
_VARIANTS = str.maketrans("یکةıँ’", "يكهiं'")


def word_key(word: str) -> str:
    if word.isascii():
        return word.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return bare.translate(_VARIANTS)


def word_set(words: str) -> frozenset[str]:
    """The keys of words that are written one after another."""
    return frozenset(word_key(words).split())
