"""OFX, QIF, CAMT and MT940."""

import logging
from datetime import date

import pytest

from coatcheck.formats.documents.extraction import is_document
from coatcheck.formats.rows import CUT_SHORT
from tests.support.statements import movements, ofx

OFX_1 = (
    "OFXHEADER:100\n<OFX><CURDEF>USD<STMTTRN><DTPOSTED>20261103<TRNAMT>-45.00<NAME>FERN BOOKS"
    "</STMTTRN></OFX>"
)
OFX_2 = (
    '<?xml version="1.0"?><?OFX OFXHEADER="200" VERSION="220"?><OFX><CURDEF>USD</CURDEF><STMTTRN>'
    "<DTPOSTED>20261103230000[-8:PST]</DTPOSTED><TRNAMT>-45,00</TRNAMT>"
    "<NAME><![CDATA[FERN BOOKS]]></NAME></STMTTRN></OFX>"
)
QIF = "!Type:Bank\nD11/ 3'26\nT-45.00\nPFERN BOOKS\n^\n"
MT940 = (
    ":20:ST1\n:25:10020030/4471\n:28C:1/1\n:60F:C261102EUR1000,00\n"
    ":61:2611031103D45,00NTRFNONREF//B77\n:86:FERN BOOKS\n:62F:C261103EUR955,00\n"
)
MT942 = (
    "{1:F01BANKDEFF}{2:O942}{4:\n:20:ST1\n:25:4471\n:28C:1\n:34F:EUR0,\n:13D:2611031200+0100\n"
    ":61:261103D45,NTRFNONREF\n:86:/NAME/FERN BOOKS/REMI/\n:90D:1EUR45,\n-}\n"
)


def entry(amount="45.00", way="DBIT", more="<AddtlNtryInf>FERN BOOKS</AddtlNtryInf>"):
    return (
        f'<Ntry><Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>{way}</CdtDbtInd>'
        f"<BookgDt><Dt>2026-11-03</Dt></BookgDt>{more}</Ntry>"
    )


def camt(*entries, kind=("053", "BkToCstmrStmt", "Stmt"), balances=()):
    stated = "".join(
        f"<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp><Amt>{amount}</Amt>"
        "<CdtDbtInd>CRDT</CdtDbtInd></Bal>"
        for code, amount in zip(("OPBD", "CLBD"), balances, strict=False)
    )
    return (
        '<?xml version="1.0" encoding="ISO-8859-1"?>'
        f'<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.{kind[0]}.001.02"><{kind[1]}>'
        f"<{kind[2]}><Acct><Id><IBAN>DE02120300000000204471</IBAN></Id></Acct>{stated}"
        f"{''.join(entries)}</{kind[2]}></{kind[1]}></Document>"
    )


EVERY_FORMAT = {
    "OFX 1": OFX_1,
    "OFX 2": OFX_2,
    "QIF": QIF,
    "MT940": MT940,
    "MT942": MT942,
    "CAMT.052": camt(entry(), kind=("052", "BkToCstmrAcctRpt", "Rpt")),
    "CAMT.053": camt(entry()),
    "CAMT.054": camt(entry(), kind=("054", "BkToCstmrDbtCdtNtfctn", "Ntfctn")),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_each_format_however_it_was_saved(read, save, name, encoding):
    content = f"\n{EVERY_FORMAT[name]}".replace("\n", "\r\n").encode(encoding)
    assert not is_document(save(content))
    [row] = read(content, "month-first")
    assert movements([row]) == ["out 45.00"]
    assert (row.received_at.date(), row.statement.narration) == (date(2026, 11, 3), "FERN BOOKS")


def test_ofx_gives_its_ids_its_account_and_its_balance(read):
    balance = "<LEDGERBAL><BALAMT>855.00<DTASOF>20261104</LEDGERBAL>"
    rows = read(ofx(("b", 4, "900", "A &amp; B"), ("a", 3, "-45", "FERN"), more=balance))
    assert [(r.statement.transaction_id, r.statement.balance) for r in rows] == [
        ("a", None),
        ("b", 855),
    ]
    assert (rows[1].statement.account, rows[1].statement.narration) == ("10024471", "A & B")


def test_an_ofx_balance_of_a_later_day_is_not_the_last_rows(read):
    more = "<DTEND>20261104<LEDGERBAL><BALAMT>855.00<DTASOF>20261220</LEDGERBAL>"
    assert read(ofx(("a", 3, "-45", "FERN"), more=more))[0].statement.balance is None


def test_an_ofx_cards_payment_is_no_income(read):
    content = ofx(("a", 3, "150", "ONLINE PAYMENT")).replace("STMTRS", "CCSTMTRS")
    assert read(content)[0].statement.is_own


def test_a_qif_has_accounts_transfers_and_lists_that_are_no_payments(read):
    rows = read(
        "!Type:Cat\nNFood\nE\n^\n!Account\nNWallet\nTCash\n^\n!Type:Cash\n"
        "D11/23/2026\nT-1,045.00\nPRent\n^\nD11/24/2026\nT50.00\nL[Savings]\n^\n"
    )
    assert movements(rows) == ["out 1045.00", "in 50.00"]
    assert [(r.statement.account, r.statement.is_own) for r in rows] == [
        ("Wallet", False),
        ("Wallet", True),
    ]


def test_a_camt_batch_is_split_and_what_is_pending_is_left_out(found):
    def part(amount, name):
        party = f"<RltdPties><Cdtr><Nm>{name}</Nm></Cdtr></RltdPties>"
        return f"<TxDtls><Amt>{amount}</Amt>{party}</TxDtls>"

    batch = entry("30.00", more=f"<NtryDtls>{part(10, 'Jürgen')}{part(20, 'Ines')}</NtryDtls>")
    [statement] = found(camt(batch, entry(more="<Sts>PDNG</Sts>"), balances=(100, 70)))
    assert movements(statement.rows) == ["out 10.00", "out 20.00", "it is not booked yet"]
    assert [(r.statement.narration, r.statement.balance) for r in statement.rows[:2]] == [
        ("Jürgen", 90),
        ("Ines", 70),
    ]
    assert statement.reconciles


def test_mt940_gives_its_ids_accounts_and_balances(found):
    reversal = MT940.replace("4471", "9902").replace("D45,", "RD45,").replace("955,", "1040,")
    first, second, caution = found(f"{MT940}-\n{reversal}")
    line = first.rows[0].statement
    assert (line.transaction_id, line.account, line.balance) == ("B77", "10020030/4471", 955)
    assert (first.reconciles, second.reconciles) == (True, False)
    assert movements(second.rows) == ["in 45.00"]
    assert "do not add up" in caution.text


def test_a_damaged_mt940_row_costs_that_row_and_is_not_logged(read, caplog):
    caplog.set_level(logging.DEBUG)
    rows = read(MT940.replace(":62F", ":61:ASHA RAO\n:62F"))
    assert movements(rows) == ["out 45.00", "its :61: field cannot be read"]
    assert "ASHA" not in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        ofx(("a", 3, "-45", "A"), ("b", 4, "-1234", "B")).partition("34<")[0],
        f"{QIF}D11/24/2026\nT-12",
        MT940.partition(":62F")[0] + ":61:261104D12",
    ],
    ids=["OFX", "QIF", "MT940"],
)
def test_a_file_that_is_cut_gives_no_part_of_an_amount(read, content):
    assert movements(read(content, "month-first")) == ["out 45.00", CUT_SHORT]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (camt(entry())[:-30], "cut short"),
        (camt(entry(more="<a>" * 60 + "</a>" * 60)), "nested over 50 deep"),
        (camt(entry()).replace("<Doc", '<!DOCTYPE d [<!ENTITY e "x">]><Doc', 1), "entities"),
        (OFX_2.replace("<OFX>", '<!DOCTYPE d [<!ENTITY e "x">]><OFX>'), "entities"),
        (OFX_2.replace("<NAME>", "<A>" * 60 + "<NAME>" + "</A>" * 60), "nested over 50 deep"),
        (camt(), "holds no transaction"),
        (ofx(), "holds no transaction"),
        (MT940.replace("FERN", "x" * 20_000), "over 10,000 characters"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_refusals(refusal, content, cause):
    assert cause in refusal(content)
