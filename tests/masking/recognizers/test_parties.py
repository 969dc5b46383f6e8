import pytest

from tests.masking.marks import BALANCED, remarked, unmarked
from tests.masking.strictly import strictly, values

NAMES = ("receiver", "sender", "person", "term")
TEMPLATES = [
    "Rs 50 paid to {} on 09-03-25. Ref 507112398845",
    "Rs 50 spent on card XX4417 at {}. Avl Bal Rs 70",
    "Sent Rs.50\nFrom A/c XX4417\nTo {}\nOn 09/03/25",
    "Spent INR 50\nCard XX4417\n09-03-25\n{}\nAvl Limit INR 70",
    "A/c XX4417 debited Rs 50. UPI/507112398845/{}/Payment",
    "Acct XX4417 debited for Rs 50 on 09-Mar-25; {} credited.",
    "Debit: NGN 50.00\nBeneficiary: {}\nBal: NGN 70.00",
]
PARTIES = [
    *("Ravi Kumar", "RAVI KUMAR", "ravi kumar", "T R ZORBANI", "S. P. Zorbani", "Zorb Limi"),
    *("Green Table", "GREEN TABLE", "green table", "SAVE MORE", "Oak & Fern", "House of Zorb"),
    *("ZORB CASH", "Zorb Online", "zorbshop.com", "ZORBMARTPUNE", "RA** KU***", "Иван Зорбов"),
]


@pytest.mark.parametrize("party", PARTIES)
@pytest.mark.parametrize("template", TEMPLATES)
def test_one_party_is_one_receiver(template, party):
    names = [found for found in values(template.format(party)) if found[0] in NAMES]
    assert names == [("receiver", party)]


def test_a_plain_payment_gives_three_values_and_nothing_else():
    text = "Payment of Rs. 1,250.50 to Ravi Kumar for dinner was successful. Ref ID: 8839201."
    expected = [("amount", "1,250.50"), ("receiver", "Ravi Kumar"), ("refid", "8839201")]
    assert values(text) == values(text, BALANCED) == expected


@pytest.mark.parametrize(
    ("example", "kind"),
    [
        ("Rs 50 received from «Jan» on 9 May", "sender"),
        ("Rs 50 paid to «May» on 9 Jan", "receiver"),
        ("«Will» sent you $20", "sender"),
        ("Rs 50 credited by NEFT-N0712345678-«ZORB SYSTEMS LTD»", "sender"),
        ("Refund of Rs 50 at «ZORB MART» is done", "sender"),
        ("A purchase of $5 from «Zorb» was approved", "receiver"),
        ("Rs 50 spent at «CREDIT ZORB» on your credit card", "receiver"),
        ("You paid «green table» $5", "receiver"),
        ("Rs 50 received from «SENDER NAME» on 9 May", "sender"),
        ("Rs 50 spent at «7-ZORB» today", "receiver"),
        ("AED 5 spent at «ZORB CAFE,DUBAI ARE». Thank you", "receiver"),
        ("Desc: TRF TO «SUNDAY ZORBEKE»\nAmt: NGN 50.00", "receiver"),
        ("Rs 50 paid to «Amazon Pay» on 9 May", "receiver"),
        ("Ksh50.00 received from 254700000123 - «ASHA ZORBI» on 9/3/25", "sender"),
        ("Rs 50 debited, mandate of «BAJAJ FINSERV LTD». Thank you", "receiver"),
        ("Оплата 500р. «Зорб и зорбик». Баланс 900р", "receiver"),
        ("Dear «Bill», your account was debited by Rs 50", "person"),
        ("आपके खाते से 50 रुपये «रमेश भंडार» को भेजे गए", "receiver"),
        ("حوالة واردة بمبلغ 50 ريال من «علي ناصر»", "sender"),
        ("Compra de $50.000 en «la casa grande» con tu tarjeta", "receiver"),
        ("Перевод 500р от «Анна К». Баланс 900р", "sender"),
    ],
)
def test_a_party_has_the_direction_of_its_payment(example, kind):
    assert strictly(example, *NAMES) == example
    assert [found for found, _ in values(unmarked(example)) if found in NAMES] == [kind]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Customer, Rs 50 was debited from your HDFC Bank Credit Card XX4417. -HDFC Bank",
        "Rs 50 moved to Savings Account XX4417 via Net Banking. Not You? Reply STOP",
        "Pay Rs 50 by 9 May to avoid a late fee. Never share your OTP.",
        "Rs 50 withdrawn at SBI ATM on 09-03-25. Available Balance Rs 70",
        "Salary of AED 900.00 for May credited to your Emirates NBD account",
    ],
)
def test_a_message_without_a_party_keeps_all_its_words(text):
    assert [found for found in values(text) if found[0] in NAMES] == []


def test_balanced_finds_a_bank_message_inside_a_long_prompt():
    prose = "The Green Table pattern is described in the Style Guide. " * 15
    example = f"{prose}\n\nCard XX4417 debited Rs 50 on 09-03-25\n«Blue Door»\nBal Rs 70\n\n{prose}"
    assert remarked(example, *NAMES) == example


@pytest.mark.parametrize(
    "example",
    [
        "Move the files from Google Drive to Dropbox at Step Two.",
        "The Open Data team paid $5 a month for Cloud Storage.",
        "I paid $50 to «Zorb Traders» for Garden Tools.",
    ],
)
def test_balanced_guesses_no_party_in_prose(example):
    assert remarked(example, *NAMES) == example


@pytest.mark.parametrize(
    "example",
    [
        "Rs 40 debited. UPI/DR/507112398845/«Golu Pan Ho»",
        "Card XX4417 charged EUR 9.50 for «ZORB.DE»",
        "We declined a £8.99 payment to «Zorbix UK» because of a limit",
        "Rs 40 sent to «Tarun Zorb» Value date 09-03-25",
        "Paiement de 12,00 EUR chez «la bonne table» carte X4417",
        "شراء بمبلغ 50 ريال لدى «البيت الجديد» بطاقة 4417",
        "आपके खाते XX4417 से 500 रुपये «सरकारी दवा दुकान» को भेजे गए",
        "Покупка 450р «Добрый вечер» Баланс 300р",
        "Rs 500 withdrawn@ «KOCHI» from A/c XX4417",
        "Rs 500 spent@«ZORB» on card XX4417",
    ],
)
def test_a_name_is_masked_to_its_end_and_no_further(example):
    assert strictly(example, "receiver", "sender", "term", "upi") == example
