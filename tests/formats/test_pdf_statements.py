"""A PDF is a statement only if its balances prove it."""

import pytest

from coatcheck.formats.documents.extraction import is_document
from coatcheck.formats.rows import Unreconciled
from tests.support.documents import pdf
from tests.support.statements import movements

COLUMNS = (20, 100, 330, 410, 490)
TITLES = ["Lotus Bank", "Account No: XXXX4471", "Statement from 15/12/2026 to 14/01/2027 in EUR"]
RUNNING = [
    "Date|Details|Paid out|Paid in|Balance",
    "15/12/2026|Opening balance|||1,000.00",
    "20/12/2026|FERN BOOKS 12|45.00||955.00",
    "|ORDER 77",
    "04/01/2027|PAYROLL||900.00|1,855.00",
    "05/01/2027|ORBIT TAXI|30.00||1,825.00",
    "|Total|75.00|900.00",
    "14/01/2027|Closing balance|||1,825.00",
]
MOVED = ["out 45.00", "in 900.00", "out 30.00"]


def page(*rows):
    return [list(zip(COLUMNS, row.split("|"), strict=False)) for row in rows]


@pytest.mark.parametrize(
    "rows",
    [
        RUNNING,
        [RUNNING[0], RUNNING[7], RUNNING[5], RUNNING[4], *RUNNING[2:4], RUNNING[1]],
        [row.replace("||900.00|", "|900.00||") for row in RUNNING],
        [
            *("Date|Details|Paid out|Paid in|Balance", "|Balance brought forward|||1,000.00"),
            *("20 Dec|CARD", "|FERN BOOKS|45.00||955.00"),
            *("04 Jan|BANK CREDIT", "|PAYROLL||900.00", "|CARD", "|ORBIT TAXI|30.00||1,825.00"),
        ],
        [
            *("Beginning balance||$1,000.00", "Ending balance||$1,825.00"),
            *("Withdrawals", "12/20|FERN BOOKS|45.00", "Deposits", "01/04|PAYROLL|900.00"),
            *("Withdrawals", "01/05|ORBIT TAXI|30.00"),
        ],
        [
            *("Alter Kontostand||1.000,00 H", "20.12.|20.12. FERN BOOKS|45,00 S"),
            *("04.01.|04.01. LOHN|900,00 H", "05.01.|05.01. TAXI|30,00 S"),
            "Neuer Kontostand||1.825,00 H",
        ],
    ],
    ids=["running", "newest first", "one column", "a balance a day", "sections", "markers"],
)
def test_a_statement_that_reconciles(found, save, rows):
    titles = TITLES if "Withdrawals" not in rows else [*TITLES[:2], "Dec 15, 2026 - Jan 14, 2027"]
    content = pdf(page(*titles, *rows))
    assert not is_document(save(content))
    [statement] = found(content)
    assert movements(statement.rows) == MOVED
    days = [str(row.received_at.date()) for row in statement.rows]
    assert days[:2] == ["2026-12-20", "2027-01-04"]
    assert "FERN BOOKS" in statement.rows[0].statement.narration
    assert (statement.reconciles, statement.rows[0].statement.account) == (True, "XXXX4471")


def test_rows_go_on_over_pages(read):
    first = page(*TITLES, *RUNNING[:4], "|Carried forward|||955.00")
    rows = read(pdf(first, page(RUNNING[0], "|Brought forward|||955.00", *RUNNING[4:])))
    assert movements(rows) == MOVED
    assert rows[0].statement.narration == "FERN BOOKS 12 ORDER 77"
    assert (rows[0].statement.currency, rows[2].place) == ("EUR", "page 2")


def test_a_cards_balance_rises_with_its_purchases(read):
    rows = read(
        pdf(
            page(
                *("Lotus Card", "Closing date 11/30/2026", "Minimum payment||25.00"),
                *("Previous balance||150.00", "New balance||42.00"),
                *("11/03|FERN BOOKS|12.00", "11/14|ORBIT TAXI|30.00", "11/16|PAYMENT|-150.00"),
            )
        )
    )
    assert movements(rows) == ["out 12.00", "out 30.00", "in 150.00"]
    assert (rows[2].statement.is_own, rows[2].statement.balance) == (True, -42)


@pytest.mark.parametrize(
    "rows",
    [
        [row for row in RUNNING if "PAYROLL" not in row],
        [row for row in RUNNING if "FERN" not in row],
        [row for row in RUNNING if "ORBIT" not in row],
        [row.replace("45.00", "54.00") for row in RUNNING],
        [
            *("03/12/2026|Design|40.00", "14/12/2026|Printing|60.00", "15/12/2026|Post|5.00"),
            *("|Tax|0.00", "|Balance due|105.00"),
        ],
    ],
    ids=["a row lost", "the first lost", "the last lost", "misprinted", "an invoice"],
)
def test_one_that_does_not_is_not_guessed_at(read, rows):
    with pytest.raises(Unreconciled):
        read(pdf(page(*TITLES, *rows)))


def test_prose_is_a_document(save):
    assert is_document(save(pdf("On 03/12/2026 the balance of power shifted by 4.50 points.")))
