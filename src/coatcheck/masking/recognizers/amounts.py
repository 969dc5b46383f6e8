"""Amounts, each with its exact value, currency and role."""

import re
from collections.abc import Iterator
from decimal import Decimal

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.money.figures import (
    Numeral,
    evidence_for,
    find_figures,
    may_be_a_day,
    role_of,
)
from coatcheck.masking.money.numbers import DECIMAL_POINT_CURRENCIES
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.values import Finding, Money

_DIGITS = re.compile(r"\d*")
_CENTS = re.compile(r"[.,]\d\d\Z")
_SPELT_CENTS = re.compile(r"(?i)\.? (?:and )?(\d\d?) ?(?:коп|kop|тиын|tiyin|pais[ae]|cents?\b)")
_MONTH_AND_YEAR = re.compile(r"([-/.])\d\d?\1\d\d")
_NAMED_MONTH = re.compile(r"(?i)-?(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?![a-z])")


class AmountRecognizer(Recognizer):
    """A number beside a currency is an amount anywhere. Without one, it needs a cue or a shape."""

    kinds = ("amount", "balance", "number")

    def find(self, scan: Scan) -> Iterator[Finding]:
        free = scan.free_text()
        amounts = _find_amounts(scan, free)
        if not amounts:
            return
        found = list(zip(amounts, _describe(scan, free, amounts), strict=True))
        has_priced_payment = any(
            figure.sign and _is_moved(finding) for (figure, _), finding in found
        )
        for (figure, _), finding in found:
            if has_priced_payment and may_be_a_day(scan, free, figure) and _is_moved(finding):
                # It could still be money, so it is masked, but no total may count it.
                yield Finding(figure.start, figure.end, "number", "amount.or_day")
            else:
                yield finding


def _describe(scan: Scan, free: str, amounts: list[tuple[Numeral, str]]) -> Iterator[Finding]:
    named = {figure.currency for figure, _ in amounts} - {None}
    only_currency = named.pop() if len(named) == 1 else None
    previous_end = None
    for figure, evidence in amounts:
        scan.check_time()
        currency = figure.currency or only_currency
        start = figure.before.start if figure.before else figure.start
        end = figure.after.end if figure.after else figure.end
        scan.keep(start, end)
        role = role_of(scan, start, end, previous_end)
        previous_end = end
        value = None if _runs_into_a_date(scan, free, figure) else _value(figure, currency)
        if value is not None and figure.after and (cents := _SPELT_CENTS.match(scan.text, end)):
            value += Decimal(cents[1]) / 100
        sign = figure.sign
        yield Finding(
            figure.start,
            _past_glued_date(scan, figure),
            "balance" if role in ("balance", "limit") else "amount",
            f"amount.{evidence}",
            None if value is None else Money(value, currency, sign.written if sign else "", role),
        )


def _is_moved(finding: Finding) -> bool:
    return finding.money is not None and finding.money.role == "moved"


def _find_amounts(scan: Scan, free: str) -> list[tuple[Numeral, str]]:
    amounts = []
    for figure in find_figures(scan, free):
        scan.check_time()
        if evidence := evidence_for(scan, free, figure):
            figure.currency = _currency(scan, figure)
            amounts.append((figure, evidence))
    # N77 is a shop's number, not naira, in a message about other money.
    sure = {figure.currency for figure, _ in amounts if not _is_doubtful(figure)} - {None}
    return [
        (figure, evidence)
        for figure, evidence in amounts
        if not sure
        or figure.currency in sure
        or not (_is_doubtful(figure) and scan.in_bank_message(figure.start))
    ]


def _is_doubtful(figure: Numeral) -> bool:
    sign = figure.sign
    is_short = sign is not None and len(sign.written) <= 2 and sign.written.isupper()
    return is_short and not figure.is_punctuated


def _currency(scan: Scan, figure: Numeral) -> str | None:
    """In "$5 CAD", the code settles the sign."""
    sign = figure.sign
    if sign and figure.after and sign.written in ("$", "¥", "£", "QR"):
        sign = figure.after
    if sign and sign is figure.after and sign.written == "r":
        return resolve_currency("р", scan.context.currencies)  # The rand stands before its number.
    return resolve_currency(sign.written, scan.context.currencies) if sign else None


def _value(figure: Numeral, currency: str | None) -> Decimal | None:
    """Rupees are not grouped by spaces, so "Rs 500 100" may be one number or two."""
    is_spaced = " " in figure.digits and not figure.is_punctuated
    return None if is_spaced and currency in DECIMAL_POINT_CURRENCIES else figure.value(currency)


def _runs_into_a_date(scan: Scan, free: str, figure: Numeral) -> bool:
    """In "Rs 50014Jul25", nothing shows where the amount ends and the day begins."""
    end = figure.end
    is_date_next = _MONTH_AND_YEAR.match(free, end) or _NAMED_MONTH.match(scan.text, end)
    return is_date_next is not None and not _CENTS.search(figure.digits)


def _past_glued_date(scan: Scan, figure: Numeral) -> int:
    """No digit may follow a placeholder. Taking the date's in here keeps the value as read."""
    digits = _DIGITS.match(scan.text, figure.end)
    return digits.end() if digits else figure.end
