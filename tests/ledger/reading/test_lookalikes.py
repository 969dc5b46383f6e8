from decimal import Decimal

import pytest

from coatcheck.ledger.reading.facts import Topic
from coatcheck.ledger.reading.reader import read_message
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy

DETECTOR = Detector(Policy())


def read(text):
    return read_message(text, DETECTOR.detect(text, Context(Profile.STRICT, is_question=False)))


@pytest.mark.parametrize(
    "text",
    [
        "Turn your purchase of Rs 9,000 at PALM KIOSK on card XX7310 into EMIs.",
        "Your Palmkart order of Rs 640 is packed.",
        "You have spent Rs 9,000 on card XX7310 this month.",
        "Invoice for $90.00 was sent to you by Palm Plumbing. View: example.com/i",
        "A/c XX7310: 01/06 Dr 500.00; 02/06 Cr 120.00; 03/06 Dr 90.00. Bal Rs 3,400",
        "Dear Customer, EMI of Rs 900 for loan a/c XX7310 comes round on 05-Sep.",
        "Llévate 200 euros con tu nómina. Info en example.com/n",
        "Intento de compra por $25.000 en PALMA con tu tarjeta *7310.",
        "Платеж 900 р по кредиту нужно внести до 15.06",
    ],
)
def test_talk_of_a_payment_makes_no_entry(text):
    assert read(text).payment is None


@pytest.mark.parametrize(
    "text",
    [
        "Ravi paid Rs 500 for the cab",
        "We spent Rs 900 at the fair",
        "Juan pagó $9.000 por el almuerzo",
        "Was Rs 500 debited twice?",
    ],
)
def test_news_of_other_people_and_questions_are_chat(text):
    assert read(text).topic is Topic.CHAT


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("Leela Menon paid you $90.00", "in"),
        ("Payment of AED 90 to Palm Telecom with Credit Card ending 7310.", "out"),
        ("Acct: 004****310\nAmt: NGN90.00 CR\nDesc: sent by mum, rent due\nBal: NGN900.00", "in"),
        ("Rs 90 debited from A/c XX7310 by UPI/LEELA/failed exam fee. Bal Rs 400", "out"),
        ("IMPS of Rs 90 from A/c XX1100 to your A/c XX7310 is successful.", "in"),
        ("A/c XX1100 debited and your A/c XX7310 credited with Rs 90", "in"),
        ("Premium of Rs 90 for policy 55003322 received on 04/06/2025. Txn 7700123", "out"),
        ("Rs 90 trfd from SB XX7310 to your RD XX1100. Bal Rs 400", "own"),
        ("Rs 90 paid to Palm Kiosk from A/c XX7310. Your delivery OTP is 4821.", "out"),
    ],
)
def test_a_payment_is_read_through_misleading_words(text, direction):
    payment = read(text).payment
    assert (payment.direction, payment.amount) == (direction, Decimal(90))


@pytest.mark.parametrize(
    "text",
    [
        "Rs 90 paid to Palm Kiosk from A/c XX7310. Your OTP is 4821.",
        "Payment of Rs 90 from A/c XX7310 has been squared away.",
        "A/c XX7310 debited by Rs 90 for a cheque that bounced. Bal Rs 400",
    ],
)
def test_what_may_be_a_payment_is_not_dropped_in_silence(text):
    assert read(text).topic is Topic.UNREAD


def test_a_code_for_a_parcel_still_to_be_paid_is_an_otp():
    assert read("Your parcel arrives today. Pay Rs 90 and give OTP 4821.").topic is Topic.OTP


@pytest.mark.parametrize(
    ("text", "party"),
    [
        ("Refund of Rs 90 for your Palmkart order has been credited to A/c XX7310.", "Palmkart"),
        ("Rs 90 spent on card XX7310 at PALM KIOSK     PUNE on 04-06-25.", "PALM KIOSK"),
    ],
)
def test_the_party_is_the_name_alone(text, party):
    assert read(text).payment.party == party
