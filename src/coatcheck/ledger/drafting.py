"""Turning reports into entries, with the owner's corrections and rules applied."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from decimal import Decimal
from typing import TypeVar

from coatcheck.ledger.accounts import Spelling
from coatcheck.ledger.links import with_unnamed_refunds
from coatcheck.ledger.pairing import Claim, differ_in_account, group_claims, undone_by
from coatcheck.ledger.parties import is_name, names_wallet, party_key
from coatcheck.ledger.reading.facts import Balance, Doubt, NonPayment, Payment
from coatcheck.ledger.records import FAILURES, UNCORRECTED, Correction, Entry, Link, Report, Status
from coatcheck.owners.owner import Preferences

T = TypeVar("T")

# These say something of an account even without a balance.
_ABOUT_AN_ACCOUNT = (NonPayment.CLOSURE, NonPayment.CONVERSION)


class Drafter:
    def __init__(self, preferences: Preferences, usual_currency: Callable[[str], str]) -> None:
        self._merged = {party_key(old): new for old, new in preferences.merged_parties.items()}
        rules = {party_key(words): name for words, name in preferences.category_rules.items()}
        self._rules = sorted(rules.items(), key=lambda rule: -len(rule[0]))
        self._usual_currency = usual_currency

    def entries(self, reports: Iterable[Report]) -> Iterator[tuple[int, Entry]]:
        """The entries that the reports of one amount give, under their messages' row ids."""
        claims, failures = [], []
        for report in reports:
            reading = report.reading
            if payment := report.payment:
                claims.append(Claim.of(report, payment))
            elif reading.non_payment in FAILURES and not report.correction.excluded:
                failures.append(report)
            elif reading.doubt or reading.non_payment or reading.balance:
                yield report.row_id, self._unpaid(report, reading.doubt)
        # Most amounts are paid once.
        groups = (
            group_claims(with_unnamed_refunds(claims))
            if len(claims) > 1
            else [claims] * len(claims)
        )
        undone, doubtful = undone_by(failures, groups)
        for failure in failures:
            doubt = Doubt.FAILURE if failure.row_id in doubtful else None
            yield failure.row_id, self._unpaid(failure, doubt)
        for index, group in enumerate(groups):
            yield from self._group_entries(group, "cancelled" if index in undone else "counted")

    def _group_entries(self, group: Sequence[Claim], status: Status) -> Iterator[tuple[int, Entry]]:
        """A payment moves each of its accounts once, however many messages tell of it."""
        main, *others = sorted(group, key=_precedence) if len(group) > 1 else group
        far_end = [claim for claim in others if _is_other_end(claim, main)]
        entry = self._payment(main, others, status)
        near_end = [main, *(claim for claim in others if claim not in far_end)]
        yield main.report.row_id, self._booked(entry, near_end)
        for claim in others:
            duplicate = _bare(claim.report, "duplicate")
            if far_end and claim is far_end[0]:
                paid = replace(duplicate, amount=entry.amount, currency=entry.currency)
                duplicate = self._booked(replace(paid, fee=claim.payment.fee), far_end)
            yield claim.report.row_id, duplicate

    def _booked(self, entry: Entry, claims: Sequence[Claim]) -> Entry:
        """With its account, what it did to the balance, and the balance after it."""
        reports = sorted((claim.report for claim in claims), key=_telling)
        stating = next((report for report in reports if report.reading.balance), None)
        balance = self._balance(stating, entry.currency) if stating else None
        fixed = claims[0].report.correction.direction
        sign = {"out": -1, "in": 1}.get(fixed or "") or _first(c.payment.sign for c in claims)
        move = sign * entry.amount - (entry.fee or 0) if sign and entry.amount else None
        is_booked = balance or entry.status != "excluded"
        return replace(
            entry,
            spelling=_spelling(reports[0], balance, entry.currency) if is_booked else None,
            balance=balance,
            move=Decimal(0) if entry.status == "excluded" else move,
        )

    def _unpaid(self, report: Report, doubt: Doubt | None) -> Entry:
        reading = report.reading
        non_payment = NonPayment.EXCLUDED if report.correction.excluded else reading.non_payment
        is_doubt = doubt is not None and not report.correction.excluded
        stated = reading.mention
        amount, currency = (stated.amount, stated.currency) if stated else (None, None)
        balance = self._balance(report, currency)
        bill = None if is_doubt or report.correction.excluded else report.record.bill
        if bill:
            non_payment = NonPayment.REMINDER
            bill = replace(bill, currency=bill.currency or self._usual_currency(bill.origin))
        # What a card's statement calls its balance is the bill.
        if non_payment is NonPayment.OFFER or (bill and balance and balance.amount == bill.amount):
            balance = None
        has_account = balance or (reading.account and non_payment in _ABOUT_AN_ACCOUNT)
        return replace(
            _bare(report, "unread" if is_doubt else "notice"),
            amount=amount,
            currency=currency,
            category=doubt if is_doubt else non_payment or NonPayment.BALANCE,
            wording=reading.wording,
            bill=bill,
            balance=balance,
            spelling=_spelling(report, balance, None) if has_account else None,
        )

    def _balance(self, report: Report, currency: str | None) -> Balance | None:
        balance = report.reading.balance
        if balance is None or balance.currency:
            return balance
        return replace(balance, currency=currency or self._usual_currency(report.record.origin))

    def _payment(self, main: Claim, others: Sequence[Claim], status: Status) -> Entry:
        group, fixed = [main, *others], main.report.correction
        payments = [claim.payment for claim in group]
        directions = {payment.direction for payment in payments}
        direction = fixed.direction or (directions.pop() if len(directions) == 1 else "own")
        currency = fixed.currency or _first(payment.currency for payment in payments)
        party = self._party(fixed, group)
        is_refund = main.payment.is_refund if fixed.is_refund is None else fixed.is_refund
        is_refund = is_refund and direction == "in"
        return Entry(
            id=main.report.record.id,
            status="excluded" if fixed.excluded else status,
            day=fixed.day or main.report.day,
            received_at=main.report.record.received_at,
            direction=direction,
            amount=main.payment.amount if fixed.amount is None else fixed.amount,
            currency=currency or self._usual_currency(main.report.record.origin),
            party=party,
            bank=_first(claim.report.reading.bank for claim in group),
            digits=_first(claim.account for claim in group),
            reference=_first(payment.reference for payment in payments),
            fee=_first(payment.fee for payment in payments),
            category=fixed.category or self._category(party, payments),
            is_refund=is_refund,
            link=_link(fixed, payments, is_refund=is_refund) if direction != "own" else None,
            duplicates=[claim.report.record.id for claim in others],
            assumed_currency=currency is None,
            corrected=_corrected_fields(fixed),
            touches=_accounts_named(group) if direction == "own" else (),
        )

    def _party(self, fixed: Correction, group: Sequence[Claim]) -> str | None:
        """An app that the money only went by comes last."""
        parties = [claim.payment.party for claim in group if claim.payment.party]
        if len(parties) > 1:
            parties.sort(key=lambda p: any(names_wallet(p, c.report.reading.bank) for c in group))
        party = fixed.party or _first(p for p in parties if is_name(p)) or _first(parties)
        return party and self._merged.get(party_key(party), party)

    def _category(self, party: str | None, payments: Sequence[Payment]) -> str:
        key = f" {party_key(party)} " if party else ""
        by_rule = _first(name for words, name in self._rules if f" {words} " in key)
        return by_rule or _first(payment.category for payment in payments) or "other"


def _accounts_named(group: Sequence[Claim]) -> tuple[str, ...]:
    named = {digits for claim in group for digits in (claim.account, claim.payment.other_account)}
    return tuple(sorted(filter(None, named)))


def _bare(report: Report, status: Status) -> Entry:
    return Entry(
        report.record.id,
        status,
        day=report.correction.day or report.day,
        received_at=report.record.received_at,
        digits=report.reading.account,
    )


def _precedence(claim: Claim) -> tuple[bool, bool, bool]:
    """The message that the owner corrected; else the earliest that is a bank's own."""
    is_receipt = claim.payment.kind == "receipt"
    return claim.report.correction == UNCORRECTED, is_receipt, claim.report.record.is_statement


def _telling(report: Report) -> tuple[bool, ...]:
    """That which says most of its account comes first."""
    reading = report.reading
    has_balance = reading.balance is not None and not report.record.is_statement
    return not has_balance, not reading.account, not reading.balance, not reading.bank


def _is_other_end(claim: Claim, main: Claim) -> bool:
    signs = claim.payment.sign * main.payment.sign
    return signs < 0 or (signs == 0 and differ_in_account(claim, main))


def _spelling(report: Report, balance: Balance | None, currency: str | None) -> str:
    reading, record = report.reading, report.record
    return Spelling(
        bank=reading.bank or "",
        sender=record.origin.removeprefix("statement ") if record.is_statement else record.origin,
        digits=reading.account or "",
        instrument=reading.instrument or "",
        currency=(balance.currency if balance else currency) or "",
        balance_kind=balance.kind if balance else "",
        is_statement=record.is_statement,
    ).label


def _link(fixed: Correction, payments: Sequence[Payment], *, is_refund: bool) -> Link | None:
    kinds = {payment.kind for payment in payments}
    if is_refund:
        return "reversal" if "reversal" in kinds else "refund"
    if fixed.direction or fixed.separate:
        return None
    return "instalment" if "instalment" in kinds else "receipt" if kinds == {"receipt"} else None


def _corrected_fields(fixed: Correction) -> list[str]:
    if fixed is UNCORRECTED:
        return []
    given = (name for name, value in asdict(fixed).items() if value is not None)
    return ["whole_wording" if name == "taught_at" else name for name in given]


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)
