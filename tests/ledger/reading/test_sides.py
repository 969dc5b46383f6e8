"""Whose money it was: one's own, a biller's receipt, or somebody else's payment."""

import pytest

from coatcheck.ledger.reading.reader import read_message
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy

DETECTOR = Detector(Policy())


def moved(text):
    findings = DETECTOR.detect(text, Context(Profile.STRICT, is_question=False))
    payment = read_message(text, findings, "56070").payment
    return payment and (payment.direction, payment.amount)


@pytest.mark.parametrize(
    "text",
    [
        "Rs 90 debited from A/c XX7310 for booking a fixed deposit.",
        "Your FD XX1100 is closed and Rs 90 credited to A/c XX7310.",
        "You stashed £90.00 in your Holiday Pot.",
        "Your wallet has been loaded with Rs 90 using a debit card. Bal Rs 400",
        "Thank you for paying Rs 90 on your card XX7310. Available limit Rs 5,000",
        "Rs 90 debited from A/c XX7310 to clear dues on Credit Card XX1100",
        "Pasaste $90 a tu Bolsillo Viaje",
        "Платеж 90 ₽ по кредитной карте *7310 зачислен.",
    ],
)
def test_savings_top_ups_and_card_bills_are_own(text):
    assert moved(text) == ("own", 90)


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("Interest of Rs 90 on your FD XX1100 credited to A/c XX7310.", "in"),
        ("Rs 90 sent to RD MENON from A/c XX7310.", "out"),
        ("Airtime top up of GHS 90 from your wallet successful. Bal GHS 20", "out"),
        ("TDS of Rs 90 deducted on FD XX1100", "out"),
        ("Rs 90 debited from A/c XX7310. Open a fixed deposit with us today", "out"),
        ("Leela Menon topped up your wallet with Rs 90. Balance Rs 400", "in"),
        ("Thank you for your payment of Rs 90 for broadband using credit card XX7310", "out"),
    ],
)
def test_what_only_mentions_them_is_not_own(text, direction):
    assert moved(text) == (direction, 90)


@pytest.mark.parametrize(
    "text",
    [
        "Your bill payment of Rs 90 has been credited to your account 550033221100.",
        "We acknowledge receipt of Rs 90 against policy 55003322.",
        "Rs 90 has been credited to your loan account XX7310 towards EMI.",
        "Hemos recibido el pago de tu factura por $90.",
        "Wir haben Ihre Zahlung über 90,00 EUR erhalten.",
    ],
)
def test_what_a_biller_received_went_out(text):
    assert moved(text) == ("out", 90)


@pytest.mark.parametrize(
    "text",
    [
        "Rs 90 credited to A/c XX7310, payment for electricity bill. Bal Rs 400",
        "LEELA MENON transferred Rs 90 to A/c XX7310. Bal Rs 400",
        "Your payout of $90.00 was sent to bank account ending 7310",
        "Rs 90 from Leela Menon is now in your account XX7310",
        "Leela ne aapke khate XX7310 me Rs 90 bheje hain",
    ],
)
def test_what_another_paid_came_in(text):
    assert moved(text) == ("in", 90)


def test_the_charge_for_a_failure_is_a_payment():
    assert moved("A/c XX7310 Dr Rs 90 bounce fee. Bal Rs 400") == ("out", 90)


@pytest.mark.parametrize(
    "text",
    [
        "Leela Menon sent you an invoice for $90.",
        "Cheque 550033 for Rs 90 on A/c XX7310 is stopped as you asked",
        "We can't collect your £90 payment on card 7310.",
        "Txn of Rs 90 on card XX7310 at PALM KIOSK is being looked into.",
        "771204 authorises your transfer of AED 90 to Ahmed.",
        "Rs 9,000 credited to your account, log in to collect it at example.com/w",
        "Bitte bestätigen Sie die Zahlung von 90,00 EUR mit Karte *7310",
    ],
)
def test_a_payment_that_was_not_made_has_no_side(text):
    assert moved(text) is None
