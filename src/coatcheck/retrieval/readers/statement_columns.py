"""What the columns of a bank statement are called, and what its title says."""

import re
from dataclasses import dataclass

from coatcheck.retrieval.readers.currencies import currency_in, named_currency
from coatcheck.retrieval.readers.fields import plain_name
from coatcheck.retrieval.readers.tables import Cell, TableRow

# Where a header has several names for one column, the earlier name wins.
_NAMES = {
    "date": """transactiondate txndate trandate transdate dateoftransaction date datetime
        transactiondatetime bookingdate postingdate postdate posteddate dateposted completeddate
        completiontime starteddate timestamp buchungstag buchungsdatum buchung datum dato
        dateoperation datedoperation fechaoperacion fecha data""",
    "value_date": "valuedate valuedt wertstellung valuta valutadatum datedevaleur fechavalor",
    "time": "time transactiontime txntime uhrzeit hora heure",
    "party": """payee merchant merchantname counterparty counterpartyname beneficiary name
        auftraggeberempfanger empfanger begunstigterzahlungspflichtiger naamomschrijving""",
    "narration": """narration description transactiondescription particulars transactionparticulars
        transactiondetails details transactionremarks narrative remarks transaction memo text tekst
        verwendungszweck buchungstext beschreibung libelle concepto descripcion descricao historico
        descrizione omschrijving mededelingen notes note""",
    "debit": """debit debits debitamount debitamt amountdebit amountdebited withdrawal withdrawals
        withdrawalamt withdrawalamount withdrawn paidout moneyout out outflow dr dramount
        soll belastung cargo cargos debito""",
    "credit": """credit credits creditamount creditamt amountcredit amountcredited deposit deposits
        depositamt depositamount paidin moneyin in inflow cr cramount
        haben gutschrift abono abonos credito""",
    "amount": """amount transactionamount txnamount billingamount amt value betrag umsatz montant
        importe monto valor importo bedrag belopp""",
    "marker": """drcr crdr debitcredit creditdebit debitorcredit creditdebitindicator dc cd
        direction sollhaben afbij type transactiontype txntype""",
    "balance": """balance closingbalance runningbalance runningbal availablebalance accountbalance
        balanceamt bal saldo kontostand solde""",
    "reference": """reference referenceno referencenumber ref refno refnumber refid utr utrno
        utrnumber chqrefno chqrefnumber refnochequeno refchqno chequerefno transactionreference
        transactionid txnid tranid receiptno chequeno chequenumber chqno checknumber referenz
        referencia""",
    "currency": "currency currencycode ccy curr wahrung devise moneda moeda",
    "account": "account accountnumber accountno acno acctno cardno cardnumber iban konto",
    "status": "status state transactionstatus",
}
MONEY_ROLES = ("debit", "credit", "amount", "balance")

_CURRENCY_LABEL = re.compile(
    r"\b(?:currency|währung|devise|moneda|(?:amounts?|figures|values)(?: are)? in)\b\W*(.{1,20})",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\((.{1,4})\)")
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
    width: int
    currency: str | None
    """As the headings of the amounts give it."""

    def cells(self, row: TableRow, role: str) -> list[Cell]:
        """Those that are filled."""
        found = (row.cells[at] for at in self.positions.get(role, ()) if at < len(row.cells))
        return [cell for cell in found if cell != ""]

    def cell(self, row: TableRow, role: str) -> Cell:
        cells = self.cells(row, role)
        return cells[0] if cells else ""


def statement_columns(row: TableRow) -> StatementColumns | None:
    """None unless the row is the header of a statement."""
    headings = row.texts()
    names = [_name(heading) for heading in headings]
    positions = {
        role: found
        for role, known in _NAMES.items()
        if (found := [at for name in known.split() for at, n in enumerate(names) if n == name])
    }
    roles = positions.keys()
    if not (roles & {"date", "value_date"} and roles & {"debit", "credit", "amount"}):
        return None
    for role in roles & MONEY_ROLES:
        del positions[role][1:]  # a second one is in another currency
    money = (headings[positions[role][0]] for role in MONEY_ROLES if role in roles)
    return StatementColumns(
        positions, len(headings), next(filter(None, map(currency_in, money)), None)
    )


def title_currency(title: str) -> str | None:
    if label := _CURRENCY_LABEL.search(title):
        return named_currency(label[1].split("|")[0])
    return next(filter(None, map(currency_in, _BRACKETED.findall(title))), None)


def title_account(title: str) -> str | None:
    label = _ACCOUNT_LABEL.search(title)
    return label[1] if label else None


def _name(heading: str) -> str:
    """Without its currency: "Amount in EUR" and "Debit ₹" are plain amounts and debits."""
    if currency := currency_in(heading):
        heading = heading.replace(currency, "")
    name = plain_name(heading)
    return name if not currency or name in _NAMES["credit"].split() else name.removesuffix("in")
