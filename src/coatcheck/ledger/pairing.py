"""Whether two reports of one amount are about one payment.

Merging two real payments and counting one twice are both wrong totals, so a pair is merged only
on evidence, and never against a reference, an account or a balance that differs.
"""

from enum import IntEnum

from coatcheck.ledger.claims import (
    Claim,
    days_apart,
    differ_in_account,
    differ_in_balance,
    differ_in_bank,
    differ_in_reference,
    names_account_of,
    same_origin,
    seconds_apart,
    share_balance,
    share_reference,
)
from coatcheck.ledger.parties import may_be_one_party, party_key

_MOMENTS = 10 * 60
# One sender can repeat a mandate's number as the reference of each day's instalment.
_SAME_SENDER_SECONDS = 20 * 60 * 60
_LEAST_SENDER_LETTERS = 4


class Evidence(IntEnum):
    NONE = 0
    NEARBY_DAY = 1
    SAME_DAY = 2
    SAME_MOMENT = 3
    REFERENCE = 4


def may_pair(first: Claim, second: Claim) -> bool:
    """A quick test that all pairs with `evidence` pass. A round sum has thousands of others."""
    one, other = first.reference, second.reference
    if one and other:
        if one in other or other in one:
            return True
        is_same_way = first.payment.direction == second.payment.direction != "own"
        if is_same_way and differ_in_reference(first, second):
            return False
    if first.plain_at is None or second.plain_at is None or _pays_self(first, second):
        return True
    return abs(first.plain_at - second.plain_at) <= _MOMENTS


def evidence(first: Claim, second: Claim) -> Evidence:
    days = days_apart(first, second)
    if (
        (days is not None and days > first.most_days_apart)
        or first.payment.is_refund != second.payment.is_refund
        or _differ(first.payment.currency, second.payment.currency)
    ):
        return Evidence.NONE
    if first.payment.direction != second.payment.direction or _are_both_ends(first, second):
        return _as_transfer(first, second, days)
    return Evidence.NONE if contradict(first, second) else _as_duplicate(first, second, days)


def contradict(first: Claim, second: Claim) -> bool:
    """Whether two reports in one direction cannot be the same movement on one account."""
    if first.payment.direction != second.payment.direction or _are_both_ends(first, second):
        return False
    if share_reference(first, second):
        return same_origin(first, second) and differ_in_balance(first, second)
    return (
        differ_in_reference(first, second)
        or differ_in_account(first, second)
        or differ_in_bank(first, second)
        or (same_origin(first, second) and not _repeats(first, second))
    )


def _as_duplicate(first: Claim, second: Claim, days: int | None) -> Evidence:
    seconds = seconds_apart(first, second)
    has_statement = first.report.record.is_statement or second.report.record.is_statement
    alike = may_be_one_party(first.payment.party, second.payment.party)
    if share_reference(first, second):
        is_instalment = same_origin(first, second) and (seconds or 0) > _SAME_SENDER_SECONDS
        agree = days is not None or (alike and not differ_in_account(first, second))
        return Evidence.REFERENCE if agree and not is_instalment else Evidence.NONE
    if days is None:
        return Evidence.NONE
    if _is_partys_receipt(first, second) or _is_partys_receipt(second, first):
        is_soon = first.payment.is_refund or days <= 1
        return _by_nearness(seconds, days) if is_soon else Evidence.NONE
    if _confirms(first, second) or _confirms(second, first):
        return _by_nearness(seconds, days)
    if has_statement:
        return _as_statement_line(first, second, days, alike=alike)
    close = seconds is not None and seconds <= _MOMENTS
    fits = close and alike and not differ_in_balance(first, second)
    return Evidence.SAME_MOMENT if fits else Evidence.NONE


def _by_nearness(seconds: int | None, days: int) -> Evidence:
    if seconds is not None and seconds <= _MOMENTS:
        return Evidence.SAME_MOMENT
    return Evidence.NEARBY_DAY if days else Evidence.SAME_DAY


def _as_statement_line(first: Claim, second: Claim, days: int, *, alike: bool) -> Evidence:
    if share_balance(first, second):
        return Evidence.SAME_MOMENT
    both_statements = first.report.record.is_statement and second.report.record.is_statement
    if not alike or (both_statements and (days or differ_in_balance(first, second))):
        return Evidence.NONE
    return Evidence.NEARBY_DAY if days else Evidence.SAME_DAY


def _as_transfer(first: Claim, second: Claim, days: int | None) -> Evidence:
    """Money left one of the owner's accounts and reached another."""
    if first.account and second.account and not differ_in_account(first, second):
        is_own = "own" in (first.payment.direction, second.payment.direction)
        has_statement = first.report.record.is_statement != second.report.record.is_statement
        same = share_reference(first, second) or (has_statement and days is not None)
        return Evidence.SAME_DAY if is_own and same else Evidence.NONE
    if share_reference(first, second):
        plausible = days is not None or bool(first.account and second.account)
        return Evidence.REFERENCE if plausible else Evidence.NONE
    if days is not None and days <= 1 and _pays_self(first, second):
        return _by_nearness(seconds_apart(first, second), days)
    if days is None or differ_in_reference(first, second):
        return Evidence.NONE
    if days <= 1 and (names_account_of(first, second) or names_account_of(second, first)):
        return Evidence.SAME_MOMENT
    if days <= 1 and (_tops_up(first, second) or _tops_up(second, first)):
        return _by_nearness(seconds_apart(first, second), days)
    return _as_card_bill(first, second)


def _pays_self(first: Claim, second: Claim) -> bool:
    """One account pays a name, and another is paid by that very name: it is the owner's."""
    one, other = first.payment, second.payment
    if not (one.party and other.party and one.sign * other.sign < 0 and not one.is_refund):
        return False
    return differ_in_account(first, second) and party_key(one.party) == party_key(other.party)


def _tops_up(debit: Claim, credit: Claim) -> bool:
    """The debit's party is the very wallet that reports the credit, from nobody else."""
    wallet = credit.report.reading.bank
    if (debit.payment.direction, credit.payment.direction) != ("out", "in") or not wallet:
        return False
    party = party_key(debit.payment.party or "")
    return not credit.payment.party and f" {party_key(wallet)} " in f" {party} "


def _as_card_bill(first: Claim, second: Claim) -> Evidence:
    """A card issuer's receipt, and the bank's debit to whichever app paid the bill."""
    if sorted((first.payment.direction, second.payment.direction)) not in (
        ["out", "own"],
        ["own", "own"],
    ):
        return Evidence.NONE
    seconds = seconds_apart(first, second)
    if seconds is not None and seconds <= _MOMENTS:
        return Evidence.SAME_MOMENT
    # Round sums recur by chance, so that debit must come first, and be for nothing else.
    debit, receipt = sorted((first, second), key=lambda claim: claim.payment.sign)
    is_likely = (
        debit.payment.category is None
        and debit.report.reading.instrument in ("account", None)
        and receipt.report.reading.instrument == "credit card"
        and _comes_first(debit, receipt)
    )
    return Evidence.NEARBY_DAY if is_likely or first.payment.amount % 50 else Evidence.NONE


def _comes_first(debit: Claim, receipt: Claim) -> bool:
    times = debit.report.record.received_at, receipt.report.record.received_at
    return (times[0] or 0) <= (times[1] or 0) + _MOMENTS


def _confirms(receipt: Claim, debit: Claim) -> bool:
    """A payee's word for a bank's debit, which names only the gateway that the money went by."""
    reading = debit.report.reading
    return (
        receipt.payment.kind == "receipt" != debit.payment.kind
        and bool(
            reading.account or reading.bank or reading.balance or debit.report.record.is_statement
        )
        and debit.payment.category not in ("cash", "transfers")
        and (
            not (debit.payment.category and receipt.payment.category)
            or debit.payment.category == receipt.payment.category
        )
        and _comes_first(debit, receipt)
    )


def _are_both_ends(first: Claim, second: Claim) -> bool:
    both_own = first.payment.direction == second.payment.direction == "own"
    return both_own and differ_in_account(first, second)


def _repeats(first: Claim, second: Claim) -> bool:
    """One sender's message, delivered twice: a second payment would have moved the balance."""
    if first.report.record.is_statement:
        return False
    return share_balance(first, second) and first.payment == second.payment


def _is_partys_receipt(receipt: Claim, other: Claim) -> bool:
    """From the very shop or biller that the other report names, and about no account of its own."""
    sender = receipt.report.record.origin.replace(" ", "")
    party = party_key(other.payment.party or "").replace(" ", "")
    shorter, longer = sorted((sender, party), key=len)
    return (
        len(shorter) >= _LEAST_SENDER_LETTERS and longer.startswith(shorter) and not receipt.account
    )


def _differ(first: str | None, second: str | None) -> bool:
    return bool(first and second) and first != second
