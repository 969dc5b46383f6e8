"""Denying by default: what no recogniser explained, and is not known to be ordinary, is masked."""

import re
from collections.abc import Iterable, Iterator, Sequence

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.vocabulary import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.currencies import sign_after, sign_before
from coatcheck.masking.money.figures import figures_in_words
from coatcheck.masking.parties.reading import FreeWords
from coatcheck.masking.parties.runs import find_runs, span_of
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.values import Finding

# With the letters that are glued to it, since those are part of a code.
_NUMBER = regex.compile(
    r"(?<![A-Za-z]) [A-Za-z]*+ \p{N} (?: [\p{N}A-Za-z] | [-/.,:']\p{N} )*+ | \p{N}++", regex.VERBOSE
)
_MAY_BE_A_DIGIT = re.compile(r"[0-9\x80-\U0010ffff]")  # Most are claimed by now.
_RAIL_WITH_A_DIGIT = regex.compile(r"\bP2[AMP]\b")


class LeftoverRecognizer(Recognizer):
    kinds = ("number", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        for rail in _RAIL_WITH_A_DIGIT.finditer(scan.text) if "P2" in scan.text else ():
            scan.keep(*rail.span())
        free = scan.free_text()
        for match in _NUMBER.finditer(free) if _MAY_BE_A_DIGIT.search(free) else ():
            yield Finding(*match.span(), "number", "default.number")
        for figure in figures_in_words(scan, scan.free_text()):
            # "One" and "ten" are grammar more than figures, and a question's counts are small.
            if figure.factor is None or figure.factor > (12 if scan.is_question else 10):
                yield Finding(figure.start, figure.end, "number", "default.number_words")
        # `PartyRecognizer` has been through the bank messages.
        if prose := [passage for passage in scan.passages if not passage.is_bank_message]:
            free = scan.free_text()
            for reading in (FreeWords(scan, free, passage) for passage in prose):
                for run in find_runs(reading, narrated=set()):
                    yield Finding(*span_of(reading, run), "term", "default.word")


_CANDIDATE = re.compile(
    r"""
    (?<![\w*•#]) (?<!\d[-/.,:])
    (?: (?P<plain> \d{1,3} (?:\.\d\d?)? \ ?(?:%|percent\b) | \d\d?(?:st|nd|rd|th) | [QH][1-4]
                 | FY\ ?(?:20)?\d\d(?:-\d\d)? )
      | (?P<year> (?:199\d|20[0-4]\d) (?:-(?:20)?\d\d)? )
      | (?P<count> \d{1,3} (?:-\d\d?)? )
    )
    (?! \w | [-/.,:]\d )
    """,
    re.VERBOSE,
)
_BEFORE_A_YEAR = frozenset(
    {"in", "since", "during", "until", "till", "before", "after", "year", "throughout"}
    | {"en", "em", "в", "за", "في", "عام", "mwaka"}
)
_AFTER_A_YEAR = frozenset({"में", "mein", "me"})
_BEFORE_AN_AMOUNT = MONEY_VERBS | {Tag.AMOUNT, Tag.BALANCE, Tag.FEE}
# The first day of "5 and 19 March", whose second is a date already.
_REST_OF_DAY_RANGE = re.compile(r"(?: \w{1,5} | ?[-–] ?)\d\d?(?:st|nd|rd|th)?(?: of| de)? ")
_LABELS = INSTRUMENTS | {Tag.OTP, Tag.REFERENCE}


class QuestionNumberRecognizer(Recognizer):
    """Reports nothing: it claims these numbers, so that later recognisers leave them readable."""

    kinds = ("number",)

    def find(self, scan: Scan) -> Iterable[Finding]:
        if scan.is_question:
            free = scan.free_text()
            for match in _CANDIDATE.finditer(free):
                if _is_readable(scan, free, match):
                    scan.keep(*match.span())
        return ()


def _is_readable(scan: Scan, free: str, match: re.Match[str]) -> bool:
    if match["plain"]:
        return True
    if sign_before(free, match.start()) or sign_after(free, match.end()):
        return False
    if match["year"]:
        return _is_year(scan, match)
    return _opens_day_range(scan, match) or _is_count(scan, match)


def _opens_day_range(scan: Scan, match: re.Match[str]) -> bool:
    rest = _REST_OF_DAY_RANGE.match(scan.text, match.end())
    if rest is None or len(match[0]) > 2:
        return False
    return any(Tag.MONTH in word.tags for word in scan.words_after(rest.end(), 1))


def _is_year(scan: Scan, match: re.Match[str]) -> bool:
    """A number like 2025 is a year, unless the words before it make it an amount or a code."""
    before = scan.words_before(match.start(), 4)
    label = next((word for word in before if Tag.LINK not in word.tags), None)
    if any(word.key.startswith("end") and Tag.LINK in word.tags for word in before[:2]):
        return False
    after = scan.words_after(match.end(), 1)
    if after and (Tag.PERIOD in after[0].tags or after[0].key in _AFTER_A_YEAR):
        return True
    if before and before[0].key in _BEFORE_A_YEAR:
        return True
    # A round number is far likelier an amount.
    if match["year"].endswith("00") or (label and label.tags & _LABELS):
        return False
    return not _announces_an_amount(before)


def _announces_an_amount(before: Sequence[Word]) -> bool:
    """As in "over 2010", "paid 2010" and "a payment of 2010", but not "payments of 2010"."""
    keys = [word.key for word in before]
    if keys[:1] == ["of"]:
        return "a" in keys or "an" in keys
    is_size = bool(before) and Tag.COMPARE in before[0].tags and keys[0] != "between"
    return is_size or any(word.tags & _BEFORE_AN_AMOUNT for word in before[:1])


def _is_count(scan: Scan, match: re.Match[str]) -> bool:
    before, after = scan.words_before(match.start(), 1), scan.words_after(match.end(), 2)
    after = after if after and after[0].start == match.end() + 1 else []
    if any(Tag.PERIOD in word.tags for word in after[: 1 if len(match[0]) > 2 else 2]):
        return True
    if len(match[0]) > 2 or (before and before[0].tags & _LABELS):
        return False
    if before and Tag.RANK in before[0].tags:
        return True
    return any(
        Tag.RANK in word.tags or (word.key.endswith("s") and Tag.GRAMMAR not in word.tags)
        for word in after[:1]
    )
