"""A report of a payment, and the ways in which two of them agree or differ."""

from dataclasses import dataclass
from typing import Self

from coatcheck.ledger.entry import reference_key
from coatcheck.ledger.reading.facts import Payment
from coatcheck.ledger.records import Report
from coatcheck.masking.lexicon.banks import wallet_names

# A statement may book a payment some days after its message.
_MOST_DAYS_APART = 4
# A shop announces a refund, and the bank pays it in up to ten days later.
_MOST_DAYS_FOR_A_REFUND = 10
_LEAST_SHARED_REFERENCE = 8


@dataclass(frozen=True, slots=True)
class Claim:
    """A report that holds a payment."""

    report: Report
    payment: Payment
    reference: str
    account: str | None
    plain_at: int | None
    """The time of a bank's ordinary notice: of its own account, and of no transfer's other end."""

    @classmethod
    def of(cls, report: Report, payment: Payment) -> Self:
        record, account = report.record, report.reading.account
        is_plain = (
            account
            and (payment.direction == "out" or (payment.direction == "in" and payment.party))
            and not (payment.other_account or record.is_statement)
        )
        reference = reference_key(payment.reference or "")
        return cls(report, payment, reference, account, record.received_at if is_plain else None)

    @property
    def most_days_apart(self) -> int:
        return _MOST_DAYS_FOR_A_REFUND if self.payment.is_refund else _MOST_DAYS_APART


def same_origin(first: Claim, second: Claim) -> bool:
    return first.report.record.origin == second.report.record.origin


def share_reference(first: Claim, second: Claim) -> bool:
    shorter, longer = sorted((first.reference, second.reference), key=len)
    return bool(shorter) and (
        shorter == longer or (len(shorter) >= _LEAST_SHARED_REFERENCE and shorter in longer)
    )


def differ_in_reference(first: Claim, second: Claim) -> bool:
    """A bank, an app and a shop each have numbers of their own, so only like shapes disagree."""
    one, other = first.reference, second.reference
    return 0 < len(one) == len(other) and one.isdigit() == other.isdigit()


def names_account_of(first: Claim, second: Claim) -> bool:
    named = first.payment.other_account
    return bool(named and second.account) and not _differ_in_digits(named, second.account)


def differ_in_account(first: Claim, second: Claim) -> bool:
    return _differ_in_digits(first.account, second.account)


def differ_in_bank(first: Claim, second: Claim) -> bool:
    """An app or a wallet reports what a bank reports too."""
    return (
        len({first.report.reading.bank, second.report.reading.bank} - {None} - wallet_names()) > 1
    )


def share_balance(first: Claim, second: Claim) -> bool:
    balances = first.report.reading.balance, second.report.reading.balance
    return bool(balances[0] and balances[1] and balances[0].amount == balances[1].amount)


def differ_in_balance(first: Claim, second: Claim) -> bool:
    both = first.report.reading.balance and second.report.reading.balance
    return bool(both) and not share_balance(first, second)


def days_apart(first: Claim, second: Claim) -> int | None:
    days = first.report.day, second.report.day
    return abs((days[0] - days[1]).days) if days[0] and days[1] else None


def seconds_apart(first: Claim, second: Claim) -> int | None:
    """None for a statement too, whose time of day means nothing."""
    one, other = first.report.record, second.report.record
    if one.received_at is None or other.received_at is None:
        return None
    return (
        None if one.is_statement or other.is_statement else abs(one.received_at - other.received_at)
    )


def _differ_in_digits(first: str | None, second: str | None) -> bool:
    """Banks show three digits or four."""
    return bool(first and second and not (first.endswith(second) or second.endswith(first)))
