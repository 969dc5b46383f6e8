"""Growing a street, or what follows a cue, into the whole address."""

from collections.abc import Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.recognizers.addresses.streets import (
    NAME,
    NUMBER,
    POSTCODE,
    STREET,
    STREET_WORDS,
    UNITS,
)
from coatcheck.masking.recognizers.base import Recognizer

# Every address has a number beside a word, and the slower patterns look only near those.
_NUMBER_BY_WORD = regex.compile(r"\d(?:[A-Za-z]{0,3},?\ \p{L}|(?<=\p{L}[.,]?\ ?\#?\d)|[号號丁番])")
_REACH = 80
_AFTER_CUE = regex.compile(
    rf"""
    (?i: (?<!(?:ip|mac|mail|web|wallet|memory)[ _]) address(?:es)?(?:\ is|\ to|\W{{0,2}}:) | street\W{{0,2}}:
       | (?:liv(?:es?|ed|ing)|resid\w+|located|office\ is)\ (?:at|on)
       | (?:moved?|ship(?:ped)?|deliver(?:ed)?)(?:\ it)?\ to | (?:dirección|adresse|endereço|адрес)\ ?: )
    [\s"']{{1,8}}
    (?P<street>(?:{NUMBER},?\ ){{1,2}}{NAME}(?:\ {NUMBER})? | {NAME},?\ {NUMBER})
    """,
    regex.VERBOSE,
)
_CUE_HINT = regex.compile(
    r"(?i)ddress|street|liv|resid|located|office|move|ship|deliver|direcc|adresse|ендер|endere|адрес"
)
_SEPARATOR = r"(?:[ ,]|(?:\r?\n|\\n)[>?* ]{0,8}|(?<=\b\w{1,4}|\d)\.(?=[ ,\n])|(?<=\ )[-–](?=\ ))"
_PART = regex.compile(
    rf"""
    (?P<separator>{_SEPARATOR}{{1,12}}+) \(?
    (?: (?P<postcode>{POSTCODE}) | \#?(?P<number>{NUMBER}|\d{{1,3}}(?:st|nd|rd|th)\b)
      | (?P<word>\p{{L}}[\p{{L}}\p{{M}}'-]{{0,40}}+)(?![\w@]|\W?:) (?:(?<=\(.{{1,42}})\))? )
    """,
    regex.VERBOSE,
)
_END_OF_PHRASE = regex.compile(r"\ ?(?:[,.;!?)\"'\r\n]|\\n|$)")
# Matched backwards: what leads up to a street, or up to a flat that follows its street.
_NUMBERS_BEFORE = regex.compile(
    rf"(?r)(?<![\w.,:-])(?:(?:(?i:flat|unit|no)\.?\ |\#)?{NUMBER},?\ ){{1,2}}"
)
_STREET_BEFORE = regex.compile(
    rf"(?r)(?<![\w.,:-])(?:(?:{NUMBER}\ ){{1,2}}(?:\p{{L}}[\p{{L}}'.-]{{0,30}}\ ){{0,3}}\p{{L}}[\p{{L}}'.-]{{0,30}}"
    rf"(?:\ {NUMBER})?|{NAME}\ {NUMBER}){_SEPARATOR}{{1,6}}"
)
_MOST_PARTS = 18


class AddressRecognizer(Recognizer):
    kinds = ("address",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.free_text()
        reached = 0
        for start, end, rule in sorted(_beginnings(text)):
            if end > reached:
                start, reached = _grow_left(text, start, reached), _grow_right(text, end)
                yield Finding(start, reached, "address", f"address.{rule}")


def _beginnings(text: str) -> Iterator[tuple[int, int, str]]:
    for start, end in _stretches_with_numbers(text):
        position = start
        while match := STREET.search(text, position, end):
            is_street = _is_street(match)
            if is_street:
                yield *match.span(), "street"
            position = match.end() if is_street else match.start() + 1
        if _CUE_HINT.search(text, start, end):
            for match in _AFTER_CUE.finditer(text, start, end):
                yield *match.span("street"), "cue"


def _stretches_with_numbers(text: str) -> Iterator[tuple[int, int]]:
    start = end = 0
    for number in _NUMBER_BY_WORD.finditer(text):
        if number.start() - _REACH > end:
            yield start, end
            start = number.start() - _REACH
        end = number.end() + _REACH
    yield start, end


def _is_street(match: regex.Match[str]) -> bool:
    if match["compound"]:
        return class_of(word_key(match["compound"])) in (None, NameClass.RARE)
    words = word_key(match["name"] or "").split()
    return not any(len(word) > 1 and is_grammar(word) or word == "a" for word in words)


def _grow_left(text: str, start: int, limit: int) -> int:
    first_word = regex.match(r"\w{0,12}", text, pos=start)
    follows_street = first_word and word_key(first_word[0]) in UNITS
    before = (_STREET_BEFORE if follows_street else _NUMBERS_BEFORE).match(
        text, min(limit, start), start
    )
    return before.start() if before else start


def _grow_right(text: str, end: int) -> int:
    """Take in a flat, a town, a postcode and a country, and stop where a sentence goes on."""
    position, is_doubtful, has_postcode, previous = end, False, False, ""
    for _ in range(_MOST_PARTS):
        part = _PART.match(text, position)
        if not part:
            break
        key, position = word_key(part["word"] or ""), part.end()
        is_new_line = "n" in part["separator"] or "\n" in part["separator"]
        if is_grammar(key) and not (part["word"].isupper() and len(key) == 2):
            break
        is_plain_word = class_of(key) is NameClass.WORD and key not in STREET_WORDS | UNITS
        if has_postcode and (
            is_plain_word or (is_new_line and class_of(key) is not NameClass.THING)
        ):
            break
        # Such a word belongs to the address only if a postcode or the end of the phrase says so.
        is_doubtful |= (is_plain_word and part["word"].islower()) or (
            "." in part["separator"]
            and previous not in STREET_WORDS | UNITS
            and not is_new_line
            and is_plain_word
        )
        is_postcode = bool(part["postcode"]) and previous not in UNITS
        if is_postcode or (
            not is_doubtful and (not is_plain_word or _END_OF_PHRASE.match(text, position))
        ):
            end, is_doubtful = position, False
        has_postcode |= is_postcode
        previous = key
    return end
