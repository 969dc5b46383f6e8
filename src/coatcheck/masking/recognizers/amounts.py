"""Amounts beside a currency."""

import re
from collections.abc import Iterator
from decimal import Decimal

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding, Money, Role
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.recognizers.base import Recognizer

_AMOUNT = re.compile(r"(\bRs\.?|\b[A-Z]{3}|[₹$€£]) ?(\d+(?:,\d{2,3})*(?:\.\d+)?)")


class AmountRecognizer(Recognizer):
    kinds = ("amount", "balance")

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in _AMOUNT.finditer(scan.text):
            if currency := resolve_currency(match[1], scan.context.currencies):
                cues = {word.key for word in scan.words_before(match.start(), 3)}
                role: Role = "balance" if cues & {"bal", "balance"} else "moved"
                money = Money(Decimal(match[2].replace(",", "")), currency, match[1], role)
                kind = "amount" if role == "moved" else "balance"
                yield Finding(*match.span(2), kind, "amount.currency", money)
