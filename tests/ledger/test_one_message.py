"""One message alone, from a bank that nobody has told the ledger about."""
# ruff: noqa: E501 - a message reads best on one line

from datetime import date

import pytest

from coatcheck.ledger.reading.facts import REASONS, Doubt

WHEN = "2026-11-02T10:00"


@pytest.fixture(params=[None, "LOTUSB"])
def entry_of(request, ledger):
    def entry_of(text):
        ledger.add(("it", request.param, WHEN, text))
        return ledger.entries().get("it")

    return entry_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Credit Card Purchase Card No XX4471 AED 87.50 PALM GROCER Available Balance AED 4,000.00 Your November statement due date is 25/11/2026", "out AED 87.50"),
        ("Pokupka 640r BEREZKA", "out RUB 640"),
        ("Pokupka 640r BEREZKA Balans 8200r", "out RUB 640"),
        ("Priliv 52.000,00 RSD, MARKO LIPIC", "in RSD 52000.00"),
        ("Contul tau a fost alimentat cu 1.200,00 lei", "in RON 1200.00"),
        ("Vásárlás: 4 590 Ft, HÁRS PÉKSÉG", "out HUF 4590"),
        ("ჩარიცხვა: 240.00 GEL, ნინო ბერიძე", "in GEL 240.00"),
        ("כרטיסך 4471 חויב בסך 89.90 ₪ במכולת אלון", "out ILS 89.90"),
        ("Aankoop van R245.00 by KAREE SLAGHUIS, kaart 4471. Beskikbaar R1,900.00", "out ZAR 245.00"),
        ("Betaling van R700.00 ontvang van P BOTHA in rek 4471", "in ZAR 700.00"),
        ("Rs 1,200.00 at FERN BOOKS on card XX4471. Cashback of Rs 12 credited.", "out INR 1200.00"),
        ("Card XX4471 Rs 1,210.00 FERN BOOKS. Points received: 24", "out INR 1210.00"),
        ("Card XX4471 purchase 41.00 FERN BOOKS. OTB AED 9,300.00", "out AED 41.00"),
        ("Cпиcaниe 700.00 RUR. Kapтa *4471. Дocтупнo 9000 RUR", "out RUB 700.00"),
        ("Zůstatek se snížil o 145,00 Kč. Dostupný zůstatek 8 918,07 Kč.", "out CZK 145.00"),
        ("Вам перевод 700 руб. от Ивана И.", "in RUB 700"),
    ],
)  # fmt: skip
def test_it_is_read(entry_of, text, expected):
    entry = entry_of(text)
    assert f"{entry.direction} {entry.currency} {entry.amount}" == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zarahuvannya: 2500.00 hrn. Zalyshok 6100.00 hrn", {"currency": "UAH", "balance": "6100.00", "party": None}),
        ("Sent UGX 20,000 to PETER OKELLO. Fee paid 250. Balance UGX 61,000", {"fee": "250", "category": "transfers"}),
        ("You have sent TZS 21,000 to JUMA SAID Total fee TZS 350. Balance TZS 61,000", {"party": "JUMA SAID"}),
        ("Rs 642.00 debited from TMCB A/c XX4471. Avl Bal Rs 9,000 - TMCB", {"party": None}),
        ("Rs 2,000.00 debited from Lotus Bank A/c XX9034", {"party": None, "bank": "Lotus Bank"}),
        ("Confirmed. Withdraw Ksh3,000.00 from 20417 - BAOBAB SHOP. New balance is Ksh1,200.00", {"category": "cash"}),
        ("Airtime of GHS 20.00 bought for ****2184. Balance GHS 460.00", {"category": "airtime"}),
        ("Rs 450.00 debited from A/c XX9034 on 30-Oct-2026 to FERN BOOKS", {"date": date(2026, 10, 30)}),
        ("Rs 450.00 debited from A/c XX9034 on 01/11/26 to FERN BOOKS", {"date": date(2026, 11, 1)}),
        ("Rs 450.00 debited from A/c XX9034 for the bill dated 25-Oct-2026", {"date": date(2026, 11, 2)}),
        ("Rs 90 spent on card XX4471 at FERN BOOKS. Avl limit Rs 900", {"balance": None}),
    ],
)  # fmt: skip
def test_its_details_are_read(entry_of, text, expected):
    entry = entry_of(text)
    assert {name: getattr(entry, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("sender", "text", "doubt"),
    [
        (None, "Hyvitys 230,00 EUR, card *4471 at FERN BOOKS. Saldo 900,00 EUR", Doubt.DIRECTION),
        (None, "Zorbani 450,00 EUR KELMO TAVI", Doubt.DIRECTION),
        ("Kelmo", "Zorbani 450,00 € kelmo tavi", Doubt.DIRECTION),
        ("LOTUSB", "Zorbani *4471 kelmo 450 tavira", Doubt.UNCLEAR),
        ("+919000055501", "Dear customer, Rs 48,500 has been credited to your A/c XX4471. Verify at kyc-update.example/a", Doubt.SENDER),
    ],
)  # fmt: skip
def test_what_is_not_understood_is_a_doubt_with_its_reason(ledger, sender, text, doubt):
    ledger.add(("it", sender, WHEN, text))
    assert ledger.entries() == {}
    assert [message.reason for message in ledger.unread()] == [REASONS[doubt]]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Rs 200 credited to your Fern Fashion wallet. Shop before Sunday!", "offer"),
        ("Good news: Rs 3,00,000 loan amount credited in 5 mins to your A/c. Tap teak.example/l", "offer"),
        ("Dear member, your PF contribution of Rs 3,600 for Oct 2026 has been received. Passbook balance Rs 2,40,000", "pension"),
        ("481920 is your OTP for INR 9,999 at FERN BOOKS", "code"),
        ("Your bill of Rs 1,840.00 is due on 25/11/2026", "reminder"),
        ("Otkaz: 700.00 RUB SHOP. Nedostatochno sredstv", "declined"),
    ],
)  # fmt: skip
def test_a_non_payment_is_named_and_gives_no_entry_doubt_or_account(ledger, text, name):
    ledger.add(("it", "LOTUSB", WHEN, text))
    assert (ledger.entries(), ledger.unread(), ledger.accounts()) == ({}, [], {})
    assert ledger.check().non_payments == {name: 1}


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("Oplata po karte *4419 na summu 712 rub. 05 kop. v BEREZKA", ("out", "712.05")),
        ("Kredit Lotus Bank: *3075 oplata 640.00 RUB BEREZKA ost. 9044.61 RUB", ("out", "640.00")),
        ("Lotus-Kredit: Pokupka 640.00 RUB. Karta *1123. Ost 2094.10 RUB", ("out", "640.00")),
        ("Thank you for paying Rs.2,615.00 to your Lotus card XX1907", ("own", "2615.00")),
        ("Просрочен платеж 5600 руб. Начисляются пени", None),
    ],
)
def test_spelt_cents_a_banks_name_and_arrears(ledger, text, moved):
    ledger.add(("one", "LOTUSB", "2026-10-05T10:00", text))
    assert [(e.direction, e.amount) for e in ledger.entries().values()] == [moved] * bool(moved)
