"""A table's transactions, found among its titles, totals and footers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from coatcheck.formats.dates import is_date
from coatcheck.formats.decoding import mended
from coatcheck.formats.records import with_time
from coatcheck.formats.rows import CUT_SHORT, MAX_TEXT_LENGTH, BadRow, SkippedRow
from coatcheck.formats.statements.cells import WrittenAmount, amount_in, named_currency, read_amount
from coatcheck.formats.statements.columns import MONEY, ColumnRoles
from coatcheck.formats.statements.model import StatementRow, narration_of
from coatcheck.formats.statements.words import is_not_booked, marker_key
from coatcheck.formats.tables import TOO_MANY_CELLS, Cell, TableRow

SUMMARY_ROW = re.compile(
    r"""\W* (?: (?P<balance>
                (?: opening | closing | beginning | starting | ending | previous ) [ ]bal(?:ance)?
              | (?: balance[ ] )? (?: [bc]/[fd] | (?:brought|carried)[ ](?:forward|fwd) )
              | balance[ ]forward | anfangssaldo | endsaldo | (?:alter|neuer)[ ]kontostand
              | (?: saldo | solde ) [ ] (?: anterior | inicial | initial | final | do[ ]dia ) )
              | (?: grand[ ] | sub[ -]? | page[ ] ) total | totals
              | total[ ] (?: debits? | credits? | withdrawals? | deposits? | amount ) )
        (?: [ ](?:as[ ])?(?:on|of|at)\b .* | [\W\d]* )""",
    re.VERBOSE | re.IGNORECASE,
)
# Only in a row without a date, since Total also sells petrol.
_TOTAL_ROW = re.compile(
    r"\b(?:(?:sub)?totals?|sum|summe|gesamt|summary|balance)\b|合计|合計", re.IGNORECASE
)
_NO_VALUE = re.compile(r"[-0\s]*|n/?a|null|\d[.,]\d+E\+\d+", re.IGNORECASE)
_SERIAL_OR_EPOCH = re.compile(r"\d{5}(?:[.,]\d+)?|\d{8,}")
_SPLIT_NUMBER = re.compile(r"\D{0,5}[1-9]\d{0,2},\d{2,3}(?:\.\d+)?\D{0,5}")
_RUN_TOGETHER = re.compile(r"([0-3]?\d)([0-3]\d)(20[1-9]\d)")


@dataclass(frozen=True, slots=True, repr=False)
class Section:
    """The rows under one header, and what the titles above it say."""

    layout: ColumnRoles
    header: TableRow | None
    currency: str | None
    account: str | None
    bank: str | None

    def cells(self, row: TableRow, role: str) -> list[Cell]:
        """Those that are filled."""
        places = (column.at for column in self.layout.roles.get(role, ()))
        return [row.cells[at] for at in places if at < len(row.cells) and row.cells[at] != ""]

    def cell(self, row: TableRow, role: str) -> Cell:
        cells = self.cells(row, role)
        return cells[0] if cells else ""

    def is_shifted(self, row: TableRow) -> bool:
        """Whether a separator without quotes, as in 1,200.00, has pushed the row's cells along."""
        if self.header is None or len(row.cells) <= len(self.header.cells):
            return False
        money = [*self.layout.money, *self.layout.roles.get("balance", ())]
        halves = (row.texts()[column.at : column.at + 2] for column in money)
        pairs = (",".join(pair) for pair in halves if "," not in "".join(pair))
        return row.overflows(self.header) or any(map(_SPLIT_NUMBER.fullmatch, pairs))


def entries(
    rows: Sequence[TableRow | SkippedRow], section: Section
) -> Iterator[StatementRow | SkippedRow]:
    """A long narration may go on in the rows below, so each entry waits for the next row."""
    held: StatementRow | None = None
    for row in rows:
        item = row if isinstance(row, SkippedRow) else _read_row(row, section)
        if isinstance(item, str):
            if held and len(held.narration) <= MAX_TEXT_LENGTH:
                held.narration = f"{held.narration} {item}".strip()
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


def _read_row(row: TableRow, section: Section) -> StatementRow | SkippedRow | str | None:
    """An entry, a fault, more narration, or None."""
    # Notes are often the owner's own, and adding one must not make a row look new.
    described = section.cells(row, "narration") or section.cells(row, "notes")
    parts = [*section.cells(row, "party"), *described]
    narration = narration_of(part for part in parts if str(part).strip("-/"))
    date = str(section.cell(row, "date") or section.cell(row, "value_date"))
    if summary := SUMMARY_ROW.fullmatch(narration):
        return _balance_alone(row, section) if summary["balance"] else None
    if parted := _RUN_TOGETHER.fullmatch(date):
        date = "/".join(parted.groups())
    if not (is_date(date) or (narration and _SERIAL_OR_EPOCH.fullmatch(date))):
        return _read_undated(row, section, narration)
    try:
        return _entry(row, section, date, narration)
    except BadRow as problem:
        return SkippedRow(row.place, str(problem))


def _read_undated(row: TableRow, section: Section, narration: str) -> SkippedRow | str | None:
    filled = [text for text in row.texts() if text]
    has_amount = any(any(map(str.isdigit, str(section.cell(row, role)))) for role in MONEY)
    has_date = any(map(str.isdigit, str(section.cell(row, "date"))))
    if _TOTAL_ROW.search(" ".join(filled)) and not (has_date and narration):
        return None
    if has_amount and (narration or re.search(r"\d[-/.]\w+[-/.]", str(section.cell(row, "date")))):
        if section.is_shifted(row):
            return SkippedRow(row.place, TOO_MANY_CELLS)
        return SkippedRow(row.place, "its date cannot be read" if has_date else "it has no date")
    if row.may_be_cut and row.texts()[0][:1].isdigit():
        return SkippedRow(row.place, CUT_SHORT)
    # A footer stands in the first column.
    return narration if narration and len(filled) == 1 and row.cells[0] == "" else None


def _entry(row: TableRow, section: Section, date: str, narration: str) -> StatementRow:
    if row.may_be_cut and section.header:
        raise BadRow(CUT_SHORT)
    if section.is_shifted(row):
        raise BadRow(TOO_MANY_CELLS)
    if is_not_booked(status := str(section.cell(row, "status"))):
        raise BadRow(f"it is marked as {marker_key(status) if status.isascii() else 'not booked'}")
    amounts = {
        role: amount
        for role in (*MONEY, "fee")
        if (amount := read_amount(section.cell(row, role))) and not amount.is_zero
    }
    fee = amounts.pop("fee", None)
    if fee and not amounts:
        amounts, fee = {"fee": fee}, None
    if not amounts:
        raise BadRow("it has no amount")
    balance = _balance(row, section)
    signs = (amount.currency for amount in (*amounts.values(), balance) if amount)
    return StatementRow(
        place=row.place,
        date=str(with_time(date, str(section.cell(row, "time")))),
        value_date=str(section.cell(row, "value_date")),
        narration=narration,
        amounts=amounts,
        fee=fee,
        markers=tuple(marker_key(str(cell)) for cell in section.cells(row, "marker")),
        balance=balance,
        reference=_label(row, section, "reference"),
        currency=_currency(row, section, next(filter(None, signs), None)),
        account=_label(row, section, "account") or section.account,
        bank=section.bank,
    )


def _balance_alone(row: TableRow, section: Section) -> StatementRow | None:
    if (balance := _balance(row, section)) is None:
        return None
    currency = _currency(row, section, balance.currency)
    account = _label(row, section, "account") or section.account
    return StatementRow(row.place, balance=balance, currency=currency, account=account)


def _currency(row: TableRow, section: Section, written: str | None) -> str | None:
    """A code says more than a sign, and the row says more than the title."""
    cell = _label(row, section, "currency")
    # An unknown currency is passed on: without one, the amount would count as the owner's usual.
    in_column = cell and (named_currency(cell) or cell)
    is_code = written is not None and len(written) == 3
    return written if is_code else in_column or section.currency or written


def _balance(row: TableRow, section: Section) -> WrittenAmount | None:
    balance = amount_in(section.cell(row, "balance"))  # The payment is whole without it.
    is_overdrawn = str(section.cell(row, "balance_marker")).upper().startswith("D")
    return replace(balance, is_negative=True) if balance and is_overdrawn else balance


def _label(row: TableRow, section: Section, role: str) -> str | None:
    """Not a filler, nor a number that a spreadsheet has rounded to 5.31E+11."""
    texts = (mended(str(cell)).lstrip("'") for cell in section.cells(row, role))
    return next((text for text in texts if not _NO_VALUE.fullmatch(text)), None)
