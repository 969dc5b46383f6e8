"""Imports are listed and undone, and statements add each payment once."""

import json
from decimal import Decimal

import pytest

from coatcheck.admin.erasure import forget
from coatcheck.errors import InvalidInput
from coatcheck.formats.rows import Choices
from coatcheck.formats.sources import HeldFile
from coatcheck.ingest.history import list_imports, undo_import
from coatcheck.ingest.imports import import_files
from coatcheck.ledger.listing import correct_entry
from coatcheck.ledger.records import Correction
from coatcheck.retrieval.documents.catalogue import list_sources
from coatcheck.retrieval.queries.sources import Scoping
from tests.support.documents import pdf
from tests.support.ledger import YEAR, Ledger
from tests.support.statements import ofx


class Importer(Ledger):
    def take(self, content, name="statement.csv", **choices):
        file = HeldFile(name, content.encode() if isinstance(content, str) else content)
        return import_files(self.services.intake(), self.caller, [file], Choices.of(**choices))

    def imports(self):
        return list_imports(self.services.store, self.caller)

    def undo(self, report):
        return undo_import(self.services.ledgers, self.caller, report.files[0].import_id)

    def amounts(self):
        return sorted(int(Decimal(entry.amount)) for entry in self.entries().values())

    def state(self):
        return self.entries(), self.accounts(), self.unread(), self.check()


@pytest.fixture
def owner(open_services):
    return Importer(open_services(embedding_model="none"))


def table(*rows, header="Date,Description,Debit"):
    """Each row is a day of November 2026, a name and an amount."""
    return f"{header}\n" + "".join(f"2026-11-{d:02},{name},{sum_}.00\n" for d, name, sum_ in rows)


EARLY = [(1, "FERN BOOKS", 11), (3, "ORBIT TAXI", 12), (5, "TUNE CLUB", 13)]
LATE = [(5, "TUNE CLUB", 13), (7, "PALM GROCER", 14)]


def test_undoing_restores_the_ledger_exactly(owner):
    owner.add(*YEAR, ("bare", "LOTUSB", "2025-12-05T10:00", "A/c XX9034 debited by 75.00"))
    before = owner.state()
    report = owner.take(
        "HDFC Bank account XX4417\nDate,Narration,Debit (INR),Credit (INR),Balance\n"
        "2025-10-05,SWIGGY,450.50,,9000.00\n2025-10-20,CHAI POINT,20.00,,8980.00\n"
    )
    assert owner.state() != before

    assert owner.undo(report).messages == 2
    assert owner.state() == before
    assert owner.imports() == []


def test_overlapping_statements_add_each_row_once_and_each_keeps_its_own(owner):
    first, second = owner.take(table(*EARLY), "a.csv"), owner.take(table(*LATE), "b.csv")
    assert (second.added, second.duplicates, len(owner.accounts())) == (1, 1, 1)
    assert [(i.name, i.added, i.duplicates) for i in owner.imports()] == [
        ("b.csv", 1, 1),
        ("a.csv", 3, 0),
    ]
    owner.undo(first)
    assert owner.amounts() == [13, 14]
    owner.undo(second)
    assert owner.amounts() == []


def test_a_second_equal_payment_of_a_day_is_added(owner):
    owner.take(table(*EARLY))
    owner.take(table(EARLY[2], *LATE), "b.csv")
    assert owner.amounts() == [11, 12, 13, 13, 14]


def test_one_account_in_two_formats_adds_each_row_once(owner):
    owner.take(table(*EARLY, LATE[1]))
    rows = [("a", 1, -11, "Fern"), ("b", 4, -12, "POS 77"), ("c", 5, -13, "x"), ("d", 9, -15, "y")]
    owner.take(ofx(*rows[:3], ("e", 7, -14, "z"), rows[3]), "bank.ofx")
    assert (owner.amounts(), len(owner.accounts())) == ([11, 12, 13, 14, 15], 1)


def test_the_banks_own_ids_tell_rows_apart(owner):
    owner.take(ofx(("a", 3, -11, "PENDING FERN")), "a.ofx")
    owner.take(ofx(("a", 3, -11, "FERN BOOKS")), "b.ofx")
    assert owner.amounts() == [11]
    owner.take(ofx(("b", 3, -11, "PENDING FERN")), "c.ofx")
    owner.take(ofx(("a", 3, -11, "PENDING FERN"), account="55509902"), "d.ofx")
    assert owner.amounts() == [11, 11, 11]


@pytest.mark.parametrize(
    "other",
    [
        table(EARLY[1], header="Datum,Omschrijving,Debet"),
        table((2, "KIOSK", 21), EARLY[1], (4, "BAKERY", 22)),
        "Teak Bank\n" + table(EARLY[1]),
    ],
    ids=["another layout", "other rows around it", "another bank's name"],
)
def test_another_banks_equal_row_is_another_payment(owner, other):
    owner.take("Lotus Bank\n" + table(*EARLY))
    owner.take(other)
    assert (owner.amounts().count(12), len(owner.accounts())) == (2, 2)


def test_the_owner_can_say_that_it_is_one_account(owner):
    owner.take(table(*EARLY), "a.csv")
    other = table((2, "KIOSK", 21), EARLY[1], (4, "BAKERY", 22))
    assert "--account" in owner.take(other, "b.csv").warnings[0]
    owner.take(other, "b.csv", account="a.csv")
    assert (owner.amounts(), len(owner.accounts())) == ([11, 12, 13, 21, 22], 1)


@pytest.mark.parametrize(
    "content",
    [
        "Date,Description,Debit,Credit\n03/04/2026,FERN BOOKS,45.00,\n",
        "id,date,text\nm1,03/04/2026 10:00,Paid Rs 45 to Fern Books\n",
    ],
    ids=["a statement", "messages"],
)
def test_another_date_order_replaces_the_first_reading(owner, content):
    owner.take(content, date_order="month-first")
    report = owner.take(content, "copy.csv", date_order="day-first")
    assert [str(entry.date) for entry in owner.entries().values()] == ["2026-04-03"]
    assert (report.files[0].outcome, len(owner.imports())) == ("replaced", 1)
    assert owner.take(content).duplicates == 1


def test_the_same_reading_or_a_failed_one_keeps_the_corrections(owner):
    content = "Date,Description,Debit\n23/04/2026,FERN BOOKS,45.00\n"
    owner.take(content)
    [entry] = owner.entries()
    correct_entry(owner.services.ledgers, owner.caller, entry, Correction(category="health"))
    assert owner.take(content, date_order="day-first").duplicates == 1
    assert owner.take(content, date_order="month-first").refused_files == 1
    assert owner.entries()[entry].category == "health"


def test_a_layout_is_remembered_until_its_import_is_undone(owner):
    card, next_month = (table(*rows, header="Date,Description,Amount") for rows in (EARLY, LATE))
    assert owner.take(card).problems[0].choice == "positive"
    first, second = owner.take(card, positive="out"), owner.take(next_month)
    assert [entry.direction for entry in owner.entries().values()] == ["out"] * 4
    assert "with its own `--positive`" in second.warnings[0]

    account = "Date,Description,Amount\n2026-12-01,A,-1.00\n2026-12-02,B,-2.00\n2026-12-03,C,9.00\n"
    assert owner.take(account).files[0].statements[0].money_out == 3
    owner.undo(first)
    owner.undo(second)
    assert owner.take(next_month).refused_files == 1


def test_a_cards_bill_and_refund_are_no_income_and_a_fee_is_kept(owner):
    owner.take(
        "Date,Description,Amount,Fee\n2026-11-03,FERN BOOKS,12.00,0.50\n"
        "2026-11-04,FERN BOOKS,-5.00,\n2026-11-06,ONLINE PAYMENT,-150.00,\n",
        positive="out",
    )
    entries = sorted(owner.entries().values(), key=lambda entry: entry.date)
    assert [(e.direction, e.is_refund) for e in entries] == [
        ("out", False),
        ("in", True),
        ("own", False),
    ]
    assert Decimal(entries[0].fee) == Decimal("0.5")
    assert [account.kind for account in owner.accounts().values()] == ["card"]


def test_what_an_app_has_posted_too_stays(owner):
    messages = [{"id": name, "text": f"Paid Rs 1{n} to {name}"} for n, name in enumerate("ABC")]
    owner.add(("A", None, None, messages[0]["text"]))
    report = owner.take(json.dumps(messages))
    owner.add(("B", None, None, messages[1]["text"]))
    assert owner.undo(report).messages == 1
    assert owner.entries().keys() == {"A", "B"}


def test_undoing_a_document_brings_back_the_version_before(owner):
    def active():
        return [s.id for s in list_sources(owner.services.store, owner.caller, Scoping())]

    owner.take("# Leave\n\nTwenty days.", "leave.md")
    before, report = active(), owner.take("# Leave\n\nThirty days.", "leave.md")
    assert [each.name for each in owner.imports()] == ["leave.md", "leave.md"]
    assert owner.undo(report).documents == 1
    assert active() == before


def test_a_pdf_that_does_not_reconcile_stays_a_document_and_says_so(owner):
    rows = [[(20, f"1{n}/11/2026"), (100, "FERN"), (300, "4.00"), (400, "9.00")] for n in (3, 4, 5)]
    report = owner.take(pdf(rows), "bank.pdf")
    assert (report.files[0].taken_as, owner.entries()) == ("document", {})
    assert "bank.pdf was kept as a document" in report.warnings[0]


def test_forgetting_a_value_takes_it_out_of_the_record_of_imports(owner):
    owner.take(table(*EARLY), "Ilse Varga.csv")
    forget(owner.services.ledgers, owner.caller, "value", "Ilse Varga")
    assert owner.imports() == []
    assert owner.take(table(*EARLY)).duplicates == 3


@pytest.mark.parametrize(
    "choices",
    [{"columns": "date,sum"}, {"columns": "date"}, {"encoding": "hex"}, {"currency": "dollars"}],
)
def test_a_choice_that_means_nothing_is_refused(owner, choices):
    with pytest.raises(InvalidInput):
        owner.take(table(*EARLY), **choices)


def test_the_commands_report_list_and_undo(run, tmp_path, monkeypatch):
    monkeypatch.setenv("COATCHECK_EMBEDDING_MODEL", "none")
    (path := tmp_path / "bank.csv").write_text(
        "Date,Text,Amount (EUR),Balance\n2026-11-03,A,-4.00,96.00\n2026-11-05,B,5.00,101.00\n"
    )
    assert (
        "Account bank.csv, 2026-11-03 to 2026-11-05: 2 rows, EUR 5.00 in, EUR 4.00 out. "
        "It reconciles with its balances."
    ) in " ".join(run("import", path).stderr.split())
    [listed] = json.loads(run("imports", "list", "--json").stdout)
    assert listed["id"] in run("imports", "list").stdout
    assert run("imports", "undo", listed["id"]).stdout == "Took out 2 messages.\n"
    assert "no import with that id" in run("imports", "undo", listed["id"], exits=1).stderr
