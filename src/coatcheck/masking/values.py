"""What a placeholder stands for."""

import json
from decimal import Decimal
from typing import NamedTuple, Self

import msgspec

from coatcheck.masking.findings import Money
from coatcheck.masking.kinds import family_of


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
