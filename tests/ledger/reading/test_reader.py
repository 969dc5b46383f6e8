from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.ledger.reading.facts import Balance, NonPayment, Payment, Reading, Topic
from coatcheck.ledger.reading.reader import MAX_CHARACTERS, read_message
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy

DETECTOR = Detector(Policy())
LIMIT_LEFT = Balance(Decimal(900), "INR", "available")
PHONE = "+919000055501"


def read(text, sender=None, *, outgoing=False):
    findings = DETECTOR.detect(text, Context(Profile.STRICT, is_question=False))
    return read_message(text, findings, sender, outgoing=outgoing)


def moved(text, sender=None):
    payment = read(text, sender).payment
    return payment and (payment.direction, payment.amount)


def test_a_debit_gives_every_fact():
    reading = read(
        "Rs.2,150.00 debited from a/c XX7310 to Leela Menon on 04-06-25. UPI Ref 515500332211. "
        "Fee Rs.5.00. Avl Bal Rs.9,400.25",
        "JD-HDFCBK-S",
    )
    assert reading == Reading(
        Topic.PAYMENT,
        Payment(
            "out",
            Decimal(2150),
            "INR",
            "Leela Menon",
            "515500332211",
            Decimal(5),
            category="transfers",
            is_clear=True,
        ),
        Balance(Decimal("9400.25"), "INR"),
        "HDFC Bank",
        "7310",
        "account",
    )


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("Acct XX310 debited for Rs 75.00; LEELA STORES credited.", "75"),
        ("NEFT of INR 900 has been credited to the beneficiary. UTR N155500332211", "900"),
        ("Leela Menon has received Rs 900 from your A/c XX7310.", "900"),
        ("Your credit card XX7310 was used for AED 14.50 at PALM KIOSK.", "14.50"),
        ("We have received your payment of Rs 410 for broadband. Receipt 7700123.", "410"),
        ("Avl limit Rs 80,000 after Rs 320 spent on card XX7310 at PALM KIOSK.", "320"),
        ("Acct: 004****310\nDR Amt: 6,100.00\nBal: 9,000.00 CR", "6100"),
        ("A/c XX7310\n-640.00\nBal 9,000.00", "640"),
        ("Card XX7310 INR 88.00 at PALM KIOSK. Avl limit INR 5,000", "88"),
        ("You spent EUR 20.00 (GBP 17.10) at Palm Kiosk.", "20"),
        ("SMS charges of Rs 17.70 debited from A/c XX7310. Bal Rs 400", "17.70"),
        ("Rs 250 debited from A/c XX7310 as charges for a bounced cheque.", "250"),
        ("Rs 90 debited from A/c XX7310. Never share your OTP. If it failed, call us.", "90"),
        ("Rs 90 paid to Palm Kiosk. Pay your credit card bill here and get 5% off.", "90"),
        ("Payment of Rs 600 at PALM KIOSK successful. Rs 6 cashback credited.", "600"),
        ("Rs 590 debited from A/c XX7310 towards Debit Card annual fee.", "590"),
        ("Debit\nAmt: NGN640.00\nAcc: 004****310\nDesc: refund to Ama", "640"),
        ("Cargo de 2.905,10 EUR", "2905.10"),
        ("Rs 2,90,510.00 out", "290510"),
        ("आपके खाते XX7310 से रु 450 डेबिट किए गए।", "450"),
        ("Aapke khate XX7310 se Rs 450 kat gaye.", "450"),
        ("تم خصم 45 ريال من حسابك 7310", "45"),
        ("Покупка 450р, карта *7310. Баланс: 900р", "450"),
        ("Umetuma Tsh4,500 kwa ASHA JUMA. Salio lako ni Tsh900.", "4500"),
        ("Vous avez payé 450 FCFA. Nouveau solde: 900 FCFA", "450"),
        ("บช X7310 เงินออก 450.00 บาท คงเหลือ 900.00 บาท", "450"),
    ],
)
def test_money_that_left_is_out(text, amount):
    assert moved(text) == ("out", Decimal(amount))


@pytest.mark.parametrize(
    "footer",
    [
        "Get 10% cashback on your next bill payment. T&C",
        "We will never ask for your OTP or PIN.",
        "Enter an OTP only on sites that you trust. Ph 1930",
        "Failed transactions are reversed within five days.",
        "Moving funds between your own accounts costs nothing.",
        "Your total due is Rs 9,100, payable by 12-Jun.",
    ],
)
@pytest.mark.parametrize(
    "record", ["Rs 90 debited from A/c XX7310.", "Txn Rs 90 on card XX7310 at PALM KIOSK."]
)
def test_a_footer_changes_nothing(record, footer):
    assert moved(f"{record} {footer}") == ("out", 90)


@pytest.mark.parametrize(
    "text",
    [
        "A/c XX7310 credited with Rs 700 and debited from a/c XX2002.",
        "Leela Menon sent you $700.00.",
        "Rs 700 transferred to your account XX7310 by Leela Menon.",
        "NEFT of Rs 700 from ORBIT LTD to your A/c XX7310 is successful.",
        "Payment received for GHS 700.00 from AMA OWUSU. Current balance: GHS 900.00",
        "Rs 700 in to x7310, ref 515500332211",
        "Acct: 004****310\nAmt: NGN700.00 CR\nDesc: payment for yams",
        "Interest of INR 700 paid on your deposit XX7310.",
        "Cashback of Rs 700 credited to your credit card XX7310 for a payment.",
        "Tax refund of Rs 700 credited to A/c XX7310.",
        "حوالة واردة\nمبلغ: SAR 700\nالى: 7310",
        "Recibiste $700 de Ana Soto en tu cuenta *7310.",
        "Você recebeu um Pix de R$ 700,00 de Ana Souto.",
    ],
)
def test_money_that_arrived_is_in(text):
    assert moved(text) == ("in", 700)
    assert not read(text).payment.is_refund


@pytest.mark.parametrize(
    "text",
    [
        "Your purchase of Rs 300 on card XX7310 has been reversed.",
        "Rs 300 debited for a failed txn has been credited back to A/c XX7310.",
        "Refund of Rs 300 has been processed and will show in your account in 3 days.",
        "Отмена покупки 300р, карта *7310. Баланс: 900р",
    ],
)
def test_a_refund_is_in_and_marked(text):
    assert moved(text) == ("in", 300)
    assert read(text).payment.is_refund


@pytest.mark.parametrize(
    "text",
    [
        "Payment of Rs 8,000 received on your credit card XX7310.",
        "Thank you, Rs 8,000 has reached your card account x7310",
        "Rs 8,000 debited from A/c XX2002 towards your credit card XX7310.",
        "Rs 8,000 transferred from your savings XX2002 to your account XX7310.",
        "Rs 8,000 added to your wallet using debit card XX7310.",
    ],
)
def test_card_bills_and_moves_between_own_accounts_are_own(text):
    assert moved(text) == ("own", 8000)


@pytest.mark.parametrize(
    "text",
    [
        "Rs 199 will be debited from A/c XX7310 on 09-06-25 for Filmbox.",
        "Your mandate for Rs 199 was successfully created on A/c XX7310.",
        "Payment of Rs 4,000 on card XX7310 is due on 09-06-25. Ignore if paid.",
        "Statement for card XX7310 was sent to your email. Rs 4,000 is due by 09-06-25.",
        "Leela Menon has requested Rs 250 by UPI. Approve in the app.",
        "Txn of Rs 250 on card XX7310 at PALM KIOSK was declined.",
        "Rs 250 debited from A/c XX7310 but the payment failed. It will be reversed.",
        "Refund of Rs 250 has been initiated and will be credited in 5 days.",
        "Spend Rs 5,000 on your card XX7310 and get Rs 500 credited. T&C",
        "Rs 9,000 credited to your game wallet! Claim it now. T&C",
        "Did you make a purchase of $90.00 at PALM KIOSK on card 7310? Reply YES or NO",
        "We declined Rs 250 on card XX7310. No fee was charged.",
        "Invoice due: Rs. 500 for raw materials.",
        "Movie tickets confirmed. No payment.",
        "Покупка 450р отклонена, карта *7310.",
    ],
)
def test_when_no_money_moved_it_is_a_notice(text):
    reading = read(text)
    assert (reading.topic, reading.payment) == (Topic.NOTICE, None)


@pytest.mark.parametrize(
    "text",
    [
        "771204 is the OTP for your payment of Rs 900 at PALM KIOSK on card XX7310.",
        "OTP for Rs 900 to be debited from a/c XX7310 is 771204.",
        "Do not share your OTP 771204 with anyone. Txn of Rs 900.",
        "Your verification code is 771204",
    ],
)
def test_a_code_is_an_otp_whatever_it_quotes(text):
    assert read(text).topic is Topic.OTP


@pytest.mark.parametrize(
    ("text", "sender"),
    [
        ("I paid Rs 500 to Asha, you owe me half", None),
        ("Sent you Rs 500 for the cake", None),
        ("Did the Rs 500 payment go through?", None),
        ("The scan is confirmed for Monday", None),
        ("The lawyer wants Rs 9,000 as payment", None),
        ("bhai kal 500 bhej dena", None),
        ("Paid Rs 500 to Asha", PHONE),
        ("Paid Rs 500 to Asha", "Mum"),
        ("Payment of Rs 500 done", "Leela Menon"),
        ("Bro my account XX7310 got debited Rs 500, what do I do", PHONE),
    ],
)
def test_what_people_write_is_chat(text, sender):
    assert replace(read(text, sender), non_payment=None) == Reading(Topic.CHAT)


def test_what_the_owner_sent_is_chat():
    reading = read("Rs 500 debited from A/c XX7310", outgoing=True)
    assert reading == Reading(Topic.CHAT, non_payment=NonPayment.CHAT)


@pytest.mark.parametrize("sender", [None, "Google Pay", "56070"])
@pytest.mark.parametrize(
    "text",
    [
        "Paid Rs 500 to Asha",
        "Payment of Rs. 500 to Ravi for dinner.",
        "Payment of Rs. 500 to Ravi Kumar for dinner was successful.",
    ],
)
def test_a_terse_receipt_is_a_payment(text, sender):
    assert moved(text, sender) == ("out", 500)


def test_a_bank_may_write_from_a_long_number():
    assert moved("Rs 500 debited from A/c XX7310. Ref 515500332211", PHONE) == ("out", 500)


@pytest.mark.parametrize(
    "text",
    [
        "Rs. #amount_1 debited from a/c #account_1.",
        "Payment of Rs. #amount_1 to #receiver_1 was successful.",
        "Rs 500 debited from A/c XX7310. The transfer was rejected.",
        "A/c XX7310: transaction of Rs 500. Bal Rs 900",
        "Your A/c XX7310 was debited. Fee Rs 5. Bal Rs 900",
    ],
)
def test_a_payment_that_cannot_be_read_is_flagged(text):
    reading = read(text)
    assert (reading.topic, reading.payment) == (Topic.UNREAD, None)


@pytest.mark.parametrize(
    ("text", "fee"),
    [
        ("KES 900 sent to Ama Owusu. Fee KES 12, tax KES 3. New balance KES 50", 15),
        ("Rs 118 debited from A/c XX7310 (fee Rs 100, GST Rs 18)", None),
        ("USD 20 spent on card XX7310 at PALM KIOSK. Fee INR 60", None),
    ],
)
def test_only_charges_on_top_and_in_the_same_currency_are_the_fee(text, fee):
    assert read(text).payment.fee == fee


@pytest.mark.parametrize(
    ("text", "party"),
    [
        ("Dear Leela, Rs 90 credited to your A/c XX7310.", None),
        ("Rs 90 debited from A/c XX7310 to kiosk77@okbank.", "kiosk77@okbank"),
        ("Rs 900 withdrawn at ATM LAKE ROAD from A/c XX7310.", None),
    ],
)
def test_the_party_is_never_the_owner_or_a_cash_machine(text, party):
    assert read(text).payment.party == party


def test_the_two_accounts_are_told_apart():
    reading = read("Rs 90 sent to A/c XX2002 from your A/c XX7310.")
    assert (reading.account, reading.payment.other_account) == ("7310", "2002")


def test_a_mandate_number_is_no_reference():
    text = "Rs 90 debited from A/c XX7310 for Filmbox. UMRN: ORBT7020000000012"
    assert read(text).payment.reference is None


@pytest.mark.parametrize(
    ("text", "balance"),
    [
        ("Available balance in A/c XX7310 is Rs 900.", Balance(Decimal(900), "INR")),
        ("Rs 90 debited from A/c XX7310. Bal Rs 40.00 Dr", Balance(Decimal(-40), "INR")),
        ("Rs 90 debited from A/c XX7310. Bal:-Rs 40", Balance(Decimal(40), "INR")),
        ("Rs 90 spent on credit card XX7310. Available balance Rs 900", LIMIT_LEFT),
        ("Rs 90 spent on card XX7310. Avl limit Rs 900", LIMIT_LEFT),
        ("Rs 90 spent on card XX7310. Credit limit Rs 900", None),
        ("Rs 90 spent on card XX7310. Outstanding Rs 900", Balance(Decimal(-900), "INR", "owed")),
    ],
)
def test_a_balance_is_what_an_account_holds(text, balance):
    assert read(text).balance == balance


def test_the_bank_settles_an_ambiguous_currency():
    assert read("Rs 90 sent to Ali Raza.", "JazzCash").payment.currency == "PKR"
    assert read("$9 spent on card XX7310.", "VM-HDFCBK").payment.currency == "USD"


@pytest.mark.parametrize(
    ("text", "sender", "bank"),
    [
        ("Rs 90 debited from A/c XX7310.", "AD-SBIUPI", "State Bank of India"),
        ("Rs 90 debited from ICICI Bank A/c XX7310.", None, "ICICI Bank"),
        ("Rs 90 debited from A/c XX7310 via PhonePe. -Canara Bank", None, "Canara Bank"),
        ("Rs 90 debited from your Lakeside Bank A/c XX7310.", None, "Lakeside Bank"),
        ("Rs 90 debited from A/c XX7310.", "Chase Miller", None),
    ],
)
def test_the_bank_comes_from_the_sender_or_the_text(text, sender, bank):
    assert read(text, sender).bank == bank


def test_a_very_long_message_is_read_by_its_opening():
    text = "Rs 90 debited from A/c XX7310. " + "Thank you. " * MAX_CHARACTERS
    assert moved(text) == ("out", 90)


PIECES = ["Rs 90", "-5.00", "debited", "refund", "failed", "will be", "to", "Asha", "A/c XX7310"]
PIECES += ["Bal", "fee", "OTP", "4411", ".", "\n", "(", "credit card", "and", "successful", "if"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=14), st.none() | st.text())
def test_any_text_gives_a_consistent_reading(pieces, sender):
    reading = read(" ".join(pieces), sender)
    if reading.topic is not Topic.CHAT:  # What reads like chat may count, and yet stays home.
        assert (reading.topic is Topic.PAYMENT) == (reading.payment is not None)
    if reading.payment:
        assert reading.payment.amount > 0
        assert reading.payment.direction == "in" or not reading.payment.is_refund
