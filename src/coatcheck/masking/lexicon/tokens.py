"""Words in any script: how they are cut from a text, and folded so that their spellings meet."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

import regex
from anyascii import anyascii

from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.values import Finding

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


AMOUNT: Final = "<amount>"
NUMBER: Final = "<number>"
NAME: Final = "<name>"
PARTY_KINDS: Final = frozenset({"receiver", "sender", "person"})

# Their words stay in the row: what the masker took for a name may be another language's verb.
WORDY_KINDS: Final = PARTY_KINDS | {"term", "address"}
_UNSPACED = r"\p{Thai}\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}"
_PIECES = r"""
      (?P<word>
          [wW]/[dD]\b | [tT]&[cC] | %
        | (?: (?<=\d) | (?<=\d[ ]) ) [AP]M  # It is often glued to the next word.
        | {word}
      )
    | (?P<number> \d++ (?: [.,:/-]\d++ )*+ )
    | (?P<stop> [!?\n।۔።。؟] | \.(?= {space} | {capital} ) )
"""
# Scripts that join their words are read letter by letter.
_WORD = rf"[{_UNSPACED}]\p{{M}}*+ | {WORD}"
_PIECE = regex.compile(
    _PIECES.format(word=_WORD, space=r"\s", capital=r"\p{Lu}"), regex.VERBOSE | regex.V1
)
# The same for ASCII alone, at a third of the cost.
_ASCII_PIECE = re.compile(
    _PIECES.format(word=ASCII_WORD, space=r"\s", capital="[A-Z]"), re.VERBOSE | re.ASCII
)
_ABBREVIATIONS: Final = frozenset(
    {"a/c", "ac", "acc", "acct", "amt", "avl", "bal", "cr", "dr", "ltd", "min", "mr", "mrs", "ms"}
    | {"no", "pvt", "ref", "rs", "txn"}
)
# What may stand between an amount and its currency.
_PADDING: Final = " \u00a0\u202f\u200e\u200f.:"


@dataclass(slots=True)
class Token:
    key: str
    """A word in the spelling of the word lists, or a slot such as `<amount>` or `<card>`."""
    start: int
    end: int
    sentence: int = 0
    finding: Finding | None = None
    is_name: bool = False


def tokenise(text: str, findings: Sequence[Finding] = ()) -> list[Token]:
    """An amount's token takes in its currency. Punctuation only divides the sentences."""
    tokens: list[Token] = []
    sentence = 0
    pieces = (_ASCII_PIECE if text.isascii() else _PIECE).finditer
    for start, end, finding in _stretches(text, findings):
        # "withdrawn@ PUNE" only looks like a UPI id that was cut short.
        if finding and finding.kind not in WORDY_KINDS and text[end - 1] != "@":
            slot = AMOUNT if finding.money else f"<{finding.kind}>"
            tokens.append(Token(slot, start, end, sentence, finding))
            continue
        is_name = finding is not None and finding.kind in PARTY_KINDS
        # One character more, so that a full stop can see what follows it.
        for piece in pieces(text, start, end + 1):
            first, stop = piece.span()
            if stop > end:
                if first >= end:
                    break
                stop = end
            if (kind := piece.lastgroup) != "stop":
                key = _key(text[first:stop]) if kind == "word" else NUMBER
                tokens.append(Token(key, first, stop, sentence, finding, is_name))
            elif tokens and not (text[first] == "." and _is_abbreviated(tokens[-1], text, first)):
                sentence = tokens[-1].sentence + 1
    return tokens


def _key(word: str) -> str:
    return word.lower() if word.isascii() else word_key(normalise(word).text)


def _is_abbreviated(token: Token, text: str, stop: int) -> bool:
    if token.key == AMOUNT:  # "700 руб. от Ивана"
        return text[stop - 1].isalpha() and text[stop + 2 : stop + 3].islower()
    return token.end == stop and (len(token.key) == 1 or token.key in _ABBREVIATIONS)


def _stretches(text: str, findings: Sequence[Finding]) -> Iterator[tuple[int, int, Finding | None]]:
    """The findings and the text between them, in order."""
    position = 0
    for finding in findings:
        start, end = _with_currency(text, finding)
        start = max(start, position)
        if start < end:
            yield position, start, None
            yield start, end, finding
            position = end
    yield position, len(text), None


def _with_currency(text: str, finding: Finding) -> tuple[int, int]:
    start, end = finding.start, finding.end
    if finding.money and (sign := finding.money.sign.rstrip(".")):
        reach = len(sign) + 4
        before = text[max(start - reach, 0) : start]
        after = text[end : end + reach]
        if (bare := before.rstrip(_PADDING + "+-−")).endswith(sign):
            start -= len(before) - len(bare) + len(sign)
        elif (bare := after.lstrip(_PADDING)).startswith(sign):
            end += len(after) - len(bare) + len(sign)
    return start, end
