"""A text as the two indexes see it."""

import re
import threading
import unicodedata

import regex
import Stemmer

from coatcheck.prompts.cleaning import strip_noise

_TERM = regex.compile(r"[\p{L}\p{M}]+|\d+")
_ASCII_TERM = re.compile(r"[a-z]+|[0-9]+")
_GROUP_MARK = regex.compile(r",(?<=\d,)(?=\d\d)")
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_NUMBERED = r"(?<![\w*])(?:[^\W\d]|\*)*+\d[\w*]*+(?:[.,:/-]\d[\w*]*+)*+"
_NUMBERED_WORD = regex.compile(_NUMBERED)
_ASCII_NUMBERED_WORD = re.compile(_NUMBERED, re.ASCII)
_BETWEEN_MARKS = re.compile(r"[^\s.,:;/()*#!?-]+")
_MONTH = "|".join(
    f"{name[:3]}(?:{name[3:]})?"
    for name in """january february march april may june july august september october november
    december""".split()
)
# Once its day and its year have become 0.
_DATE = re.compile(rf"0[-/ ](?i:{_MONTH})(?:[-/ ]|, )0")

# They are in most messages or most questions, so they rank nothing and only cost time.
_COMMON_WORDS = frozenset(
    """a about all an and any are as at be by can could did do does for from had has have how i
    in is it many me much my of on or please show some tell that the there this to was were what
    when where which who why will with you your""".split()
)

_thread = threading.local()  # A stemmer must not be shared between threads.


def terms_of(text: str) -> list[str]:
    """Stems without case or accents. `1,250` and `1250` are one term."""
    return _stemmed([word for word in _words(text) if word not in _COMMON_WORDS])


def stems_of(text: str) -> list[str]:
    """As `terms_of`, with the common words."""
    return _stemmed(_words(text))


def _words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TERM.findall(_GROUP_MARK.sub("", text.lower()))
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return list(_TERM.findall(_GROUP_MARK.sub("", plain)))


def _stemmed(words: list[str]) -> list[str]:
    if not hasattr(_thread, "stemmer"):
        _thread.stemmer = Stemmer.Stemmer(
            "english", 0
        )  # Its cache is slower, and would keep words.
    return list(_thread.stemmer.stemWords(words))


def wording_of(text: str) -> str:
    """Messages with one wording share a vector."""
    return without_numbers(strip_noise(text))


def text_to_embed(message: str) -> str:
    """Its zeros and marks would be a quarter of its tokens, and only blur its vector."""
    wording = wording_of(message)
    return " ".join(word for word in _BETWEEN_MARKS.findall(wording) if word != "0") or wording


def without_numbers(text: str) -> str:
    """Numbers and dates mean little to an embedding, and would make each text unique."""
    numbered = _ASCII_NUMBERED_WORD if text.isascii() else _NUMBERED_WORD
    return _DATE.sub("0", " ".join(numbered.sub("0", text).split()))
