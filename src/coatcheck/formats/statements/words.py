"""What the headings, titles and markers of statements say. The words are in `words.yaml`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import regex
import yaml

from coatcheck.formats.records import plain_name
from coatcheck.formats.rows import Direction
from coatcheck.formats.statements.cells import eastern_currency, named_currency
from coatcheck.masking.money.currencies import currency_in

_LONGEST_HEADING = 80
_ACCENTS = re.compile("[\u0300-\u036f]")
_BETWEEN_WORDS = regex.compile(r"[^\p{L}\p{M}\p{N}*]+|(?<=\p{Ll})(?=\p{Lu})")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_REMARK = re.compile(r"\([^()]*\)")
_IN_A_UNIT = re.compile(  # "Amount in EUR" is no money in.
    r"(?<=\w )in (?=[A-Z]{3}\b|[€$£]|(?i:cents|pence|paise|minor|\w+ currency))"
)


@dataclass(frozen=True, slots=True)
class ColumnHeading:
    role: str = ""
    """That which its whole name settles."""
    rank: int = 0
    """Of that name among the role's."""
    clues: frozenset[str] = frozenset()
    currency: str | None = None

    def says(self, *roles: str) -> bool:
        return self.role in roles or not self.clues.isdisjoint(roles)


def read_heading(text: str) -> ColumnHeading:
    if not text or len(text) > _LONGEST_HEADING:
        return ColumnHeading()
    currency = currency_in(text)
    bare = text.replace(currency, "") if currency else text
    name, with_remark = plain_name(bare), plain_name(bare.replace("(", " "))
    names = (with_remark, name, name.removesuffix("in"))
    role, rank = next((_names()[n] for n in names if n in _names()), ("", 0))
    clues = clues_in(_IN_A_UNIT.sub("", text))
    if "fee" not in clues_in(_REMARK.sub("", text)):  # "Amount (after fees)"
        clues -= {"fee"}
    return ColumnHeading(role, rank, clues, currency or eastern_currency(text))


def clues_in(text: str) -> frozenset[str]:
    words = _words(text.replace("*", " "))
    return frozenset(clue for clue, pattern in _clues().items() if pattern.search(words))


def marker_key(cell: str) -> str:
    return _words(cell) or cell.strip()


def marked_direction(key: str) -> Direction | None:
    """All its words must agree, as in "借 Dr". "Credit card" tells nothing."""
    ways: list[Direction] = ["out", "in"]
    words = set(key.split())
    return next((way for way in ways if words and words <= _markers()[way]), None)


def marked_directions(keys: set[str]) -> dict[str, Direction]:
    """Of a column's markers. Beside W for a withdrawal, D is a deposit and no debit."""
    known = {key: way for key in keys if (way := marked_direction(key))}
    return known | {"d": "in"} if {"w", "d"} <= keys else known


def is_not_booked(status: str) -> bool:
    return marker_key(status).replace(" ", "") in _markers()["not_booked"]


def _words(text: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(_BETWEEN_WORDS.sub(" ", bare).casefold().split())


@cache
def _lists() -> Any:
    return yaml.safe_load(files(__package__).joinpath("words.yaml").read_text("utf-8"))


def _listed(text: str) -> list[str]:
    return [marker_key(item) for item in text.split(",")]


@cache
def _names() -> dict[str, tuple[str, int]]:
    return {
        name: (role, rank)
        for role, names in _lists()["names"].items()
        for rank, name in enumerate(names.split())
    }


@cache
def _clues() -> dict[str, re.Pattern[str]]:
    def pattern(word: str) -> str:
        if _UNSPACED.search(word):
            return word
        before = "" if word.startswith("*") else r"(?<!\S)"
        return before + word.strip("*") + ("" if word.endswith("*") else r"(?!\S)")

    return {
        clue: re.compile("|".join(map(pattern, _listed(words))))
        for clue, words in _lists()["clues"].items()
    }


@cache
def _markers() -> dict[str, set[str]]:
    return {kind: set(_listed(words)) for kind, words in _lists()["markers"].items()}


_CURRENCY_LABEL = re.compile(
    r"(?:\b(?:currency|währung|devise|moneda|moeda|waluta|валюта"
    r"|(?:amounts?|figures|values)(?: are)? in)\b|币种|通貨)\W*(.{1,20})",
    re.IGNORECASE,
)
# "(INR)", "Statement in INR" or "Opening balance INR 9,000.00"; a bare code may be a word: ALL.
_CURRENCY_HINT = re.compile(r"\(.{1,4}\)|\bin [A-Z]{3}\b|\S{1,4} ?\d[\d,.]*[.,]\d\d\b")
_ACCOUNT_LABEL = re.compile(
    r"""(?i: \b (?: account | a/c | acct | card | iban | konto (?:nummer)? | compte | cuenta
              | conta | conto | rekening (?:nummer)? | rachunek | сч[её]т
              | 卡号 | 账号 | 口座番号 ) \b
             (?: \W{0,3} (?: number | no | nr | ending (?:[ ]in)? ) \b )? ) [\s:.#|_'-]{0,12}
        (?! \d\d?[-/.]\d\d?[-/.]\d | \d{4}-\d\d-\d\d | (?:19|20)\d\d\b )
        ( [A-Z]{2}\d\d (?: [ ]?[A-Z\d]{4} ){2,7} (?: [ ]?\d{1,3} )?
        | [\dXx*]{2,24} (?: [ -][\dXx*]{2,10} ){0,4} (?<=\d{3}) ) (?![\w.,]\d)""",
    re.VERBOSE,
)


def title_currency(title: str) -> str | None:
    if label := _CURRENCY_LABEL.search(title):
        return named_currency(label[1].split("|")[0])
    return next(
        filter(None, map(currency_in, _CURRENCY_HINT.findall(title))), eastern_currency(title)
    )


def title_account(title: str) -> str | None:
    label = _ACCOUNT_LABEL.search(title)
    return label[1] if label else None
