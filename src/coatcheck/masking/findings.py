"""What detection reports, and the kinds of value."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Final, Literal, NamedTuple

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


NAME_KINDS: Final = frozenset({"receiver", "sender", "person", "term"})
MONEY_KINDS: Final = frozenset({"amount", "balance"})

# Text that looks like a placeholder but cannot stand for itself.
LITERAL: Final = "literal"
# Dates and clock times are recognised so that they stay readable, unless policy masks them.
DATE: Final = "date"

BUILT_IN_KINDS: Final = frozenset(
    {*NAME_KINDS, *MONEY_KINDS, LITERAL, DATE}
    | {"refid", "account", "card", "upi", "phone", "email", "otp", "id"}
    | {"address", "url", "ip", "secret", "number"}
)

# What the name of any kind looks like, the user's own included.
KIND_PATTERN: Final = "[a-z]{2,20}"


def family_of(kind: str) -> str:
    """A name keeps its first placeholder in any later role, so all names are one family."""
    return "name" if kind in NAME_KINDS else kind
