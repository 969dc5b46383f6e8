# ruff: noqa: E501 - a message reads best on one line
import json
from datetime import date

import pytest

from coatcheck.ledger.standing import list_bills, list_recurring


def bills(ledger):
    return [
        (bill.amount, str(bill.due), bill.paid)
        for bill in list_bills(ledger.services.ledgers, ledger.caller)
    ]


def recurring(ledger, **options):
    found = list_recurring(ledger.services.ledgers, ledger.caller, **options)
    return {each.party: each for each in found}


def debit(day, amount, party):
    text = f"Rs {amount} debited from A/c XX9034 to {party}"
    return f"{party} {day}", "LOTUSB", f"{day}T10:00", text


POWER = "Your River Power bill of Rs 1,840.00 is due on 05-Jan-2026"
CARD = "Your Lotus Bank Credit Card XX7315 statement: total due Rs 12,400.00, minimum due Rs 620.00, due by 18-Jan-2026."


@pytest.mark.parametrize(
    ("text", "amount", "due"),
    [
        (POWER, "1840.00", "2026-01-05"),
        (CARD, "12400.00", "2026-01-18"),
        ("Min amt due Rs 300, total amt due Rs 6,000 on card XX7315. Pay by 09/01/2026", "6000", "2026-01-09"),
        ("EMI of Rs 4,250 for your loan is due on 5 Jan. Please keep sufficient balance.", "4250", "2026-01-05"),
        ("Your Fernet broadband bill of $59.99 is due tomorrow.", "59.99", "2025-12-29"),
    ],
)  # fmt: skip
def test_a_reminder_gives_an_amount_and_a_date_and_is_no_payment(ledger, text, amount, due):
    ledger.add(("bill", "BILLER", "2025-12-28T09:00", text))
    assert bills(ledger) == [(amount, due, False)]
    assert ledger.entries() == {}


def test_reminders_are_one_bill_and_a_payment_settles_it(ledger):
    ledger.add(*((f"r{d}", "RIVERP", f"2025-12-{d}T09:00", POWER) for d in (20, 25, 30)))
    ledger.add(debit("2025-12-31", "1,840.00", "FERN BOOKS STORE"))
    ledger.add(debit("2026-01-02", "1,840.00", "RIVER POWER"))

    [bill] = list_bills(ledger.services.ledgers, ledger.caller)

    assert (bill.party, bill.paid_on) == ("River Power", date(2026, 1, 2))
    assert (bill.message_ids, bill.payment_ids) == (
        ["r20", "r25", "r30"],
        ["RIVER POWER 2026-01-02"],
    )
    assert ledger.result("bills()") == "none"


def test_one_payment_settles_one_bill(ledger):
    ledger.add(
        ("old", "RIVERP", "2025-11-25T09:00", POWER.replace("Jan-2026", "Dec-2025")),
        debit("2025-12-03", "1,840.00", "RIVER POWER"),
        ("new", "RIVERP", "2025-12-25T09:00", POWER),
    )
    assert bills(ledger) == [("1840.00", "2026-01-05", False), ("1840.00", "2025-12-05", True)]


def test_a_cards_bill_is_open_until_all_of_it_is_paid(ledger):
    paid = "Payment of Rs {} received towards your Lotus Bank Credit Card XX7315"
    ledger.add(
        ("bill", "LOTUSB", "2025-12-28T09:00", CARD),
        ("least", "LOTUSB", "2026-01-02T09:00", paid.format("620.00")),
    )
    assert ledger.result('bills(show="amount")') == "INR 11,780.00"

    ledger.add(("rest", "LOTUSB", "2026-01-09T09:00", paid.format("11,780.00")))
    assert bills(ledger) == [("12400.00", "2026-01-18", True)]


def test_what_comes_round_has_a_next_date_and_its_change_of_price(ledger):
    prices = {"08": 499, "09": 499, "10": 499, "11": 649, "12": 649}
    salary = "Rs 52,000 credited to A/c XX9034 by LANTERN LABS towards salary for {}"
    ledger.add(
        *(debit(f"2025-{month}-07", price, "STREAMLEAF") for month, price in prices.items()),
        *(debit(f"2025-0{month}-15", 900, "IRON GYM") for month in (3, 4, 5)),
        *(debit(f"2025-{day}", 240, "CHAI POINT") for day in ("09-02", "09-19", "11-28")),
        *(
            (name, "LOTUSB", f"2025-{month}-01T09:00", salary.format(name))
            for month, name in (("10", "SEP"), ("11", "OCT"), ("12", "NOV"))
        ),
    )
    found = recurring(ledger)

    assert found.keys() == {"STREAMLEAF", "LANTERN LABS"}
    streaming, pay = found["STREAMLEAF"], found["LANTERN LABS"]
    assert (streaming.amount, streaming.every, streaming.next) == (
        "649.00",
        "month",
        date(2026, 1, 7),
    )
    assert (streaming.previous_amount, streaming.changed_on) == ("499.00", date(2025, 11, 7))
    assert (pay.kind, pay.direction, pay.next) == ("salary", "in", date(2026, 1, 1))
    assert not recurring(ledger, with_ended=True)["IRON GYM"].active
    assert ledger.result('recurring(show="amount")') == "INR 649.00"


def test_the_commands_give_the_documented_fields(run, tmp_path):
    rows = [
        ("bill", "RIVERP", "2025-12-28T09:00", POWER),
        *(debit(f"2025-{month}-07", 499, "STREAMLEAF") for month in (10, 11, 12)),
    ]
    fields = ("id", "sender", "received_at", "text")
    inbox = tmp_path / "inbox.json"
    inbox.write_text(json.dumps([dict(zip(fields, row, strict=True)) for row in rows]))
    run("import", inbox)

    [bill] = json.loads(run("ledger", "bills", "--json").stdout)
    [each] = json.loads(run("ledger", "recurring", "--json").stdout)

    assert [bill[name] for name in ("party", "amount", "currency", "due", "paid")] == ["River Power", "1840.00", "INR", "2026-01-05", False]  # fmt: skip
    assert [each[name] for name in ("party", "amount", "currency", "every", "next")] == ["STREAMLEAF", "499.00", "INR", "month", "2026-01-07"]  # fmt: skip
    assert "no payment seen" in run("ledger", "bills").stdout
    assert "2026-01-07" in run("ledger", "recurring").stdout
