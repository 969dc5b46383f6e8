"""Debits that a later message says have failed."""

from collections.abc import Sequence
from typing import Final

from coatcheck.ledger.claims import (
    Claim,
    days_apart,
    differ_in_account,
    differ_in_reference,
    share_reference,
)
from coatcheck.ledger.parties import may_be_one_party
from coatcheck.ledger.reading.facts import NonPayment, Payment
from coatcheck.ledger.records import Report

_MOST_DAYS_TO_FAIL: Final = 7
_MOST_DAYS_TO_COME_BACK: Final = 30


def undone_by(
    failures: Sequence[Report], groups: Sequence[Sequence[Claim]]
) -> tuple[set[int], list[Report]]:
    """The groups of one amount that cancel out, and the failures that may have undone one more.

    A failed debit and its reversal both go, so the money is not taken off twice.
    """
    undone: set[int] = set()
    doubtful = []
    for report in sorted(failures, key=lambda r: (r.record.received_at or 0, r.record.id)):
        if (told := report.reading.mention) is None:
            continue
        failure = Claim.of(
            report, Payment("out", told.amount, told.currency, told.party, told.reference)
        )
        left = [(at, group) for at, group in enumerate(groups) if at not in undone]
        debits = [(at, g) for at, g in left if all(_may_have_failed(c, failure) for c in g)]
        sure = [at for at, group in debits if any(share_reference(c, failure) for c in group)]
        if not sure and report.reading.non_payment is NonPayment.BOUNCED:
            sure = [at for at, _ in debits]
        if sure:
            undone.add(sure[-1])
            debit = groups[sure[-1]][0]
            undone.update([at for at, group in left if _gives_back(group[0], debit)][:1])
        elif any(_is_suspect(group[0], failure, left) for _, group in debits):
            doubtful.append(report)
    return undone, doubtful


def _may_have_failed(debit: Claim, failure: Claim) -> bool:
    if debit.payment.sign >= 0 or debit.report.correction.excluded is False:
        return False
    if (days_apart(debit, failure) or 0) > _MOST_DAYS_TO_FAIL:
        return False
    return share_reference(debit, failure) or (
        _is_before(debit, failure) and _agree(debit, failure)
    )


def _is_suspect(debit: Claim, failure: Claim, left: Sequence[tuple[int, Sequence[Claim]]]) -> bool:
    """Without a reference, the failure may as well be that of a second attempt."""
    is_soon = (days_apart(debit, failure) or 0) <= 1
    return is_soon and not any(_gives_back(group[0], debit) for _, group in left)


def _gives_back(refund: Claim, debit: Claim) -> bool:
    is_soon = (days_apart(refund, debit) or 0) <= _MOST_DAYS_TO_COME_BACK
    if not (refund.payment.direction == "in" and is_soon):
        return False
    if share_reference(refund, debit):
        return True
    is_alike = may_be_one_party(refund.payment.party, debit.payment.party)
    return refund.payment.is_refund and is_alike and _is_before(debit, refund)


def _agree(first: Claim, second: Claim) -> bool:
    return may_be_one_party(first.payment.party, second.payment.party) and not (
        differ_in_reference(first, second) or differ_in_account(first, second)
    )


def _is_before(first: Claim, second: Claim) -> bool:
    return (first.report.record.received_at or 0) <= (second.report.record.received_at or 0)
