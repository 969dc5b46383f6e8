"""What detection reports."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

Role = Literal["moved", "fee", "balance", "limit"]


@dataclass(frozen=True, slots=True)
class Money:
    """The exact meaning of an amount. `value` is never negative: a minus sign stays outside."""

    value: Decimal
    currency: str | None = None
    """An ISO 4217 code, or None if the text names no currency."""
    sign: str = ""
    """The currency as it was written ("Rs.", "₹", "руб."), without spaces around it."""
    role: Role = "moved"


class Finding(NamedTuple):
    """A private value, in code points of the text that was scanned."""

    start: int
    end: int
    kind: str
    rule: str
    """Which recogniser and rule found it, for `mask --explain`."""
    money: Money | None = None
