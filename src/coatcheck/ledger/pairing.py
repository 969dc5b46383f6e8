"""Which reports of one amount are about one payment, and which payments a failure undoes.

Merging two real payments and counting one twice are both wrong totals, so a pair is merged only
on evidence, and never against a reference, an account or a balance that differs.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from itertools import product
from typing import Final, Self

from coatcheck.ledger.parties import may_be_one_party, names_wallet, party_key
from coatcheck.ledger.reading.facts import NonPayment, Payment
from coatcheck.ledger.records import Report, reference_key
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
            and payment.direction != "own"
            and (payment.party or (payment.direction == "out" and report.reading.balance))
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


_MOMENTS = 10 * 60
# One sender can repeat a mandate's number as the reference of each day's instalment.
_SAME_SENDER_SECONDS = 20 * 60 * 60
_LONGEST_TRANSFER = 2 * 60 * 60
_LATE_ECHO = 60 * 60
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
            return share_balance(first, second)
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
    if _are_compared_rows(first, second):
        is_echo = share_reference(first, second) and len(first.reference) >= _LEAST_SHARED_REFERENCE
        return same_origin(first, second) or not is_echo
    if share_reference(first, second):
        return same_origin(first, second) and differ_in_balance(first, second)
    if not same_origin(first, second) and _are_one_by_other_numbers(first, second):
        return False
    return (
        differ_in_reference(first, second)
        or differ_in_account(first, second)
        or differ_in_bank(first, second)
        or (same_origin(first, second) and not _repeats(first, second))
    )


def _are_compared_rows(first: Claim, second: Claim) -> bool:
    """Importing has left each row of an account once. Only an app's statement repeats a bank's."""
    return first.report.record.has_series and second.report.record.has_series


def _are_one_by_other_numbers(first: Claim, second: Claim) -> bool:
    """A message names the card and the statement its account. A lender names the loan."""
    balance = first.report.reading.balance
    if balance and balance.amount and share_balance(first, second):
        return not differ_in_bank(first, second)
    is_receipt = _is_partys_receipt(first, second) or _is_partys_receipt(second, first)
    return is_receipt and not differ_in_reference(first, second)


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
    if any(
        _confirms(*pair) or _is_paid_through(*pair) for pair in ((first, second), (second, first))
    ):
        return _by_nearness(seconds, days)
    if has_statement:
        return _as_statement_line(first, second, days, alike=alike)
    close = seconds is not None and seconds <= _MOMENTS
    if close and alike and not differ_in_balance(first, second):
        return Evidence.SAME_MOMENT
    is_echo = _is_apps_echo(first, second) or _is_apps_echo(second, first)
    return Evidence.SAME_DAY if is_echo and (seconds or 0) <= _LATE_ECHO else Evidence.NONE


def _is_apps_echo(echo: Claim, other: Claim) -> bool:
    """An app that holds no money of its own tells of a bank's payment to the very same party."""
    reading, parties = echo.report.reading, (echo.payment.party, other.payment.party)
    is_bare = reading.bank in wallet_names() and not (reading.account or reading.balance)
    keys = {party_key(party) for party in parties if party}
    return is_bare and bool(other.account) and all(parties) and len(keys) == 1


def _is_paid_through(app: Claim, debit: Claim) -> bool:
    """The bank names only the app as its payee, and the app, which holds no money, the shop."""
    reading = app.report.reading
    if reading.bank not in wallet_names() or reading.balance or app.payment.direction != "out":
        return False
    return names_wallet(debit.payment.party, reading.bank) and not names_wallet(
        app.payment.party, reading.bank
    )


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
    if _are_bare_ends(first, second):
        return Evidence.SAME_MOMENT
    if days <= 1 and (_tops_up(first, second) or _tops_up(second, first)):
        return _by_nearness(seconds_apart(first, second), days)
    return _as_card_bill(first, second)


def _pays_self(first: Claim, second: Claim) -> bool:
    """One account pays a name, and another is paid by that very name: it is the owner's."""
    one, other = first.payment, second.payment
    if not (one.party and other.party and one.sign * other.sign < 0 and not one.is_refund):
        return False
    debit, credit = (first, second) if one.sign < 0 else (second, first)
    if (seconds_apart(first, second) or 0) > _LONGEST_TRANSFER or not _comes_first(debit, credit):
        return False  # A friend pays back the same sum too.
    # One transfer has one reference in each network, and is never a purchase on credit.
    paid = debit.report.reading
    is_on_credit = paid.instrument == "credit card" or (
        paid.balance and paid.balance.kind != "held"
    )
    if is_on_credit or differ_in_reference(first, second):
        return False
    return differ_in_account(first, second) and party_key(one.party) == party_key(other.party)


def _are_bare_ends(first: Claim, second: Claim) -> bool:
    """One account falls and another rises by the same sum at once, and neither names anyone."""
    one, other, seconds = first.payment, second.payment, seconds_apart(first, second)
    if one.party or other.party or one.category or other.category or one.sign * other.sign >= 0:
        return False
    return differ_in_account(first, second) and seconds is not None and seconds <= _MOMENTS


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
    balance = first.report.reading.balance
    if first.report.record.is_statement or (balance and balance.is_fixed):
        return False
    return share_balance(first, second) and first.payment == second.payment


def _is_partys_receipt(receipt: Claim, other: Claim) -> bool:
    """From the very shop or biller that the other report names, and about no money kept with it."""
    if receipt.account and (receipt.payment.party or receipt.report.reading.balance):
        return False
    sender = receipt.report.record.origin.replace(" ", "")
    party = party_key(other.payment.party or "").replace(" ", "")
    shorter, longer = sorted((sender, party), key=len)
    return len(shorter) >= _LEAST_SENDER_LETTERS and longer.startswith(shorter)


def _differ(first: str | None, second: str | None) -> bool:
    return bool(first and second) and first != second


# How many reports of one amount, within days of each other, are compared without a reference.
_MOST_NEIGHBOURS = 60


def group_claims(unsorted: Iterable[Claim]) -> list[list[Claim]]:
    """The surest pairs join first, so the result does not depend on the order of import."""
    claims = sorted(unsorted, key=_chronology)
    pairs = [
        (-strength, second - first, first, second)
        for first, second in _candidate_pairs(claims)
        if (strength := evidence(claims[first], claims[second]))
    ]
    group_of = [[index] for index in range(len(claims))]
    for _, _, first, second in sorted(pairs):
        one, other = group_of[first], group_of[second]
        if one is other or any(contradict(claims[a], claims[b]) for a, b in product(one, other)):
            continue
        joined = sorted(one + other)
        for index in joined:
            group_of[index] = joined
    return [[claims[i] for i in group] for index, group in enumerate(group_of) if group[0] == index]


def _chronology(claim: Claim) -> tuple[date, int, int]:
    report = claim.report
    return report.day or date.max, report.record.received_at or 0, report.row_id


def _candidate_pairs(claims: Sequence[Claim]) -> Iterator[tuple[int, int]]:
    """A pair may come twice."""
    joinable = [i for i, c in enumerate(claims) if not c.report.correction.separate]
    days = [day.toordinal() for index in joinable if (day := claims[index].report.day)]
    by_reference: dict[str, list[int]] = {}
    for position, index in enumerate(joinable):
        claim = claims[index]
        if claim.reference:
            same = by_reference.setdefault(claim.reference, [])
            yield from ((earlier, index) for earlier in same[-_MOST_NEIGHBOURS:])
            same.append(index)
        if position < len(days):  # Those without a day come last.
            recent = bisect_left(days, days[position] - claim.most_days_apart)
            neighbours = joinable[max(recent, position - _MOST_NEIGHBOURS) : position]
            yield from ((other, index) for other in neighbours if may_pair(claims[other], claim))


_MOST_DAYS_TO_FAIL: Final = 7
_MOST_DAYS_TO_COME_BACK: Final = 30


class _Calendar:
    """Groups by the day of their first claim. A round sum has thousands, and many failures."""

    def __init__(self, groups: Iterable[tuple[int, Sequence[Claim]]]) -> None:
        self._by_day: dict[int | None, list[int]] = defaultdict(list)
        for at, (first, *_) in groups:
            self._by_day[first.report.day.toordinal() if first.report.day else None].append(at)

    def near(self, claim: Claim, most_days: int) -> list[int]:
        """In order. What has no day may be near any."""
        days: Iterable[int | None] = self._by_day
        if day := claim.report.day:
            days = [None, *range(day.toordinal() - most_days, day.toordinal() + most_days + 1)]
        return sorted(at for each in days for at in self._by_day.get(each, ()))


def undone_by(
    failures: Sequence[Report], groups: Sequence[Sequence[Claim]]
) -> tuple[set[int], set[int]]:
    """The groups of one amount that cancel out, and the row ids of the failures that may have
    undone one more.

    A failed debit and its reversal both go, so the money is not taken off twice.
    """
    undone: set[int] = set()
    doubtful: set[int] = set()
    if not failures:
        return undone, doubtful
    everything = _Calendar(enumerate(groups))
    incoming = _Calendar(pair for pair in enumerate(groups) if pair[1][0].payment.direction == "in")

    def refunds_of(debit: Claim) -> list[int]:
        near = incoming.near(debit, _MOST_DAYS_TO_COME_BACK)
        return [at for at in near if at not in undone and _gives_back(groups[at][0], debit)]

    for report in sorted(failures, key=lambda r: (r.record.received_at or 0, r.record.id)):
        if (told := report.reading.mention) is None:
            continue
        failure = Claim.of(
            report, Payment("out", told.amount, told.currency, told.party, told.reference)
        )
        left = [(at, groups[at]) for at in everything.near(failure, _MOST_DAYS_TO_FAIL)]
        left = [(at, group) for at, group in left if at not in undone]
        debits = [(at, g) for at, g in left if all(_may_have_failed(c, failure) for c in g)]
        sure = [at for at, group in debits if any(share_reference(c, failure) for c in group)]
        if not sure and report.reading.non_payment is NonPayment.BOUNCED:
            sure = [at for at, _ in debits]
        if sure:
            undone.update([sure[-1], *refunds_of(groups[sure[-1]][0])[:1]])
        # Without a reference, the failure may as well be that of a second attempt.
        elif any((days_apart(g[0], failure) or 0) <= 1 and not refunds_of(g[0]) for _, g in debits):
            doubtful.add(report.row_id)
    return undone, doubtful


def _may_have_failed(debit: Claim, failure: Claim) -> bool:
    if debit.payment.sign >= 0 or debit.report.correction.excluded is False:
        return False
    if (days_apart(debit, failure) or 0) > _MOST_DAYS_TO_FAIL:
        return False
    return share_reference(debit, failure) or (
        _is_before(debit, failure) and _agree(debit, failure)
    )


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
