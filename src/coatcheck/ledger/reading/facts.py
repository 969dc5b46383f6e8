"""What reading a message gives, and the units in which its money is stored."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Final, Literal

from babel.numbers import get_currency_precision

from coatcheck.formats.rows import BalanceKind
from coatcheck.masking.cues.direction import Way
from coatcheck.prompts.formulas.quantities import Quantity, shown_value

Direction = Literal["out", "in", "own"]
Instrument = Literal["account", "card", "debit card", "credit card"]


class Topic(StrEnum):
    """What a message is, for search and for sharing. Chat and codes stay at home."""

    PAYMENT = "payment"
    UNREAD = "unread"
    NOTICE = "notice"
    OTP = "otp"
    CHAT = "chat"


class Doubt(StrEnum):
    """Why a message that holds money is in no total."""

    DIRECTION = "direction"
    AMOUNT = "amount"
    UNCLEAR = "unclear"
    CONFLICT = "conflict"
    SENDER = "sender"
    FAILURE = "failure"


REASONS: Final = {
    Doubt.DIRECTION: "Nothing says which way the money went.",
    Doubt.AMOUNT: "Its amount could not be read.",
    Doubt.UNCLEAR: "It is not clear whether money moved.",
    Doubt.CONFLICT: "Its words and its balances disagree on the direction.",
    Doubt.SENDER: "It reads like a payment, but may not be from a bank.",
    Doubt.FAILURE: "It tells of a failure, and may undo a payment that is counted.",
}


class NonPayment(StrEnum):
    """What a message is that holds money, and moves none."""

    CODE = "code"
    OFFER = "offer"
    REMINDER = "reminder"
    BALANCE = "balance"
    SUMMARY = "summary"
    CHAT = "chat"
    DECLINED = "declined"
    BOUNCED = "bounced"
    CONVERSION = "conversion"
    """Of a purchase into instalments."""
    CLOSURE = "closure"
    PENSION = "pension"
    EXCLUDED = "excluded"
    """By the owner."""
    REPEAT = "repeat"
    """The sender has told of this payment already, and the balance moved once."""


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
    way: Way | None = None
    """For an `own` transfer, how the account that reports it saw the money go."""
    kind: Literal["reversal", "receipt", "instalment"] | None = None
    """What may tie it to another payment. A receipt is the payee's word, not a bank's."""
    category: str | None = None
    is_clear: bool = False
    """Its direction is too plain for the balances to overrule."""

    @property
    def sign(self) -> int:
        """What it does to its account's balance, or 0 if that is not known."""
        way = self.way if self.direction == "own" else self.direction
        return 0 if way is None else 1 if way == "in" else -1


@dataclass(frozen=True, slots=True)
class Mention:
    """The sum that a message is about, where it is not known to have moved."""

    amount: Decimal
    currency: str | None
    party: str | None = None
    reference: str | None = None
    fee: Decimal | None = None


@dataclass(frozen=True, slots=True)
class Balance:
    """It falls with spending, so an overdraft or a card's debt is negative."""

    amount: Decimal
    currency: str | None
    kind: BalanceKind = "held"
    """Only what is held is money. What is available is the rest of a card's limit."""
    is_fixed: bool = False
    """Its account states it whatever is paid, as with a card's whole limit. It proves nothing."""


@dataclass(frozen=True, slots=True)
class Bill:
    """What one reminder says is to be paid."""

    amount: Decimal
    currency: str | None
    party: str | None
    origin: str
    is_by_bank: bool
    """A bank announces it for the party."""
    due: date | None
    minimum: Decimal | None
    service: str | None
    """Finer than a category: electricity, water, gas, internet or phone."""
    card: str | None
    """For a card's bill, its last digits, or an empty string."""
    category: str | None


@dataclass(frozen=True, slots=True)
class Reading:
    """A message that holds money has a payment, a doubt, or the name of a non-payment."""

    topic: Topic
    payment: Payment | None = None
    balance: Balance | None = None
    bank: str | None = None
    """One spelling for each bank or wallet, such as "HDFC Bank"."""
    account: str | None = None
    """The last digits, four at most, of the owner's account or card."""
    instrument: Instrument | None = None
    doubt: Doubt | None = None
    non_payment: NonPayment | None = None
    mention: Mention | None = None
    wording: str | None = None
    """Doubts that share it are settled by one answer."""

    @property
    def stated(self) -> Mention | None:
        """Its sum, whether or not that moved."""
        if paid := self.payment:
            return Mention(paid.amount, paid.currency, paid.party, paid.reference, paid.fee)
        return self.mention


PER_UNIT = 10_000
LARGEST = 10**12


def fits(amount: Decimal | None) -> bool:
    if amount is None:
        return True
    return amount.is_finite() and -LARGEST <= amount <= LARGEST and amount == round(amount, 4)


def to_units(amount: Decimal) -> int:
    return int(amount * PER_UNIT)


def as_quantity(units: int, currency: str | None) -> Quantity:
    """With the currency's usual decimal places, or more if the value needs them."""
    needed = 4 - next(zeros for zeros in range(4, -1, -1) if units % 10**zeros == 0)
    places = max(needed, get_currency_precision(currency) if currency else 0)
    return Quantity(Fraction(units, PER_UNIT), currency, places=places)


def as_decimal(units: int, currency: str | None) -> str:
    return f"{shown_value(as_quantity(units, currency)):f}"
