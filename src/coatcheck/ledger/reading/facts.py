"""What reading a message gives."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Literal

Direction = Literal["out", "in", "own"]


class Topic(StrEnum):
    PAYMENT = "payment"
    """Money moved."""
    UNREAD = "unread"
    """It looks as if money moved, but the amount or the direction is not certain."""
    NOTICE = "notice"
    """From a bank or a business, and no money moved: a reminder, a decline, an offer."""
    OTP = "otp"
    CHAT = "chat"
    """Between people."""


@dataclass(frozen=True, slots=True)
class Payment:
    direction: Direction
    amount: Decimal
    currency: str | None
    """None if nothing in the message tells."""
    party: str | None = None
    reference: str | None = None
    fee: Decimal | None = None
    """All charges and taxes on top of `amount`, in its currency."""
    is_refund: bool = False
    """A refund or a reversal, whose direction is `in`."""
    other_account: str | None = None
    """The last digits of the account at the other end, if the message names it."""


@dataclass(frozen=True, slots=True)
class Balance:
    """What an account holds, negative if overdrawn. Never a limit or a sum due."""

    amount: Decimal
    currency: str | None


@dataclass(frozen=True, slots=True)
class Reading:
    topic: Topic
    payment: Payment | None = None
    balance: Balance | None = None
    bank: str | None = None
    """One spelling for each bank or wallet, such as "HDFC Bank"."""
    account: str | None = None
    """The last digits, four at most, of the owner's account or card."""
