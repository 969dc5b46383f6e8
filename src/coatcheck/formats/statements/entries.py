"""Finds a statement's transactions among its titles, totals and footers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from coatcheck.formats.dates import is_date
from coatcheck.formats.decoding import mended
from coatcheck.formats.records import plain_name, with_time
from coatcheck.formats.rows import CUT_SHORT, MAX_TEXT_LENGTH, BadRow, SkippedRow
from coatcheck.formats.statements.columns import (
    StatementColumns,
    WrittenAmount,
    named_currency,
    read_amount,
    statement_columns,
    title_account,
    title_currency,
)
from coatcheck.formats.tables import TOO_MANY_CELLS, Table, TableRow
from coatcheck.masking.cues.issuer import bank_in_title

_SUMMARY_ROW = re.compile(
    r"""\W* (?: (?: opening | closing | beginning | starting | ending | previous ) [ ]bal(?:ance)?
              | (?: balance[ ] )? (?: [bc]/[fd] | (?:brought|carried)[ ](?:forward|fwd) )
              | balance[ ]forward | anfangssaldo | endsaldo | (?:alter|neuer)[ ]kontostand
              | (?: grand[ ] | sub[ -]? | page[ ] ) total | totals
              | total[ ] (?: debits? | credits? | withdrawals? | deposits? | amount )
              | (?: saldo | solde ) [ ] (?: anterior | inicial | initial | final ) )
        (?: [ ](?:as[ ])?(?:on|of|at)\b .* | [\W\d]* )""",
    re.VERBOSE | re.IGNORECASE,
)
# Only in a row without a date, since Total also sells petrol.
_TOTAL_ROW = re.compile(r"\b(?:(?:sub)?totals?|sum|summe|gesamt|summary|balance)\b", re.IGNORECASE)
_LONGEST_TITLE = 200
_NOT_BOOKED = ("pending", "declined", "failed", "reverted", "cancelled", "canceled", "rejected")
_NO_VALUE = re.compile(r"[-0\s]*|n/?a|null|\d[.,]\d+E\+\d+", re.IGNORECASE)
_SERIAL_OR_EPOCH = re.compile(r"\d{5}(?:[.,]\d+)?|\d{8,}")


@dataclass(frozen=True, slots=True)
class StatementRow:
    """A row whose cells are found, but whose date and numbers the whole file must settle."""

    place: str
    date: str
    value_date: str
    narration: str
    amounts: dict[str, WrittenAmount]
    """Of "debit", "credit" and "amount", those that are filled and not zero."""
    markers: list[str]
    balance: WrittenAmount | None
    reference: str | None
    currency: str | None
    account: str | None
    bank: str | None


@dataclass(frozen=True, slots=True)
class _Section:
    columns: StatementColumns
    currency: str | None
    account: str | None
    bank: str | None


def entries(table: Table) -> Iterator[StatementRow | SkippedRow]:
    """A long narration may go on in the rows below, so each entry waits for the next row."""
    held: StatementRow | None = None
    for item in _items(table):
        if isinstance(item, str):
            if held and len(held.narration) <= MAX_TEXT_LENGTH:
                held = replace(held, narration=f"{held.narration} {item}".strip())
            continue
        if held:
            yield held
        held = item if isinstance(item, StatementRow) else None
        if isinstance(item, SkippedRow):
            yield item
    if held and held.narration.casefold() == "total" and not (held.balance or held.reference):
        yield SkippedRow(held.place, "it is the last row and seems to be the total")
    elif held:
        yield held


def _items(table: Table) -> Iterator[StatementRow | SkippedRow | str | None]:
    """For each row: an entry, a fault, more narration, or None. A new header starts afresh."""
    section: _Section | None = None
    currency = account = bank = None
    for row in table.rows():
        if isinstance(row, SkippedRow):
            yield row if section else None
            continue
        item = _read_row(row, section) if section else None
        yield item
        if item is not None:
            currency = account = bank = None
        elif columns := statement_columns(row):
            if section:
                currency, account = currency or section.currency, account or section.account
                bank = bank or section.bank
            section = _Section(columns, columns.currency or currency, account, bank)
            currency = account = bank = None
        else:
            title = " | ".join(filter(None, row.texts()))[:MAX_TEXT_LENGTH]
            currency, account = currency or title_currency(title), account or title_account(title)
            bank = bank or bank_in_title(title[:_LONGEST_TITLE])


def _read_row(row: TableRow, section: _Section) -> StatementRow | SkippedRow | str | None:
    columns = section.columns
    # Notes are often the owner's own, and adding one must not make a row look new.
    described = columns.cells(row, "narration") or columns.cells(row, "notes")
    parts = [*columns.cells(row, "party"), *described]
    narration = " ".join(mended(" ".join(dict.fromkeys(map(str, parts)))).split())
    date = str(columns.cell(row, "date") or columns.cell(row, "value_date"))
    if _SUMMARY_ROW.fullmatch(narration):
        return None
    if not (is_date(date) or (narration and _SERIAL_OR_EPOCH.fullmatch(date))):
        return _read_undated(row, columns, narration)
    try:
        return _entry(row, section, date, narration)
    except BadRow as problem:
        return SkippedRow(row.place, str(problem))


def _read_undated(
    row: TableRow, columns: StatementColumns, narration: str
) -> SkippedRow | str | None:
    filled = [text for text in row.texts() if text]
    has_amount = any(
        any(map(str.isdigit, str(columns.cell(row, role))))
        for role in ("debit", "credit", "amount")
    )
    has_date = any(map(str.isdigit, str(columns.cell(row, "date"))))
    if _TOTAL_ROW.search(" ".join(filled)) and not (has_date and narration):
        return None
    if has_amount and (narration or re.search(r"\d[-/]\w", str(columns.cell(row, "date")))):
        if columns.is_shifted(row):
            return SkippedRow(row.place, TOO_MANY_CELLS)
        return SkippedRow(row.place, "its date cannot be read" if has_date else "it has no date")
    if row.may_be_cut and row.texts()[0][:1].isdigit():
        return SkippedRow(row.place, CUT_SHORT)
    # A footer stands in the first column.
    return narration if narration and len(filled) == 1 and row.cells[0] == "" else None


def _entry(row: TableRow, section: _Section, date: str, narration: str) -> StatementRow:
    columns = section.columns
    if row.may_be_cut:
        raise BadRow(CUT_SHORT)
    if columns.is_shifted(row):
        raise BadRow(TOO_MANY_CELLS)
    if (status := plain_name(str(columns.cell(row, "status")))) in _NOT_BOOKED:
        raise BadRow(f"it is marked as {status}")
    amounts = {
        role: amount
        for role in ("debit", "credit", "amount")
        if (amount := read_amount(columns.cell(row, role))) and not amount.is_zero
    }
    if not amounts:
        raise BadRow("it has no amount")
    balance = _balance(row, columns)
    signs = (amount.currency for amount in (*amounts.values(), balance) if amount)
    return StatementRow(
        place=row.place,
        date=str(with_time(date, str(columns.cell(row, "time")))),
        value_date=str(columns.cell(row, "value_date")),
        narration=narration,
        amounts=amounts,
        markers=[plain_name(str(cell)) for cell in columns.cells(row, "marker")],
        balance=balance,
        reference=_label(row, columns, "reference"),
        currency=_currency(row, section, next(filter(None, signs), None)),
        account=_label(row, columns, "account") or section.account,
        bank=section.bank,
    )


def _currency(row: TableRow, section: _Section, written: str | None) -> str | None:
    """A code says more than a sign, and the row says more than the title."""
    cell = _label(row, section.columns, "currency")
    # An unknown currency is passed on: without one, the amount would count as the owner's usual.
    in_column = cell and (named_currency(cell) or cell)
    is_code = written is not None and len(written) == 3
    return written if is_code else in_column or section.currency or written


def _balance(row: TableRow, columns: StatementColumns) -> WrittenAmount | None:
    try:
        balance = read_amount(columns.cell(row, "balance"))
    except BadRow:
        return None  # the payment is whole without it
    is_overdrawn = str(columns.cell(row, "balance_marker")).upper().startswith("D")
    return replace(balance, is_negative=True) if balance and is_overdrawn else balance


def _label(row: TableRow, columns: StatementColumns, role: str) -> str | None:
    """Not a filler, nor a number that a spreadsheet has rounded to 5.31E+11."""
    texts = (mended(str(cell)).lstrip("'") for cell in columns.cells(row, role))
    return next((text for text in texts if not _NO_VALUE.fullmatch(text)), None)
