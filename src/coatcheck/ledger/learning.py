"""Reading each of a sender's messages again, in the light of all its others.

The evidence, strongest first: the owner's correction of a wording; the arithmetic of balances;
what the message says by itself. The result depends on the messages alone, and not on the order in
which they came in.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Final

from coatcheck.formats.dates import month_number
from coatcheck.ledger.arithmetic import Line, work_out
from coatcheck.ledger.categories import category_by_words
from coatcheck.ledger.reading.facts import (
    Balance,
    Direction,
    Doubt,
    Mention,
    NonPayment,
    Payment,
    Reading,
    fits,
    to_units,
)
from coatcheck.ledger.records import Report
from coatcheck.ledger.wordings import Skeleton, Wording, varying_names, wordings_of
from coatcheck.masking.lexicon.tokens import tokenise

_MOMENTS: Final = 10 * 60
# An operator delivers a message again within this many seconds, or gives up.
_REDELIVERY: Final = 3 * 24 * 60 * 60
_NEIGHBOURS: Final = 3
_SIZES_OF_A_FIXED_BALANCE: Final = 3


def is_learnable(reading: Reading, outline: Skeleton) -> bool:
    """Points, megabytes and a loan's instalments add up as well as money does."""
    if reading.payment or reading.doubt or (reading.balance and reading.balance.kind == "held"):
        return True
    is_unnamed = reading.non_payment in (None, NonPayment.CHAT, NonPayment.SUMMARY)
    return (
        is_unnamed and len(outline.figures) > (0 if reading.account else 1) and outline.is_foreign
    )


def learn(reports: Sequence[Report]) -> dict[int, Reading]:
    """For the reports of one origin: those readings that change, under their row ids."""
    outlined = [(r, outline) for r in sorted(reports, key=_time) if (outline := r.record.outline)]
    wordings = wordings_of([outline for _, outline in outlined])
    lines = [_line(*pair, wording) for pair, wording in zip(outlined, wordings, strict=True)]
    work_out(lines)
    parties = _Parties([report for report, _ in outlined], wordings)
    teachers = _teachers(outlined, wordings)
    repeats = set(_repeats(lines, [outline for _, outline in outlined]))
    is_bank = any(line.sign for line in lines)
    fixed, learnt = _with_a_fixed_balance(lines), {}
    for at, ((report, outline), line) in enumerate(zip(outlined, lines, strict=True)):
        own = report.record.reading
        reading = _by_arithmetic(own, outline, line)
        if teacher := teachers.get(line.wording.shared):
            reading = _as_taught(reading, outline, *teacher)
        if at in repeats and not report.correction.separate:
            reading = _without_payment(replace(reading, balance=None), NonPayment.REPEAT)
        if reading.payment:
            payment = parties.named(reading.payment, own, outline, line.wording)
            if payment != own.payment and not (teacher and teacher[0].correction.category):
                payment = _categorised(payment, own.payment, outline)
            reading = reading if payment is reading.payment else replace(reading, payment=payment)
        elif _is_unnamed(reading) and (line.adds_up or reading.account or is_bank):
            reading = replace(reading, doubt=Doubt.UNCLEAR)
        if reading.balance and reading.account in fixed:
            reading = replace(reading, balance=replace(reading.balance, is_fixed=True))
        if reading.doubt:
            reading = replace(reading, wording=_wording_id(report.record.origin, line.wording))
        if reading != own:
            learnt[report.row_id] = reading
    return learnt


def _with_a_fixed_balance(lines: Sequence[Line]) -> set[str | None]:
    """The accounts that state one balance after payments of several sizes."""
    seen: dict[str | None, set[tuple[int, int]]] = defaultdict(set)
    for line in lines:
        if line.sign and line.amount and line.balance is not None:
            seen[line.account].add((line.amount, line.balance))
    return {
        account
        for account, pairs in seen.items()
        if len(pairs) >= _SIZES_OF_A_FIXED_BALANCE and len({balance for _, balance in pairs}) == 1
    }


def _is_unnamed(reading: Reading) -> bool:
    """Of one that is learnable: its figures stand among words that no list knows."""
    return not (reading.doubt or reading.non_payment or reading.balance)


def _time(report: Report) -> tuple[date, int, str | int]:
    """Where there are no times, the order of the file is all that is known."""
    seconds = report.record.received_at
    return report.day or date.min, seconds or 0, report.record.id if seconds else report.row_id


def _line(report: Report, outline: Skeleton, wording: Wording) -> Line:
    reading = report.record.reading
    stated = reading.stated
    return Line(
        wording,
        [to_units(figure) for figure in outline.figures],
        report.record.received_at,
        reading.account,
        to_units(stated.amount) if stated else None,
        to_units(stated.fee) if stated and stated.fee else 0,
        reading.payment.sign if reading.payment else 0,
        to_units(reading.balance.amount) if reading.balance else None,
    )


def _by_arithmetic(reading: Reading, outline: Skeleton, line: Line) -> Reading:
    if (roles := line.roles) is None:
        return reading
    said, stated = reading.payment, reading.stated
    currency = (
        (reading.balance and reading.balance.currency) or (stated and stated.currency) or None
    )
    if line.balance_figure is not None:
        reading = replace(reading, balance=Balance(outline.figures[line.balance_figure], currency))
    if said and said.is_clear and said.sign != roles.sign:
        return replace(_without_payment(reading, None), doubt=Doubt.CONFLICT)
    way: Direction = "in" if roles.sign > 0 else "out"
    amount = abs(outline.figures[roles.amount])
    fee = sum((abs(outline.figures[at]) for at in roles.fees), Decimal(0))
    payment = said or _payment(way, stated or Mention(amount, currency))
    if payment.direction == "own":
        payment = replace(payment, way="in" if roles.sign > 0 else "out")
    elif payment.direction != way:
        payment = replace(payment, direction=way, is_refund=False, kind=None)
    # The balance moves by what a foreign price comes to, but the price is the payment.
    if payment.currency in (None, currency) and (amount, fee) != (payment.amount, payment.fee or 0):
        payment = replace(payment, amount=amount, fee=fee or None)
    return _with_payment(reading, payment)


def _teachers(
    outlined: Sequence[tuple[Report, Skeleton]], wordings: Sequence[Wording]
) -> dict[str, tuple[Report, Skeleton]]:
    """For each wording, the message whose correction of it is the newest."""
    teaching = [
        (report.correction.taught_at, wording.shared, report, outline)
        for (report, outline), wording in zip(outlined, wordings, strict=True)
        if report.correction.taught_at
    ]
    return {shared: (r, outline) for _, shared, r, outline in sorted(teaching, key=lambda t: t[0])}


def _as_taught(reading: Reading, outline: Skeleton, teacher: Report, example: Skeleton) -> Reading:
    taught = teacher.correction
    if taught.excluded:
        return _without_payment(reading, NonPayment.EXCLUDED)
    payment, stated = reading.payment, reading.stated
    sizes = [abs(figure) for figure in example.figures]
    amount = abs(outline.figures[sizes.index(taught.amount)]) if taught.amount in sizes else None
    if payment is None and taught.direction and (stated or amount):
        payment = _payment(taught.direction, stated or Mention(amount or Decimal(0), None))
    if payment is None:
        return reading
    direction = taught.direction or payment.direction
    return _with_payment(
        reading,
        replace(
            payment,
            direction=direction,
            way=payment.way if payment.direction == "own" else payment.direction,
            amount=amount or payment.amount,
            currency=taught.currency or payment.currency,
            category=taught.category or payment.category,
            is_refund=payment.is_refund if taught.is_refund is None else taught.is_refund,
        ),
    )


def _repeats(lines: Sequence[Line], outlines: Sequence[Skeleton]) -> Iterator[int]:
    """The messages about a payment for which the balance has moved already."""
    last_seen: dict[int, int] = {}
    balance = None
    still = Counter(line.wording.shared for line in lines if line.moves_nothing)
    sizes = Counter(line.wording.shared for line in lines)
    for at, (line, outline) in enumerate(zip(lines, outlines, strict=True)):
        if line.balance is None:
            is_still = (
                line.moves_nothing or 2 * still[line.wording.shared] > sizes[line.wording.shared]
            )
            nearby = lines[max(at - _NEIGHBOURS, 0) : at + 1 + _NEIGHBOURS]
            if is_still and not line.fits and any(_echoes(line, other) for other in nearby):
                yield at
                continue
        twin = last_seen.get(outline.checksum, at)
        is_again = twin != at and outlines[twin] == outline
        is_once = outline.is_timed if line.balance is None else line.opening != balance
        if is_again and is_once and line.sign and _within(_REDELIVERY, line, lines[twin]):
            yield at
        else:
            last_seen[outline.checksum] = at
            balance = balance if line.balance is None else line.balance


def _echoes(line: Line, other: Line) -> bool:
    return (
        other.balance is not None
        and other.sign != 0
        and line.sign in (0, other.sign)
        and line.account in (None, other.account)
        and (other.amount == line.amount if line.sign else other.amount in line.figures)
        and _within(_MOMENTS, line, other)
    )


def _within(seconds: int, one: Line, other: Line) -> bool:
    return abs((one.seconds or 0) - (other.seconds or 0)) <= seconds


class _Parties:
    """What never varies in a wording, such as a greeting, is not its party."""

    def __init__(self, reports: Sequence[Report], wordings: Sequence[Wording]) -> None:
        self._blanks = varying_names(wordings)
        self._read: dict[str, set[str | None]] = {}
        for report, wording in zip(reports, wordings, strict=True):
            payment = report.record.reading.payment
            self._read.setdefault(wording.shared, set()).add(payment.party if payment else None)

    def named(self, payment: Payment, own: Reading, outline: Skeleton, wording: Wording) -> Payment:
        party, blank = payment.party, self._blanks.get(wording.shared)
        if payment.direction == "own" or (party and outline.is_cued(party)):
            return payment
        if own.payment is None:
            # In a language that is not known, the masker takes every word for a name.
            return replace(payment, party=wording.names[blank or 0] if wording.names else None)
        if party and blank is not None and len(self._read[wording.shared]) == 1:
            name = wording.names[blank]
            # The month varies in "salary for NOV", and is nobody.
            return payment if month_number(name) else replace(payment, party=name)
        return payment


def _categorised(payment: Payment, said: Payment | None, outline: Skeleton) -> Payment:
    if said and (said.party, said.direction) == (payment.party, payment.direction):
        return payment
    return replace(payment, category=category_by_words(payment, tokenise(outline.text)))


def _payment(direction: Direction, stated: Mention) -> Payment:
    return Payment(
        direction, stated.amount, stated.currency, stated.party, stated.reference, stated.fee
    )


def _with_payment(reading: Reading, payment: Payment) -> Reading:
    if not (payment.amount and fits(payment.fee)):
        return reading
    return replace(reading, payment=payment, doubt=None, non_payment=None, mention=None)


def _without_payment(reading: Reading, non_payment: NonPayment | None) -> Reading:
    return replace(
        reading, payment=None, doubt=None, non_payment=non_payment, mention=reading.stated
    )


def _wording_id(origin: str, wording: Wording) -> str:
    return hashlib.sha256(f"{origin}\n{wording.shared}".encode(errors="replace")).hexdigest()[:10]
