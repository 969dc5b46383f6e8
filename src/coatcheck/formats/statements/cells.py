"""How a table's cell writes an amount or a currency."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Self

from babel import Locale

from coatcheck.formats.rows import BadRow, Direction
from coatcheck.formats.tables import Cell
from coatcheck.masking.money.currencies import currency_in, resolve_currency
from coatcheck.masking.money.numbers import DecimalMark, possible_values

_MAX_LENGTH = 40
_BLANK = re.compile(r"[-–—\s]*|n/?a|nil|null|none|nan|#n/a", re.IGNORECASE)
_DIGITS = re.compile(r"(?:(?<![^\W\d])[.,])?\d(?:[\d.,'’ ]*\d)?")
_MARKER = re.compile(r"(?<![a-z])(?:(?P<out>dr|db|debit|d|s)|cr|credit|c|h)(?![a-z$])\.?", re.I)
# From 1E+11 up, this is how a spreadsheet shows a number that it has rounded.
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d+)?E[-+]?0?\d", re.IGNORECASE)
_EASTERN_SIGN = re.compile(r"(?<=[\d(（])[円元원]")
_MINUS = re.compile(r"[-−–▲△]")
_WHOLE_UNITS = re.compile(r"(?:/-|/=|[.,]-{1,2})$")


@dataclass(frozen=True, slots=True)
class WrittenAmount:
    readings: dict[DecimalMark, Decimal]
    """Its size with each decimal mark that its spelling allows."""
    is_negative: bool = False
    marker: Direction | None = None
    currency: str | None = None
    has_plus: bool = False

    @classmethod
    def of(cls, number: Decimal) -> Self:
        return cls({".": abs(number), ",": abs(number)}, is_negative=number < 0)

    @property
    def decimals(self) -> int:
        """The fewest that it may have."""
        return min(-int(size.as_tuple().exponent) for size in self.readings.values())

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    @property
    def is_zero(self) -> bool:
        return not any(self.readings.values())

    def size(self, mark: DecimalMark) -> Decimal:
        return self.readings[mark] if mark in self.readings else next(iter(self.readings.values()))


def read_amount(cell: Cell) -> WrittenAmount | None:
    """None for an empty cell. Raises `BadRow` for one that holds something else."""
    if isinstance(cell, str) and _EXPONENT.fullmatch(cell):
        cell = Decimal(f"{Decimal(cell.replace(',', '.')):f}")
    if isinstance(cell, Decimal) and len(str(cell)) <= _MAX_LENGTH:
        return WrittenAmount.of(cell)
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split()).lstrip("'")
    if _BLANK.fullmatch(text.replace(currency_in(text) or "", "")):
        return None
    text = _WHOLE_UNITS.sub("", text)
    digits = _DIGITS.search(text) if len(text) <= _MAX_LENGTH else None
    if digits is None:
        raise BadRow("its amount is not a number")
    around = f"{text[: digits.start()]} {text[digits.end() :]}"
    currency = currency_in(around) or eastern_currency(text)
    around = around.replace(currency, "") if currency else around
    marker = _MARKER.search(around)
    readings = possible_values(digits[0])
    if not readings or _MINUS.sub("", _MARKER.sub("", around, count=1)).strip("+(). "):
        raise BadRow("its amount is not a number")
    return WrittenAmount(
        readings,
        is_negative=bool(_MINUS.search(around)) or ("(" in around and marker is None),
        marker=None if marker is None else "out" if marker["out"] else "in",
        currency=currency,
        has_plus="+" in around,
    )


def amount_in(cell: Cell) -> WrittenAmount | None:
    """None unless it holds one."""
    try:
        return read_amount(cell)
    except BadRow:
        return None


def is_blank(cell: Cell) -> bool:
    return cell == "/" or _BLANK.fullmatch(str(cell)) is not None


def eastern_currency(text: str) -> str | None:
    """A sign that is a word too, and so counts only after a figure or in brackets."""
    sign = _EASTERN_SIGN.search(text)
    return sign[0] if sign else None


def named_currency(text: str) -> str | None:
    """The currency in text that is known to name one, where "inr" and "Euro" count too."""
    text = unicodedata.normalize("NFKC", text).strip()
    if resolve_currency(code := text.upper()) == code:
        return code
    name = text.casefold()
    return _currency_names().get(name.removesuffix("s")) or currency_in(text)


@cache
def _currency_names() -> dict[str, str]:
    return {"pound sterling": "GBP", "rur": "RUB"} | {
        name.casefold().removesuffix("s"): code
        for language in ("zh_Hant", "zh", "ja", "ru", "es", "fr", "de", "en")
        for code, name in Locale.parse(language).currencies.items()
        if resolve_currency(code) == code
    }
