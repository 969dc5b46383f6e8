"""A name's word may carry what is no part of the name."""

from dataclasses import replace

from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.names import is_grammar


def without_escapes(text: str, words: list[Word]) -> list[Word]:
    """In JSON, the `n` of an escaped line break runs into the next word."""
    return [_without_escape(text, word) for word in words] if "\\" in text else words


def without_possessives(text: str, words: list[Word]) -> list[Word]:
    if "'" not in text:
        return words
    return [_without_possessive(word) if "'" in word.key else word for word in words]


def _without_escape(text: str, word: Word) -> Word:
    if word.text[0] in "nrt" and word.text[1:2].isupper() and text.endswith("\\", 0, word.start):
        return replace(word, start=word.start + 1, text=word.text[1:], key=word.key[1:])
    return word


def _without_possessive(word: Word) -> Word:
    if word.key.endswith("'s") and not is_grammar(word.key[:-2]):
        return replace(word, end=word.end - 2, text=word.text[:-2], key=word.key[:-2])
    return word
