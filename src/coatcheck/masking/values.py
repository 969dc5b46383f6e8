"""A private value: where it was found, what it is worth, and the `#kind_N` that stands for it."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from itertools import repeat
from typing import Final, Literal, NamedTuple, Self

import msgspec

Role = Literal["moved", "fee", "balance", "limit"]


class Money(NamedTuple):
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
# A column or a path that the policy keeps. No finding of this kind leaves the detector.
KEPT: Final = "(kept)"

# Only placeholders are called so: `#surname_2` is a part of `#person_2`, and a `person` too.
NAME_PARTS: Final = {"firstname": 0, "surname": -1}

BUILT_IN_KINDS: Final = frozenset(
    {*NAME_PARTS, *NAME_KINDS, *MONEY_KINDS, LITERAL, DATE}
    | {"refid", "account", "card", "upi", "phone", "email", "otp", "id"}
    | {"address", "url", "ip", "secret", "number"}
)

# What the name of any kind looks like, the user's own included.
KIND_PATTERN: Final = "[a-z]{2,20}"


def family_of(kind: str) -> str:
    """A name keeps its first placeholder in any later role, so all names are one family."""
    return "name" if kind in NAME_KINDS else kind


# Greedy, so `#amount_12` is never read as `#amount_1`.
PLACEHOLDER: Final = re.compile(rf"#(?P<kind>{KIND_PATTERN})_(?P<number>[0-9]+)")


class Masked(str):
    """Text that holds no private value. Egress refuses a plain `str`.

    Any operation on it gives a plain `str` again, so each place that vouches for text must say so.
    """

    __slots__ = ()


@cache
def exact_pattern(kinds: frozenset[str]) -> re.Pattern[str]:
    """The placeholders of these kinds alone."""
    return re.compile(f"#(?:{'|'.join(sorted(kinds))})_[0-9]+")


def placeholder_for(kind: str, number: int) -> str:
    return f"#{kind}_{number}"


def kind_of(placeholder: str) -> str:
    return placeholder[1:].rpartition("_")[0]


def kinds_of(placeholders: Iterable[str]) -> set[str]:
    return {stem[1:-1] for stem in set(map(str.rstrip, placeholders, repeat("0123456789")))}


class Value(NamedTuple):
    kind: str
    text: str
    money: Money | None = None

    def __repr__(self) -> str:
        return f"<{self.kind}>"

    @property
    def identity(self) -> str:
        """Equal identities share a placeholder: `Rs. 500` and `USD 500` do not."""
        meaning = f"{self.money.currency or ''} {self.money.value:f}" if self.money else ""
        return f"{family_of(self.kind)}|{meaning}|{self.text}"

    def to_bytes(self) -> bytes:
        content: dict[str, str | None] = {"kind": self.kind, "text": self.text}
        if money := self.money:
            content |= {"value": str(money.value), "currency": money.currency, "sign": money.sign}
        try:
            return msgspec.json.encode(content)
        except UnicodeEncodeError:  # It is far quicker, but takes no half of a character.
            return json.dumps(content).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            content = msgspec.json.decode(data)
        except msgspec.DecodeError:
            content = json.loads(data)
        if "value" not in content:
            return cls(content["kind"], content["text"])
        money = Money(Decimal(content["value"]), content["currency"], content["sign"])
        return cls(content["kind"], content["text"], money)
