"""ISO 20022's CAMT.052, .053 and .054, in any of their versions."""

import re
from collections.abc import Iterator
from decimal import Decimal

from lxml import etree

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.rows import SkippedRow
from coatcheck.formats.statements.cells import WrittenAmount
from coatcheck.formats.statements.model import (
    RawStatement,
    StatementRow,
    check_row_count,
    narration_of,
    with_balances,
)
from coatcheck.formats.xml import check_depth, refuse_entities
from coatcheck.masking.cues.issuer import bank_in_title

_Element = etree._Element

_START = re.compile(r"\s*<.*?<(?:\w+:)?BkToCstmr(?:Stmt|AcctRpt|DbtCdtNtfctn)\b", re.DOTALL)
_DECLARATION = re.compile(r"\A\s*(?:<\?xml[^>]*>)?")
_NUMBER = re.compile(r"\d{0,18}(?:\.\d{0,5})?")
_STATEMENTS = ("Stmt", "Rpt", "Ntfctn")
_OPENING, _CLOSING = ("OPBD", "PRCD"), ("CLBD", "ITBD")
_MOST_ELEMENTS = 1_000_000
"""Held at once: those of one entry, which may be a batch of thousands of payments."""


def is_camt(text: TextFile) -> bool:
    return _START.match(text.head) is not None


def read_camt(text: TextFile) -> Iterator[RawStatement]:
    refuse_entities(text)
    rows: list[StatementRow | SkippedRow] = []
    for element in _elements(text):
        if element.tag == "Ntry":
            rows += _rows(element, f"line {element.sourceline}")
            check_row_count(len(rows))
        else:
            yield _statement(element, rows)
            rows = []


def _elements(text: TextFile) -> Iterator[_Element]:
    """Each entry and each statement as it ends, without namespaces. It is dropped afterwards."""
    parser = etree.XMLPullParser(("start", "end"), resolve_entities=False, no_network=True)
    depth = count = 0
    try:
        for index, chunk in enumerate(text.chunks()):
            # The text is decoded already, whatever encoding it declares.
            parser.feed(chunk if index else _DECLARATION.sub("", chunk))
            for event, element in parser.read_events():
                depth, count = depth + (1 if event == "start" else -1), count + 1
                check_depth(depth)
                if count > 2 * _MOST_ELEMENTS:
                    raise TooLarge(f"One entry of this file has over {_MOST_ELEMENTS:,} elements.")
                if event == "end" and isinstance(element, _Element):
                    element.tag = element.tag.rpartition("}")[2]
                    if element.tag in ("Ntry", *_STATEMENTS):
                        yield element
                        count = 0
                        if (parent := element.getparent()) is not None:
                            parent.remove(element)
        parser.close()
    except (etree.XMLSyntaxError, ValueError):
        raise InvalidInput("This CAMT file is damaged or cut short. Download it again.") from None


def _text(element: _Element, *paths: str) -> str:
    return next((text for path in paths if (text := (element.findtext(path) or "").strip())), "")


def _amount(element: _Element, path: str = "Amt", owner: _Element | None = None) -> Decimal | None:
    """With the sign that its own indicator gives it, or else its owner's."""
    written = _text(element, path)
    way = _text(element, "CdtDbtInd") or (_text(owner, "CdtDbtInd") if owner is not None else "")
    if not (_NUMBER.fullmatch(written) and written.strip(".") and way in ("DBIT", "CRDT")):
        return None
    return Decimal(written) if way == "CRDT" else -Decimal(written)


def _statement(statement: _Element, rows: list[StatementRow | SkippedRow]) -> RawStatement:
    account = _text(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id", "Acct/Id/PrtryAcct/Id")
    bank = bank_in_title(_text(statement, "Acct/Svcr/FinInstnId/Nm")[:200])
    for row in rows:
        if isinstance(row, StatementRow):
            row.account, row.bank = account or None, bank
            row.currency = row.currency or _text(statement, "Acct/Ccy") or None
    balances = {
        _text(balance, "Tp/CdOrPrtry/Cd", "Tp/Cd"): _amount(balance)
        for balance in statement.iterfind("Bal")
    }
    opening, closing = (
        next((balances[code] for code in codes if code in balances), None)
        for codes in (_OPENING, _CLOSING)
    )
    return RawStatement("CAMT", with_balances(opening, rows, closing))


def _rows(entry: _Element, place: str) -> list[StatementRow | SkippedRow]:
    """A batch gives a row for each payment, if they add up to it."""
    amount, status = _amount(entry), _text(entry, "Sts/Cd", "Sts")
    if status in ("PDNG", "INFO", "FUTR"):
        return [SkippedRow(place, "it is not booked yet")]
    if not amount:
        return [SkippedRow(place, "it has no amount, or none that is marked DBIT or CRDT")]
    details = entry.findall("NtryDtls/TxDtls") or entry.findall("TxDtls")
    amounts = [_amount(d, "Amt", entry) or _amount(d, "AmtDtls/TxAmt/Amt", entry) for d in details]
    parts = [(detail, each) for detail, each in zip(details, amounts, strict=True) if each]
    if len(parts) < 2 or sum(each for _, each in parts) != amount:
        parts = [(details[0] if len(details) == 1 else entry, amount)]
    return [_row(entry, place, *part, number) for number, part in enumerate(parts)]


def _row(entry: _Element, place: str, detail: _Element, amount: Decimal, part: int) -> StatementRow:
    is_reversal = _text(entry, "RvslInd") == "true"
    other = "Cdtr" if (amount < 0) != is_reversal else "Dbtr"
    party = _text(detail, f"RltdPties/{other}/Nm", f"RltdPties/{other}/Pty/Nm")
    remarks = [remark.text for remark in detail.iterfind("RmtInf/Ustrd")]
    more = _text(detail, "AddtlTxInf") or _text(entry, "AddtlNtryInf")
    known_as = _text(entry, "AcctSvcrRef") or _text(detail, "Refs/AcctSvcrRef")
    money = entry.find("Amt")
    return StatementRow(
        place,
        date=_text(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")[:10],
        narration=narration_of([party, *(remarks or [more])]),
        amounts={"amount": WrittenAmount.of(amount)},
        transaction_id=f"{known_as}/{part}" if known_as else None,
        currency=None if money is None else money.get("Ccy"),
    )
