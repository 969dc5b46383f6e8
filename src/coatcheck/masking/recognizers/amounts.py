"""Amounts, each with its exact value, currency and role."""

import re
from collections.abc import Iterator
from decimal import Decimal

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding, Money
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.money.evidence import evidence_for
from coatcheck.masking.money.figures import Figure, find_figures
from coatcheck.masking.money.numbers import DECIMAL_POINT_CURRENCIES
from coatcheck.masking.money.roles import role_of
from coatcheck.masking.recognizers.base import Recognizer

_DIGITS = re.compile(r"\d*")


class AmountRecognizer(Recognizer):
    """A number beside a currency is an amount anywhere. Without one, it needs a cue or a shape."""

    kinds = ("amount", "balance")

    def find(self, scan: Scan) -> Iterator[Finding]:
        amounts = _find_amounts(scan)
        named = {_currency(scan, figure) for figure, _ in amounts} - {None}
        only_currency = named.pop() if len(named) == 1 else None
        previous_end = None
        for figure, evidence in amounts:
            currency = _currency(scan, figure) or only_currency
            start = figure.before.start if figure.before else figure.start
            end = figure.after.end if figure.after else figure.end
            scan.keep(start, end)
            role = role_of(scan, start, end, previous_end)
            previous_end = end
            value, sign = _value(figure, currency), figure.sign.written if figure.sign else ""
            yield Finding(
                figure.start,
                _past_glued_date(scan, figure),
                "balance" if role in ("balance", "limit") else "amount",
                f"amount.{evidence}",
                None if value is None else Money(value, currency, sign, role),
            )


def _find_amounts(scan: Scan) -> list[tuple[Figure, str]]:
    free = scan.free_text()
    amounts = []
    for figure in find_figures(scan, free):
        scan.check_time()
        if evidence := evidence_for(scan, free, figure):
            amounts.append((figure, evidence))
    # N77 is a shop's number, not naira, in a message about other money.
    sure = {_currency(scan, figure) for figure, _ in amounts if not _is_doubtful(figure)} - {None}
    return [
        (figure, evidence)
        for figure, evidence in amounts
        if not (sure and _is_doubtful(figure))
        or _currency(scan, figure) in sure
        or not scan.in_bank_message(figure.start)
    ]


def _is_doubtful(figure: Figure) -> bool:
    written = figure.sign.written if figure.sign else ""
    return len(written) <= 2 and written.isupper() and not figure.is_punctuated


def _currency(scan: Scan, figure: Figure) -> str | None:
    """In "$5 CAD", the code settles the sign."""
    if figure.before and figure.after and figure.before.written in ("$", "¥", "£"):
        return resolve_currency(figure.after.written, scan.context.currencies)
    return resolve_currency(figure.sign.written, scan.context.currencies) if figure.sign else None


def _value(figure: Figure, currency: str | None) -> Decimal | None:
    """Rupees are not grouped by spaces, so "Rs 500 100" may be one number or two."""
    is_spaced = " " in figure.digits and not figure.is_punctuated
    return None if is_spaced and currency in DECIMAL_POINT_CURRENCIES else figure.value(currency)


def _past_glued_date(scan: Scan, figure: Figure) -> int:
    """No digit may follow a placeholder. Taking the date's in here keeps the value as read."""
    digits = _DIGITS.match(scan.text, figure.end)
    return digits.end() if digits else figure.end
