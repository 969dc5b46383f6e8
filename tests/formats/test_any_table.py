"""Columns, signs and decimals are told from the cells, or else the doubt is named."""

import random
from decimal import Decimal

import pytest

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.documents.extraction import is_document
from coatcheck.formats.rows import Unsettled
from tests.support.statements import movements

CARD = (
    "Date,Description,Amount\n2026-11-03,FERN BOOKS,12.00\n2026-11-04,ORBIT TAXI,30.00\n"
    "2026-11-05,TUNE CLUB,15.00\n2026-11-06,ONLINE PAYMENT,-150.00\n"
)


def lines(text):
    return text.replace(" / ", "\n") + "\n"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Date,Description,Amount,D/C Flag / 2026-11-03,A B,45.00,D / 2026-11-04,PAY,-900.00,C",
            "out 45.00, in 900.00",
        ),
        (
            "Datum;Omschrijving;Debet;Credit / 2026-11-03;LINDE;12,50; / 2026-11-04;LOON;;900,00",
            "out 12.50, in 900.00",
        ),
        (
            "Date;Text;Gwariant;Credit / 2026-11-03;LINDE;12,50; / 2026-11-04;TAL;;900,00",
            "out 12.50, in 900.00",
        ),
        ("日付,摘要,お引出し,お預入れ / 2026/11/03,さくら書店,1200,", "out 1200.00"),
        ("交易日期,摘要,金额 / 2026/11/03,青竹书店,-45.00", "out 45.00"),
        ("거래일시,적요,출금액,입금액 / 2026.11.03 10:15,서점,4500,0", "out 4500.00"),
        ("Data operacji;Opis;Kwota / 03.11.2026;SKLEP BRZOZA;-54,20", "out 54.20"),
        ("Bokföringsdag;Beskrivning;Belopp / 2026/11/03;BJÖRK LIVS;-89,00", "out 89.00"),
        ("Date,Description,Funds Out,Funds In / 2026-11-03,FERN BOOKS,45.00,", "out 45.00"),
        ("Date,Description,Amount in EUR / 2026-11-03,FERN BOOKS,-45.00", "out 45.00"),
        ("Dyddiad,Manylion,Swm / 2026-11-03,SIOP LYFRAU,-45.00", "out 45.00"),
        ("2026-11-03,-45.00,FERN BOOKS / 2026-11-04,900.00,PAYROLL", "out 45.00, in 900.00"),
        ('20261103,SHOP,Af,"4,50" / 20261104,LOON,Bij,"9,00"', "out 4.50, in 9.00"),
        ("Datum;Omschrijving;Debet/Credit;Bedrag / 2026-11-03;LINDE;D;12,50", "out 12.50"),
        ("Date,Text,Amount,Kind / 2026-11-03,A,4.00,W / 2026-11-04,B,9.00,D", "out 4.00, in 9.00"),
        ("Date,Text,Amount,Clr / 2026-11-03,A,-4.00,C / 2026-11-04,B,9.00,C", "out 4.00, in 9.00"),
        (
            "Date,Direction,Source amount,Source currency,Target amount,Target currency"
            " / 2026-11-03,OUT,100.00,EUR,9150.00,INR",
            "out 100.00",
        ),
        (
            "Date,Text,Foreign amount,Foreign currency,Amount (EUR) / 2026-11-03,A,-9.00,USD,-8.00",
            "out 8.00",
        ),
        ("Date,Description,Amount (cents),Currency / 2026-11-03,FERN,-4500,USD", "out 45.00"),
        ("Date,Description,Amount,Currency / 2026-11-03,PALM,-12.500,KWD", "out 12.50"),
        (
            "Date,Description,Amount,Currency / 2026-11-03,A,-4.50,USD / 2026-11-04,B,-12.500,CLP",
            "out 4.50, out 12500.00",
        ),
        (
            "Date,Text,Amount,Type / 2026-11-03,A,-4.00,Debit / 2026-11-04,B,-5.00,Debit"
            " / 2026-11-05,A,4.00,Debit / 2026-11-06,C,9.00,Credit",
            "out 4.00, out 5.00, in 4.00, in 9.00",
        ),
    ],
)
def test_a_table_is_read_whatever_its_headings(read, save, content, expected):
    assert not is_document(save(lines(content)))
    assert ", ".join(movements(read(lines(content)))) == expected


def test_the_owners_currency_settles_the_decimals(read):
    content = "Date;Description;Debit;Credit\n2026-11-03;PHO SEN;125.000;\n"
    assert movements(read(content, currencies=("VND",))) == ["out 125000.00"]
    assert movements(read(content, decimal_mark=".")) == ["out 125.00"]


@pytest.mark.parametrize("seed", range(24))
def test_a_running_balance_settles_columns_and_signs_in_any_language(found, seed):
    chance = random.Random(seed)
    style = ("signed", "split", "marked", "bare")[seed % 4]
    balance, rows, expected = Decimal(9000), [], []
    for day in range(1, 15):
        amount, is_out = Decimal(chance.randrange(101, 50_000)) / 100, day % 3 > 0
        balance += -amount if is_out else amount
        size = f"{amount:.2f}"
        money = {
            "signed": [f"-{size}" if is_out else size],
            "split": [size, ""] if is_out else ["", size],
            "marked": [size, "zo" if is_out else "qe"],
            "bare": [size],
        }[style]
        words = chance.choice(["Ulmo Tarn", "Vesk Oru", "Pirra Len"])
        rows.append([f"2026-11-{day:02}", words, str(7000 + day * day), *money, f"{balance:.2f}"])
        expected.append(f"{'out' if is_out else 'in'} {size}")
    order = chance.sample(range(len(rows[0])), len(rows[0]))
    if style == "bare":  # Nothing but the balance before it could tell of the first row.
        expected[0] = "nothing says whether its amount went out or came in"
    if seed % 8 > 3:
        rows, expected = rows[::-1], expected[::-1]
    header = [["Xa", "Xe", "Xi", "Xo", "Xu", "Xy"]] * (seed % 3 > 0)
    [statement] = found("".join(";".join(row[at] for at in order) + "\n" for row in header + rows))
    assert movements(statement.rows) == expected
    assert statement.reconciles


def test_an_opening_balance_tells_the_first_rows_way(found):
    [statement] = found(
        "Date,Text,Amount,Balance\n,Opening balance,,100.00\n2026-11-03,A,4.00,96.00\n"
    )
    assert (movements(statement.rows), statement.reconciles) == (["out 4.00"], True)


def test_rows_that_do_not_add_up_go_in_with_a_warning(found):
    statement, caution = found(
        "Date,Text,Amount,Balance\n2026-11-03,A,-4.00,96.00\n2026-11-05,B,-5.00,80.00\n"
    )
    assert (len(statement.rows), statement.reconciles) == (2, False)
    assert "do not add up" in caution.text


@pytest.mark.parametrize(
    ("headings", "rows", "expected"),
    [
        ("Amount,Fee,Balance", ["-100.00,1.50,898.50"], [("100.00", "1.50")]),
        ("Amount,Fee,Balance", ["-1.00,0,99.00", "-10.00,2.00,89.00"], [("8.00", "2.00")]),
        ("Gross,Fee,Net", ["-5.00,0,-5.00", "-10.00,-0.50,-10.50"], [("10.00", "0.50")]),
        ("Amount,Fee", ["-5.00,0", "0.00,7.99"], [("7.99", "None")]),
    ],
    ids=["on top", "within the amount", "gross and net", "alone"],
)
def test_fees(read, headings, rows, expected):
    content = f"Date,Text,{headings}\n" + "".join(f"2026-11-03,Shop,{row}\n" for row in rows)
    line = read(content)[-1].statement
    assert [(str(line.amount), str(line.fee))] == expected


def test_a_cards_signs_are_asked_for_and_then_its_bill_is_no_income(read):
    with pytest.raises(Unsettled, match="--positive out") as doubt:
        read(CARD)
    assert doubt.value.choice == "positive"
    rows = read(CARD, positive="out")
    assert movements(rows) == ["out 12.00", "out 30.00", "out 15.00", "in 150.00"]
    assert [row.statement.is_own for row in rows] == [False, False, False, True]
    assert movements(read(f"Lotus Credit Card\n{CARD}")) == movements(rows)


def test_words_tell_an_account_with_much_income_from_a_card(read):
    content = CARD.replace("FERN BOOKS", "SALARY").replace("TUNE CLUB", "CASH DEPOSIT")
    assert movements(read(content))[0] == "in 12.00"


def test_a_balance_that_rises_with_spending_is_a_debt(read):
    rows = read("Date,Text,Debit,Balance\n2026-11-03,A,4.00,14.00\n2026-11-04,B,5.00,19.00\n")
    assert (rows[1].statement.balance, rows[1].statement.balance_kind) == (-19, "owed")


@pytest.mark.parametrize(
    ("content", "choice", "given", "expected"),
    [
        (
            "2026-11-03,Shop,4.00, / 2026-11-04,Work,,9.00",
            "columns",
            "date,narration,debit,credit",
            ["out 4.00", "in 9.00"],
        ),
        (
            "2026-11-03,Shop,-4.00,-5.20 / 2026-11-04,Cafe,-9.00,-9.70",
            "columns",
            "date,narration,-,amount",
            ["out 5.20", "out 9.70"],
        ),
        ("Date,Name,Temp / 2026-11-03,Oslo,-4.5", "columns", "date,party,amount", ["out 4.50"]),
        ("Date,Description,Amount / 2026-11-03,Shop,4.00", "positive", "out", ["out 4.00"]),
        ("Date;Description;Debit / 2026-11-03;Shop;1.234", "decimal_mark", ",", ["out 1234.00"]),
    ],
)
def test_a_doubt_names_the_choice_that_settles_it(read, save, content, choice, given, expected):
    assert not is_document(save(lines(content)))
    with pytest.raises(Unsettled, match=f"--{choice.replace('_', '-')}") as doubt:
        read(lines(content))
    assert doubt.value.choice == choice
    assert "Shop" not in str(doubt.value)
    assert movements(read(lines(content), **{choice: given})) == expected


def test_whole_numbers_that_could_be_cents_are_warned_of(read, cautions):
    content = "date,amount,name\n2026-11-03,-1250,Shop\n"
    assert "--minor-units" in cautions(content)
    assert not cautions(content, currency="JPY")
    assert not cautions(content, minor_units=False)
    assert movements(read(content, minor_units=True)) == ["out 12.50"]
    with pytest.raises(InvalidInput, match="have decimals"):
        read(content.replace("1250", "12.50"), minor_units=True)


@pytest.mark.parametrize(
    "content",
    [
        "Name,Joined,Salary / Asha Rao,2021-03-04,52000.00 / Ines Varga,2022-05-06,61000.00",
        "Course,Starts,Credits / Algebra,2026-09-01,5 / Botany,2026-09-02,10",
        "Date,Visitors,Signups / 2026-11-03,120,4 / 2026-11-04,135,7",
    ],
)
def test_other_tables_with_dates_and_numbers_are_documents(tmp_path, content):
    (path := tmp_path / "table.csv").write_text(lines(content))
    assert is_document(path)


def test_a_year_of_two_digits_may_come_first(read):
    rows = read("".join(f"26-11-{day};Shop;-4,50\n" for day in ("03", "04", "17")))
    assert [str(row.received_at.date()) for row in rows][::2] == ["2026-11-03", "2026-11-17"]


def test_the_other_partys_account_is_not_the_owners(read):
    rows = read(
        "Date,Text,IBAN,Amount\n2026-11-03,A,DE02120300000000202051,-4.00\n"
        "2026-11-04,B,DE02500105170137075030,-5.00\n"
    )
    assert [row.statement.account for row in rows] == [None, None]


def test_an_encoding_can_be_named(read):
    content = "Date;Description;Amount\n2026-11-03;Šarūnas Žemaitis;-300,00\n".encode("cp1257")
    assert read(content, encoding="cp1257")[0].statement.narration == "Šarūnas Žemaitis"


def test_a_header_with_no_rows_is_refused(refusal):
    assert "holds no transaction" in refusal("Date,Description,Amount\n")


def test_a_table_over_the_limits_is_refused(read, monkeypatch):
    wide = "".join(f"{row}{',x' * 601}\n" for row in CARD.splitlines())
    with pytest.raises(TooLarge, match="500 columns"):
        read(wide)
    monkeypatch.setattr("coatcheck.formats.statements.model.MAX_STATEMENT_ROWS", 3)
    with pytest.raises(TooLarge, match="over 3 rows"):
        read(CARD)


def test_a_bad_amount_costs_its_own_row_also_with_no_header_above_it(read):
    rows = "2026-11-03,Shop,{}\n2026-11-04,Cafe,-4.50\n2026-11-05,Taxi,-9.00\n".format("#REF!")
    expected = ["its amount is not a number", "out 4.50", "out 9.00"]
    assert movements(read(rows)) == movements(read(f"Date,Text,Funds Out\n{rows}")) == expected


def test_a_spreadsheets_numbers_for_days_need_no_heading(read):
    [row] = read("46329,-45.10,Shop\n")
    assert (str(row.received_at.date()), movements([row])) == ("2026-11-03", ["out 45.10"])
