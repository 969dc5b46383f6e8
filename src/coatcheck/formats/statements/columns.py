"""What a statement's columns are called, what its title says, and how its amounts are written."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from coatcheck.formats.records import plain_name
from coatcheck.formats.rows import BadRow
from coatcheck.formats.tables import Cell, TableRow
from coatcheck.masking.money.currencies import currency_in, resolve_currency
from coatcheck.masking.money.numbers import DecimalMark, possible_values

# Where a header has several names for one column, the earlier name wins.
_NAMES = {
    "date": """transactiondate txndate trandate transdate dateoftransaction date datetime
        transactiondatetime bookingdate postingdate postdate posteddate dateposted completeddate
        completiontime starteddate timestamp buchungstag buchungsdatum buchung datum dato
        dateoperation datedoperation fechaoperacion fecha data""",
    "value_date": "valuedate valuedt wertstellung valuta valutadatum datedevaleur fechavalor",
    "time": "time transactiontime txntime uhrzeit hora heure",
    "party": """payee merchant merchantname counterparty counterpartyname beneficiary name
        auftraggeberempfanger empfanger begunstigterzahlungspflichtiger
        beguenstigterzahlungspflichtiger naamomschrijving""",
    "narration": """narration description transactiondescription particulars transactionparticulars
        transactiondetails details transactionremarks narrative transaction memo text tekst
        verwendungszweck buchungstext beschreibung libelle concepto descripcion descricao historico
        descrizione omschrijving mededelingen""",
    "notes": "remarks notes note comment comments",
    "debit": """debit debits debitamount debitamt amountdebit amountdebited withdrawal withdrawals
        withdrawalamt withdrawalamount withdrawn paidout moneyout out outflow dr dramount
        soll belastung cargo cargos debito""",
    "credit": """credit credits creditamount creditamt amountcredit amountcredited deposit deposits
        depositamt depositamount paidin moneyin in inflow cr cramount
        haben gutschrift abono abonos credito""",
    "amount": """amount transactionamount txnamount billingamount amt value betrag umsatz montant
        importe monto valor importo bedrag belopp withdrawaldeposit""",
    "marker": """drcr crdr debitcredit creditdebit debitorcredit creditdebitindicator dc cd
        direction sollhaben afbij type transactiontype txntype""",
    "balance": """balance closingbalance runningbalance runningbal availablebalance accountbalance
        balanceamt bal saldo kontostand solde""",
    "reference": """reference referenceno referencenumber ref refno refnumber refid utr utrno
        utrnumber chqrefno chqrefnumber refnochequeno refchqno chequerefno transactionreference
        transactionid txnid tranid receiptno chequeno chequenumber chqno checknumber referenz
        referencia""",
    "currency": "currency currencycode ccy curr wahrung waehrung devise moneda moeda",
    "account": """account accountnumber accountno acno acctno cardno cardnumber
        iban konto auftragskonto""",
    "status": "status state transactionstatus",
}
_KNOWN = {name for names in _NAMES.values() for name in names.split()}
_MONEY_ROLES = ("debit", "credit", "amount", "balance")

_SPLIT_NUMBER = re.compile(r"\D{0,5}[1-9]\d{0,2},\d{2,3}(?:\.\d+)?\D{0,5}")
_CURRENCY_NAMES = {
    "indian rupee": "INR",
    "euro": "EUR",
    "us dollar": "USD",
    "pound sterling": "GBP",
}
_CURRENCY_LABEL = re.compile(
    r"\b(?:currency|währung|devise|moneda|(?:amounts?|figures|values)(?: are)? in)\b\W*(.{1,20})",
    re.IGNORECASE,
)
# "(INR)", "Statement in INR" or "Opening balance INR 9,000.00"; a bare code may be a word: ALL.
_CURRENCY_HINT = re.compile(r"\(.{1,4}\)|\bin [A-Z]{3}\b|\S{1,4} ?\d[\d,.]*[.,]\d\d\b")
_ACCOUNT_LABEL = re.compile(
    r"""(?i: \b (?: account | a/c | acct | card | iban | konto (?:nummer)? | compte | cuenta ) \b
             (?: \W{0,3} (?: number | no | nr | ending (?:[ ]in)? ) \b )? ) [\s:.#|_'-]{0,12}
        (?! \d\d?[-/.]\d\d?[-/.]\d | \d{4}-\d\d-\d\d | (?:19|20)\d\d\b )
        ( [A-Z]{2}\d\d (?: [ ]?[A-Z\d]{4} ){2,7} (?: [ ]?\d{1,3} )?
        | [\dXx*]{2,24} (?: [ -][\dXx*]{2,10} ){0,4} (?<=\d{3}) ) (?![\w.,]\d)""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class StatementColumns:
    positions: dict[str, list[int]]
    header: TableRow
    currency: str | None
    """As the headings of the amounts give it."""

    def cells(self, row: TableRow, role: str) -> list[Cell]:
        """Those that are filled."""
        found = (row.cells[at] for at in self.positions.get(role, ()) if at < len(row.cells))
        return [cell for cell in found if cell != ""]

    def cell(self, row: TableRow, role: str) -> Cell:
        cells = self.cells(row, role)
        return cells[0] if cells else ""

    def is_shifted(self, row: TableRow) -> bool:
        """Whether a separator without quotes, as in 1,200.00, has pushed the row's cells along."""
        if len(row.cells) <= len(self.header.cells):
            return False
        money = (at for role in _MONEY_ROLES for at in self.positions.get(role, ()))
        pairs = (",".join(row.texts()[at : at + 2]) for at in money)
        return row.overflows(self.header) or any(map(_SPLIT_NUMBER.fullmatch, pairs))


def statement_columns(row: TableRow) -> StatementColumns | None:
    """None unless the row is the header of a statement."""
    headings = row.texts()
    names = [_name(heading) for heading in headings]
    if not any(names):
        return None
    positions = {
        role: found
        for role, known in _NAMES.items()
        if (found := [at for name in known.split() for at, n in enumerate(names) if n == name])
    }
    roles = positions.keys()
    if not (roles & {"date", "value_date"} and roles & {"debit", "credit", "amount"}):
        return None
    for role in roles & _MONEY_ROLES:
        del positions[role][1:]  # a second one is in another currency
    for at in positions.get("balance", ()):
        # Of two columns with one heading, such as Dr/Cr, the one after the balance is its own.
        if at + 1 in positions.get("marker", ()) and names.count(names[at + 1]) > 1:
            positions["marker"].remove(at + 1)
            positions["balance_marker"] = [at + 1]
    money = (headings[positions[role][0]] for role in _MONEY_ROLES if role in roles)
    return StatementColumns(positions, row, next(filter(None, map(currency_in, money)), None))


def title_currency(title: str) -> str | None:
    if label := _CURRENCY_LABEL.search(title):
        return named_currency(label[1].split("|")[0])
    return next(filter(None, map(currency_in, _CURRENCY_HINT.findall(title))), None)


def title_account(title: str) -> str | None:
    label = _ACCOUNT_LABEL.search(title)
    return label[1] if label else None


def _name(heading: str) -> str:
    """The known name that the heading comes to: "Amount in EUR", "Amount (Debit)", "Debit ₹"."""
    if currency := currency_in(heading):
        heading = heading.replace(currency, "")
    name = plain_name(heading)
    with_remark = plain_name(heading.replace("(", " "))
    return next((n for n in (with_remark, name, name.removesuffix("in")) if n in _KNOWN), "")


def named_currency(text: str) -> str | None:
    """The currency in text that is known to name one, where "inr" and "Euro" count too."""
    text = unicodedata.normalize("NFKC", text).strip()
    name, code = text.casefold().removesuffix("s"), text.upper()
    return (
        code if resolve_currency(code) == code else _CURRENCY_NAMES.get(name) or currency_in(text)
    )


Direction = Literal["out", "in"]

_MAX_LENGTH = 40
_BLANK = re.compile(r"[-–—\s]*|n/?a|nil|null|none|nan|#n/a", re.IGNORECASE)
_DIGITS = re.compile(r"(?:(?<![^\W\d])[.,])?\d(?:[\d.,'’ ]*\d)?")
_MARKER = re.compile(r"(?<![a-z])(?:(?P<out>dr|db|debit|d)|cr|credit|c)(?![a-z$])\.?", re.I)
# From 1E+11 up, this is how a spreadsheet shows a number that it has rounded.
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d+)?E[-+]?0?\d", re.IGNORECASE)
_MINUS = re.compile(r"[-−–]")
_WHOLE_UNITS = re.compile(r"(?:/-|/=|[.,]-{1,2})$")


@dataclass(frozen=True, slots=True)
class WrittenAmount:
    readings: dict[DecimalMark, Decimal]
    """Its size with each decimal mark that its spelling allows."""
    is_negative: bool = False
    marker: Direction | None = None
    currency: str | None = None

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    @property
    def is_zero(self) -> bool:
        return not any(self.readings.values())

    def size(self, mark: DecimalMark) -> Decimal:
        return self.readings[mark] if mark in self.readings else next(iter(self.readings.values()))


def read_amount(cell: Cell) -> WrittenAmount | None:
    """None for an empty cell. Raises `BadRow` for one that holds something else."""
    if isinstance(cell, str) and _EXPONENT.fullmatch(cell):
        cell = Decimal(f"{Decimal(cell.replace(',', '.')):f}")
    if isinstance(cell, Decimal) and len(str(cell)) <= _MAX_LENGTH:
        return WrittenAmount({".": abs(cell), ",": abs(cell)}, is_negative=cell < 0)
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split()).lstrip("'")
    if _BLANK.fullmatch(text.replace(currency_in(text) or "", "")):
        return None
    text = _WHOLE_UNITS.sub("", text)
    digits = _DIGITS.search(text) if len(text) <= _MAX_LENGTH else None
    if digits is None:
        raise BadRow("its amount is not a number")
    around = f"{text[: digits.start()]} {text[digits.end() :]}"
    currency = currency_in(around)
    around = around.replace(currency, "") if currency else around
    marker = _MARKER.search(around)
    readings = possible_values(digits[0])
    if not readings or _MINUS.sub("", _MARKER.sub("", around, count=1)).strip("+(). "):
        raise BadRow("its amount is not a number")
    return WrittenAmount(
        readings,
        is_negative=bool(_MINUS.search(around)) or ("(" in around and marker is None),
        marker=None if marker is None else "out" if marker["out"] else "in",
        currency=currency,
    )
