"""OFX and QFX. Version 1 is SGML, which leaves values unclosed, so one tokeniser reads both."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.rows import CUT_SHORT, BadRow, SkippedRow
from coatcheck.formats.statements.cells import WrittenAmount, amount_in, read_amount
from coatcheck.formats.statements.model import (
    RawStatement,
    StatementRow,
    check_row_count,
    narration_of,
    with_balances,
)
from coatcheck.formats.xml import CDATA, check_depth, refuse_entities, tags
from coatcheck.masking.cues.issuer import bank_in_title

_START = re.compile(
    r"\s*(?:[A-Z]+:[^<\n]*\s*|<\?[^>]*>\s*|<!(?:--.*?--|[^>]*)>\s*){0,40}<OFX[>\s]|\s*OFXHEADER:",
    re.IGNORECASE | re.DOTALL,
)
_STATEMENTS = ("STMTRS", "CCSTMTRS", "INVSTMTRS", "LOANSTMTRS")
_GROUPS = ("STMTTRN", "STMTTRNP", "LEDGERBAL", "AVAILBAL", "BAL")
_OF_OTHERS = ("BANKACCTTO", "CCACCTTO", "ORIGCURRENCY")
_ALWAYS_OUT = ("DEBIT", "CHECK", "FEE", "SRVCHG", "POS", "DIRECTDEBIT", "CASH")
_FIELDS = """TRNTYPE DTPOSTED DTUSER TRNAMT FITID CHECKNUM NAME MEMO CURSYM
    CURDEF ACCTID DTEND BALAMT DTASOF""".split()


def is_ofx(text: TextFile) -> bool:
    return _START.match(text.head) is not None


@dataclass(slots=True, repr=False)
class _Account:
    fields: dict[str, str] = field(default_factory=dict)
    transactions: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    is_card: bool = False
    trades: int = 0


def read_ofx(text: TextFile) -> Iterator[RawStatement]:
    refuse_entities(text)
    parser, tag = _OfxParser(), None
    name, depth = "", 0
    for tag in tags(text.chunks()):
        name = name if tag.name == CDATA else tag.name.upper()
        # SGML closes no value, so only tags that open one after another are known to nest.
        check_depth(depth := 0 if tag.text or name.startswith("/") else depth + 1)
        parser.take(name, tag.text, tag.line)
    accounts = parser.accounts
    if "STMTTRN" in parser.groups:
        accounts[-1].transactions.pop()  # Its last value may be cut too.
    if tag is None or (len(accounts) == 1 and not accounts[0].transactions):
        raise InvalidInput("This OFX file holds no statement. Download it again.")
    raws = [_statement(account, parser.bank) for account in accounts]
    if tag.name.upper() != "/OFX":
        raws[-1].rows.append(SkippedRow(f"after line {tag.line}", CUT_SHORT))
    return iter(raws)


class _OfxParser:
    def __init__(self) -> None:
        self.accounts = [_Account()]
        self.groups: set[str] = set()
        """Those that are open, of the few that change what a value means."""
        self.bank: str | None = None

    def take(self, name: str, value: str, line: int) -> None:
        account = self.accounts[-1]
        if name in _STATEMENTS:
            self.accounts.append(_Account(is_card=name == "CCSTMTRS"))
            self.groups = set()
            check_row_count(len(self.accounts))
        elif name in _GROUPS:
            self.groups = {name}
            if name == "STMTTRN":
                account.transactions.append((f"line {line}", {}))
                check_row_count(len(account.transactions))
        elif name in _OF_OTHERS:
            self.groups.add(name)
        elif name.startswith("/"):
            self.groups = set() if name == "/BANKTRANLIST" else self.groups - {name[1:]}
        elif name == "INVTRAN":
            account.trades += 1
        elif name == "ORG":
            self.bank = bank_in_title(value[:200])
        elif value and name in _FIELDS and self.groups <= {"STMTTRN", "LEDGERBAL"}:
            fields = account.transactions[-1][1] if "STMTTRN" in self.groups else account.fields
            fields.setdefault(f"LEDGER{name}" if "LEDGERBAL" in self.groups else name, value)


def _statement(account: _Account, bank: str | None) -> RawStatement:
    rows = [_row(place, fields, account, bank) for place, fields in account.transactions]
    sound = [row for row in rows if isinstance(row, StatementRow)]
    if not any(row.amounts["amount"].is_negative for row in sound):
        # A few banks leave out every minus, against the standard.
        for row in sound:
            if row.markers[0] in _ALWAYS_OUT:
                row.amounts["amount"] = WrittenAmount.of(-row.amounts["amount"].size("."))
    for row in sound:
        row.markers = tuple(marker.lower() for marker in row.markers)
    rows = with_balances(None, rows, _closing(account, sound))
    if account.trades:
        rows.append(
            SkippedRow("in part", f"its {account.trades:,} trades in securities are not read")
        )
    return RawStatement("OFX", rows, clues=frozenset(["credit_card"] if account.is_card else []))


def _closing(account: _Account, rows: list[StatementRow]) -> Decimal | None:
    """The balance is that of the download, which may be long after the last row that it lists."""
    fields, written = account.fields, amount_in(account.fields.get("LEDGERBALAMT", ""))
    day = fields.get("LEDGERDTASOF", "")[:8]
    last = max((row.date.replace("-", "") for row in rows), default="")
    if not (written and last <= day <= fields.get("DTEND", day)[:8]):
        return None
    balance = _value(written)
    # Card issuers disagree on whether a debt has a minus.
    return None if account.is_card and balance > 0 else balance


def _value(written: WrittenAmount) -> Decimal:
    """The standard has no separator of thousands, so a point or a comma marks the decimals."""
    size = min(written.readings.values())
    return -size if written.is_negative else size


def _row(
    place: str, fields: dict[str, str], account: _Account, bank: str | None
) -> StatementRow | SkippedRow:
    try:
        written = read_amount(fields.get("TRNAMT", ""))
    except BadRow as problem:
        return SkippedRow(place, str(problem))
    if written is None or written.is_zero:
        return SkippedRow(place, "it has no amount")
    day = fields.get("DTPOSTED") or fields.get("DTUSER", "")
    name, memo = fields.get("NAME", ""), fields.get("MEMO", "")
    return StatementRow(
        place,
        # The day is the bank's. Its time is mostly made up, and a zone would move it.
        date=f"{day[:4]}-{day[4:6]}-{day[6:8]}" if day[:8].isdigit() else day,
        narration=narration_of([memo] if name in memo else [name, memo]),
        amounts={"amount": WrittenAmount.of(_value(written))},
        markers=(fields.get("TRNTYPE", "").upper(),),
        reference=fields.get("CHECKNUM", "").lstrip("0") or None,
        transaction_id=fields.get("FITID"),
        currency=fields.get("CURSYM") or account.fields.get("CURDEF"),
        account=account.fields.get("ACCTID"),
        bank=bank,
    )
