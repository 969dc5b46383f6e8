"""Ledger entries as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

from coatcheck.gateway.flows.ledger import LedgerEntry

_TEXT_COLUMNS = ("id", "party", "reference", "category", "bank", "account", "refund_of")
_COLUMNS = (
    *("id", "date", "direction", "amount", "currency", "party", "reference", "category"),
    *("bank", "account", "fee", "balance", "is_refund", "refund_of", "verified"),
)
# A formula's first character, after any blanks; or digits that a spreadsheet would round or trim.
_NOT_READ_AS_TEXT = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r\n]|0\d+\Z|\d{12,}\Z")
# Where `;` or a tab parts columns, a formula could begin in the middle of one of ours.
_HIDDEN_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=\s*[-=+@])")


def as_csv(entries: Iterable[LedgerEntry]) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    writer.writerows([_cell(entry, column) for column in _COLUMNS] for entry in entries)
    return output.getvalue()


def _cell(entry: LedgerEntry, column: str) -> object:
    value = getattr(entry, column)
    if column not in _TEXT_COLUMNS or value is None:
        return value
    text = _HIDDEN_FORMULA.sub("'", value)
    return f"'{text}" if _NOT_READ_AS_TEXT.match(text) else text
