"""Street addresses, from the house number to the country."""

import re
from collections.abc import Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.names import NameClass, class_of, is_software
from coatcheck.masking.recognizers.addresses.extent import end_of_address, start_of_address
from coatcheck.masking.recognizers.addresses.parts import EDGE, LETTERED_POSTCODE, NAME, NUMBER
from coatcheck.masking.recognizers.addresses.streets import street_at, street_words
from coatcheck.masking.recognizers.base import Recognizer

_POSTCODE = re.compile(
    rf"""
    \b (?: {LETTERED_POSTCODE} | (?P<state>(?<=,\ )[A-Z]{{2}}\ \d{{5}}(?:-\d{{4}})?)
         | (?:US[A-Z]{{1,3}}\ \w{{1,20}}\s)? [ADF]PO,?\ A[AEP]\ \d{{5}}  # military mail
    ) \b
    """,
    re.VERBOSE,
)
# Each of those has this in it, and it is far quicker to look for.
_PART_OF_POSTCODE = re.compile(r" \d(?:[A-Z]|(?<=[,O] [A-Z]{2} \d))")
_TOWN_BEFORE = regex.compile(rf"(?r){EDGE}{NAME},\ ")
_NAME_BEFORE = regex.compile(rf"(?r){EDGE}{NAME}")
# Normalising leaves the digits that are newer than Python, all of them beyond U+FFFF.
_SPACE_BEFORE_NUMBER = re.compile(r" [\d\U00010000-\U0010ffff]")
_NUMBER_ENDING_A_LINE = regex.compile(rf"\ {NUMBER}(?=\.?(?:,|\r?\n|\\n))")
_EAST_ASIAN_STREET = re.compile("[路街道巷町区市]")
_EAST_ASIAN = regex.compile(
    rf"\p{{Han}}{{2,16}}(?<={_EAST_ASIAN_STREET.pattern}\p{{Han}}{{0,4}})"
    r"\d{1,4}(?:号|號|丁目|番地|-\d)[\d号室楼栋番-]{0,12}"
)


class AddressRecognizer(Recognizer):
    kinds = ("address",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.free_text()
        reached = 0
        for start, end, rule in sorted([*_streets(scan, text), *_postcodes(text)]):
            if end > reached:
                reached, _ = end_of_address(text, end)
                yield Finding(start_of_address(text, start), reached, "address", f"address.{rule}")


def _streets(scan: Scan, text: str) -> Iterator[tuple[int, int, str]]:
    taken = set()
    for word in street_words(scan.words):
        # The whole text is read here, since the `5th` of `5th Avenue` has been taken for a date.
        span = street_at(scan.text, word) if text[word.start] != "\0" else None
        if span and "\0" not in (text[span[0]], text[span[1] - 1]):
            taken.add(word.start)
            yield *span, "street"
    for space in _SPACE_BEFORE_NUMBER.finditer(text):
        for word in scan.words_before(space.start(), 1):
            is_open = word.end == space.start() and word.start not in taken
            if is_open and (span := _name_above_postcode(text, word)):
                yield *span, "layout"
    if not text.isascii() and _EAST_ASIAN_STREET.search(text):
        for match in _EAST_ASIAN.finditer(text):
            yield *match.span(), "street"


def _name_above_postcode(text: str, word: Word) -> tuple[int, int] | None:
    """Many countries have no word for a street: `Kaevu 9, 10115 Tartu`."""
    if not word.is_loud or word.tier >= Tier.CORE or text[word.start] == "\0":
        return None
    number = _NUMBER_ENDING_A_LINE.match(text, word.end)
    if not number or class_of(word.key) in (NameClass.WORD, NameClass.THING):
        return None
    end, has_postcode = end_of_address(text, number.end())
    has_town = any(map(str.isalpha, text[number.end() : end]))
    name = _NAME_BEFORE.match(text, 0, word.end)
    if name and has_postcode and has_town and not is_software(word.key):
        return name.start(), number.end()
    return None


def _postcodes(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _POSTCODE.finditer(text) if _PART_OF_POSTCODE.search(text) else ():
        town = _TOWN_BEFORE.match(text, 0, match.start())
        if town or not match["state"]:
            yield (town or match).start(), match.end(), "postcode"
