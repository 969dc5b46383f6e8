"""How far an address reaches around its street."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.recognizers.addresses.parts import (
    ADDRESS_WORDS,
    EDGE,
    NUMBER,
    POSTCODE,
    SEPARATOR,
    UNITS,
    WORD,
)

_NUMBERS_BEFORE = regex.compile(
    rf"(?r){EDGE}(?:(?:(?i:flat|unit|no)\.?\ |\#)?{NUMBER},?\ ){{1,2}}|{EDGE}(?i:flat|unit)\ "
)
_PART = regex.compile(
    rf"""
    (?P<separator>{SEPARATOR}{{1,12}}+) (?P<bracket>\()?
    (?: (?P<postcode>{POSTCODE}) | \#?{NUMBER}
      | (?P<word>(?>{WORD})) (?![\w@]|\W?:)  # not the label of what comes next
    ) (?(bracket)\)?)
    """,
    regex.VERBOSE,
)
_END_OF_PHRASE = regex.compile(r"\ ?(?:[,.;!?)\"'\r\n]|\\n|$)")
_MOST_PARTS = 18


class _Part(NamedTuple):
    end: int
    is_postcode: bool
    is_plain_word: bool
    is_doubtful: bool
    """It belongs to the address only if a postcode follows."""
    may_follow_postcode: bool


def start_of_address(text: str, street_start: int) -> int:
    before = _NUMBERS_BEFORE.match(text, 0, street_start)
    return before.start() if before else street_start


def end_of_address(text: str, street_end: int) -> tuple[int, bool]:
    """Past a flat, a town, a postcode and a country; and whether there was a postcode."""
    end, is_doubtful, has_postcode = street_end, False, False
    for part in _parts(text, street_end):
        if has_postcode and not part.may_follow_postcode:
            break
        has_postcode |= part.is_postcode
        is_doubtful = (is_doubtful or part.is_doubtful) and not part.is_postcode
        if not is_doubtful and (not part.is_plain_word or _END_OF_PHRASE.match(text, part.end)):
            end = part.end
    return end, has_postcode


def _parts(text: str, position: int) -> Iterator[_Part]:
    previous_key = ""
    for _ in range(_MOST_PARTS):
        if not (match := _PART.match(text, position)):
            return
        word, separator = match["word"] or "", match["separator"]
        key = word_key(word)
        is_state = len(word) == 2 and word.isupper()
        if is_grammar(key) and not is_state:
            return
        is_plain = class_of(key) is NameClass.WORD and key not in ADDRESS_WORDS and not is_state
        is_new_line = "n" in separator or "\n" in separator
        if (
            "." in separator
            and (is_plain or class_of(key) is NameClass.THING)
            and "\n" not in separator
        ):
            return  # A new sentence.
        yield _Part(
            match.end(),
            is_postcode=bool(match["postcode"]) and previous_key not in UNITS,
            is_plain_word=is_plain,
            is_doubtful=is_plain and word.islower(),
            may_follow_postcode=class_of(key) is NameClass.THING
            or not (is_new_line or word.islower()),
        )
        position, previous_key = match.end(), key
