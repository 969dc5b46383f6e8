"""Turning reports into entries, with the owner's corrections and rules applied."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TypeVar

from coatcheck.ledger.claims import Claim
from coatcheck.ledger.entry import Entry, Status
from coatcheck.ledger.grouping import group_claims
from coatcheck.ledger.parties import is_name, party_key
from coatcheck.ledger.reading.facts import Balance, Payment, Topic
from coatcheck.ledger.records import UNCORRECTED, Correction, Report
from coatcheck.ledger.refunds import with_unnamed_refunds
from coatcheck.retrieval.owner import Preferences

T = TypeVar("T")


class Drafter:
    def __init__(self, preferences: Preferences, usual_currency: Callable[[str], str]) -> None:
        self._merged = {party_key(old): new for old, new in preferences.merged_parties.items()}
        rules = {party_key(words): name for words, name in preferences.category_rules.items()}
        self._rules = sorted(rules.items(), key=lambda rule: -len(rule[0]))
        self._usual_currency = usual_currency

    def entries(self, reports: Iterable[Report]) -> Iterator[tuple[int, Entry]]:
        """The entries that the reports of one amount give, under their messages' row ids."""
        claims = []
        for report in reports:
            if payment := report.record.reading.payment or _entered_by_hand(report.correction):
                claims.append(Claim.of(report, payment))
            elif report.record.reading.topic is Topic.UNREAD and not report.correction.excluded:
                yield report.row_id, self._plain(report, "unread")
            elif report.record.reading.balance:
                yield report.row_id, self._plain(report, "balance")
        if len(claims) == 1:  # Most amounts are paid once.
            yield claims[0].report.row_id, self._payment(claims[0], ())
            return
        for group in group_claims(with_unnamed_refunds(claims)):
            yield from self._group_entries(group)

    def _group_entries(self, group: Sequence[Claim]) -> Iterator[tuple[int, Entry]]:
        main, *others = sorted(group, key=_precedence) if len(group) > 1 else group
        yield main.report.row_id, self._payment(main, others)
        for claim in others:
            yield claim.report.row_id, self._plain(claim.report, "duplicate")

    def _plain(self, report: Report, status: Status) -> Entry:
        return Entry(
            report.record.id,
            status,
            day=report.correction.day or report.day,
            received_at=report.record.received_at,
            bank=report.record.reading.bank,
            account=report.record.reading.account,
            balance=self._balance(report),
        )

    def _balance(self, report: Report) -> Balance | None:
        reading = report.record.reading
        if reading.balance is None or reading.balance.currency:
            return reading.balance
        stated = reading.payment and reading.payment.currency
        return Balance(reading.balance.amount, stated or self._usual_currency(report.record.origin))

    def _payment(self, main: Claim, others: Sequence[Claim]) -> Entry:
        group, fixed = [main, *others], main.report.correction
        payments = [claim.payment for claim in group]
        directions = {payment.direction for payment in payments}
        direction = fixed.direction or (directions.pop() if len(directions) == 1 else "own")
        currency = fixed.currency or _first(payment.currency for payment in payments)
        party = self._party(fixed, payments)
        is_refund = main.payment.is_refund if fixed.is_refund is None else fixed.is_refund
        return Entry(
            id=main.report.record.id,
            status="excluded" if fixed.excluded else "counted",
            day=fixed.day or main.report.day,
            received_at=main.report.record.received_at,
            direction=direction,
            amount=main.payment.amount if fixed.amount is None else fixed.amount,
            currency=currency or self._usual_currency(main.report.record.origin),
            party=party,
            bank=_first(claim.report.record.reading.bank for claim in group),
            account=_first(claim.account for claim in group),
            reference=_first(payment.reference for payment in payments),
            fee=_first(payment.fee for payment in payments),
            balance=self._balance(main.report),
            category=fixed.category or self._category(party, group),
            is_refund=is_refund and direction == "in",
            duplicates=[claim.report.record.id for claim in others],
            assumed_currency=currency is None,
            corrected=_corrected_fields(fixed),
        )

    def _party(self, fixed: Correction, payments: Sequence[Payment]) -> str | None:
        parties = [payment.party for payment in payments if payment.party]
        party = fixed.party or _first(p for p in parties if is_name(p)) or _first(parties)
        return party and self._merged.get(party_key(party), party)

    def _category(self, party: str | None, group: Sequence[Claim]) -> str:
        key = f" {party_key(party)} " if party else ""
        by_rule = _first(name for words, name in self._rules if f" {words} " in key)
        return by_rule or _first(claim.report.record.category for claim in group) or "other"


def _precedence(claim: Claim) -> tuple[bool, bool]:
    """The message that the owner corrected; else the earliest that is no statement's row."""
    return claim.report.correction == UNCORRECTED, claim.report.record.is_statement


def _entered_by_hand(fixed: Correction) -> Payment | None:
    if fixed.direction and fixed.amount is not None:
        return Payment(fixed.direction, fixed.amount, fixed.currency)
    return None


def _corrected_fields(fixed: Correction) -> list[str]:
    if fixed is UNCORRECTED:
        return []
    return [name for name, value in asdict(fixed).items() if value is not None]


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)
