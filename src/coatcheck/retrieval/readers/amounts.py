"""Amounts as statements write them: 1,28,435.00, 1.284,35 €, (450.00), 450.00 Dr."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from coatcheck.masking.money.numbers import DecimalMark, possible_values
from coatcheck.masking.money.signs import currency_in
from coatcheck.retrieval.readers.problems import BadRow
from coatcheck.retrieval.readers.tables import Cell

Direction = Literal["out", "in"]

_MAX_LENGTH = 40
_BLANK = re.compile(r"[-–—\s]*|n/?a|nil|null|none|nan|#n/a", re.IGNORECASE)
_DIGITS = re.compile(r"(?:(?<![^\W\d])[.,])?\d(?:[\d.,'’ ]*\d)?")
_MARKER = re.compile(r"(?<![a-z])(?:(?P<out>dr|db|debit|d)|cr|credit|c)(?![a-z$])\.?", re.I)
# From 1E+11 up, this is how a spreadsheet shows a number that it has rounded.
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d+)?E[-+]?0?\d", re.IGNORECASE)
_MINUS = re.compile(r"[-−–]")
_WHOLE_UNITS = re.compile(r"(?:/-|/=|[.,]-{1,2})$")


@dataclass(frozen=True, slots=True)
class WrittenAmount:
    readings: dict[DecimalMark, Decimal]
    """Its size with each decimal mark that its spelling allows."""
    is_negative: bool = False
    marker: Direction | None = None
    currency: str | None = None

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
        return WrittenAmount({".": abs(cell), ",": abs(cell)}, is_negative=cell < 0)
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split()).lstrip("'")
    if _BLANK.fullmatch(text.replace(currency_in(text) or "", "")):
        return None
    text = _WHOLE_UNITS.sub("", text)
    digits = _DIGITS.search(text) if len(text) <= _MAX_LENGTH else None
    if digits is None:
        raise BadRow("its amount is not a number")
    around = f"{text[: digits.start()]} {text[digits.end() :]}"
    currency = currency_in(around)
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
    )
