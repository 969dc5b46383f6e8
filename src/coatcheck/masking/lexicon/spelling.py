"""One spelling for a word, however a sender's keyboard or gateway wrote it."""

import unicodedata

# Latin accents, Arabic vowel signs and hamzas, and the Devanagari nukta are often left out.
_OPTIONAL_MARKS = [*range(0x300, 0x370), *range(0x64B, 0x660), 0x670, 0x93C]
# Final ى stays apart from ي: it is all that tells "on" (على) from the name Ali (علي).
_VARIANTS = str.maketrans("یکةıँ’", "يكهiं'", "".join(map(chr, _OPTIONAL_MARKS)))


def word_key(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFD", word.casefold()).translate(_VARIANTS)


def word_set(words: str) -> frozenset[str]:
    """The keys of words that are written one after another."""
    return frozenset(word_key(words).split())
