"""What a word is, and one spelling for it however a sender's keyboard or gateway wrote it."""

import re
import unicodedata
from functools import lru_cache
from typing import Final

from anyascii import anyascii

# A word ends where Latin letters meet another script's, but for the look-alikes that senders mix
# into Cyrillic. Both are for verbose patterns, and agree on ASCII.
WORD: Final = r"""
      [Aa]/[Cc](?![a-z])
    | [ABCEHKMOPTXaceopx]? \p{Cyrillic}
      (?: \p{Cyrillic} | \p{M} | [aceiopxy]{1,2}(?=\p{Cyrillic}) | [aeioy]\b )*+
    | \p{Latin} [\p{Latin}\p{M}]*+ (?: ['’] \p{Latin}++ ){0,2}+
    | [^\P{L}\p{Latin}] (?: [^\P{L}\p{Latin}] | [\p{M}\u200c\u200d] )*+
"""
ASCII_WORD: Final = r"[A-Za-z] (?: /(?<=[Aa]/)[Cc](?![a-z]) | [A-Za-z]*+ (?:'[A-Za-z]++){0,2}+ )"

# Latin accents, Arabic vowel signs and hamzas, and the Devanagari nukta are often left out.
_OPTIONAL_MARKS = [*range(0x300, 0x370), *range(0x64B, 0x660), 0x670, 0x93C]
# Final ى stays apart from ي: it is all that tells "on" (على) from the name Ali (علي).
_VARIANTS = str.maketrans("یکةıँ’", "يكهiं'", "".join(map(chr, _OPTIONAL_MARKS)))

# Latin, Greek, Cyrillic, Armenian and Georgian. Other scripts lose their vowels in Latin letters.
_ALPHABETIC = re.compile("[a-z'\u00df-\u058f\u10a0-\u10ff]+")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_LOOK_ALIKES = str.maketrans("abcehikmoptxy", "авсенікмортху")
_DIGRAPHS: Final = {
    "shch": "sh",
    "shh": "sh",
    "sch": "sh",
    "kh": "h",
    "zh": "j",
    "ts": "c",
    "ow": "u",
}
_DIGRAPH = re.compile("|".join(_DIGRAPHS))
_LETTERS = str.maketrans("jyxwq", "iihvk", "'`")
_UNSPOKEN = re.compile(r"(.)(?=\1)|i(?=e)")


def word_key(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFD", word.casefold()).translate(_VARIANTS)


def word_set(words: str) -> frozenset[str]:
    """The keys of words that are written one after another."""
    return frozenset(word_key(words).split())


@lru_cache(maxsize=4096)  # Erasure empties it.
def fold(key: str) -> str | None:
    """What all transliterations of a key share: снятие, snyatie and snjatiye fold alike."""
    if not _ALPHABETIC.fullmatch(key):
        return None
    if not key.isascii():
        key = anyascii(key.translate(_LOOK_ALIKES) if _CYRILLIC.search(key) else key).lower()
    return _UNSPOKEN.sub("", _DIGRAPH.sub(lambda m: _DIGRAPHS[m[0]], key).translate(_LETTERS))
