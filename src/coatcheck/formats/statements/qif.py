"""QIF, in which each line is a letter and a value, and a caret ends a record."""

import re
from collections.abc import Iterator

from coatcheck.formats.decoding import TextFile
from coatcheck.formats.rows import CUT_SHORT, BadRow, SkippedRow
from coatcheck.formats.statements.cells import read_amount
from coatcheck.formats.statements.model import (
    RawStatement,
    StatementRow,
    check_row_count,
    narration_of,
)

_START = re.compile(r"\s*!(?:Type:|Account|Option:|Clear:)", re.IGNORECASE)
_OF_PAYMENTS = ("bank", "cash", "ccard", "oth a", "oth l")
_LISTS = ("cat", "class", "tag", "memorized", "security", "prices", "budget")
# Quicken writes 3/ 4' 5 for a day of 2005.
_QUICKEN_YEAR = re.compile(r"' ?(\d{1,2})$")


def is_qif(text: TextFile) -> bool:
    return _START.match(text.head) is not None


def read_qif(text: TextFile) -> Iterator[RawStatement]:
    raws: dict[str | None, RawStatement] = {}
    account = None
    for count, (kind, place, fields) in enumerate(_records(text)):
        check_row_count(count)
        if kind == "account" and fields:
            account = fields.get("N")
        elif kind not in _LISTS:
            clues = frozenset(["credit_card"] if kind == "ccard" else [])
            raw = raws.setdefault(account, RawStatement("QIF", [], clues=clues))
            raw.rows.append(_row(kind, place, fields, account))
    return iter(raws.values())


def _records(text: TextFile) -> Iterator[tuple[str, str, dict[str, str] | None]]:
    """Each with its list's kind and its place. One that is cut short has no fields."""
    kind, start = "", 0
    fields: dict[str, str] = {}
    is_whole = True
    for number, written in enumerate(text.lines(), start=1):
        line = written.strip()
        is_whole = written.endswith("\n")
        if line.startswith(("^", "!")) and fields:
            yield kind, f"line {start}", fields
            fields = {}
        if line.lower().startswith(("!type:", "!account")):
            kind = line[1:].lower().removeprefix("type:").strip()
        elif line and line[0] not in "^!":
            start = start if fields else number
            fields.setdefault(line[0], line[1:].strip())
    if fields:
        yield kind, f"line {start}", fields if is_whole and fields.keys() >= {"D", "T"} else None


def _row(
    kind: str, place: str, fields: dict[str, str] | None, account: str | None
) -> StatementRow | SkippedRow:
    if fields is None:
        return SkippedRow(place, CUT_SHORT)
    if kind not in _OF_PAYMENTS and "Y" in fields:
        return SkippedRow(place, "it is a trade in securities, which is not read")
    try:
        amount = read_amount(fields.get("T") or fields.get("U", ""))
    except BadRow as problem:
        return SkippedRow(place, str(problem))
    if amount is None or amount.is_zero:
        return SkippedRow(place, "it has no amount")
    if fields.get("P", "").casefold() == "opening balance":
        return StatementRow(place, balance=amount, account=account)
    date = _QUICKEN_YEAR.sub(lambda year: f"/20{year[1]:0>2}", fields.get("D", ""))
    return StatementRow(
        place,
        date=date.replace("'", "/").replace("/ ", "/"),
        narration=narration_of([fields.get("P"), fields.get("M")]),
        amounts={"amount": amount},
        reference=fields["N"] if any(map(str.isdigit, fields.get("N", ""))) else None,
        currency=amount.currency,
        account=account,
        is_own=fields.get("L", "").startswith("["),
    )
