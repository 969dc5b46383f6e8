"""The `#kind_N` form, the type of text that is safe to send, and what a placeholder stands for."""

import json
import re
from decimal import Decimal
from functools import cache
from typing import Final, NamedTuple, Self

import msgspec

from coatcheck.masking.findings import KIND_PATTERN, Money, family_of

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
        return json.dumps(content).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            content = msgspec.json.decode(data)
        except msgspec.DecodeError:  # It is far quicker, but takes no half of a character.
            content = json.loads(data)
        if "value" not in content:
            return cls(content["kind"], content["text"])
        money = Money(Decimal(content["value"]), content["currency"], content["sign"])
        return cls(content["kind"], content["text"], money)
