import pytest

from tests.masking.marks import remarked, unmarked
from tests.masking.strictly import strictly, values


@pytest.mark.parametrize(
    ("example", "kind"),
    [
        ("Debited from A/c no. «XX4417».", "account"),
        ("Debited from A/c«XX4417» today", "account"),
        ("Debited from account «...4417».", "account"),
        ("Debited from acct «012***4417»", "account"),
        ("Debited from «001##44170»", "account"),
        ("Credited to IBAN «GB** ABCD **** 4417»", "account"),
        ("Your card ending in «4417» was used", "card"),
        ("Your card «**** **** **** 4417» was used", "card"),
        ("Your «VISA4417» was used", "card"),
        ("Покупка с карты «MIR-4417»", "card"),
        ("Карта «*4417»", "card"),
        ("بطاقة: «٤٤١٧»", "card"),
        ("Ref ID: «8839201».", "refid"),
        ("UPI Refno«507112398845».Thank you", "refid"),
        ("Txn ID «7F3K-92AB» is pending", "refid"),
        ("«QK71XB20ZD» Confirmed. Your account was debited", "refid"),
        ("Your OTP is «482913».", "otp"),
        ("«482913» is your verification code", "otp"),
        ("The OTP for this purchase is «4829»", "otp"),
        ("Policy no. «LN-480213» is due", "id"),
        ("Folio «7700123/45» is updated", "id"),
        ("Toll paid for «KA01AB1234»", "id"),
        ("Sent to «asha.k-1@okaxis».Ref is pending", "upi"),
        ("Sent to VPA «98****1234@ybl» today", "upi"),
        ("Your receipt: «https://pay.example/r?id=7&x=(1)».", "url"),
        ("Your receipt (see «pay.example/r/7Hq»)", "url"),
    ],
)
def test_a_code_is_masked_whole_with_its_kind(example, kind):
    assert strictly(example) == example
    assert [found for found, _ in values(unmarked(example))] == [kind]


def test_a_tail_keeps_its_kind_when_it_is_repeated():
    assert values("Card XX4417 was used. SMS BLOCK 4417") == [("card", "XX4417"), ("card", "4417")]


def test_a_code_to_dial_is_not_an_account():
    assert ("number", "123") in values("Your balance is Rs 5. Dial *123# for more")


def test_the_fields_of_a_narration_stay_apart():
    assert values("Rs 5 debited. UPI/P2M/507112398845/ZORB MART")[1:] == [
        ("refid", "507112398845"),
        ("receiver", "ZORB MART"),
    ]


@pytest.mark.parametrize(
    "example",
    [
        "It exits with code 1044, and the session id is 88231.",
        '{"id": 12345, "order": 3, "ref": "main"}',
        "It is x1000 faster since **2024**, at 0x1234.",
        "Run npm i react@latest, then ssh root@build and open app.js/main.",
        "See http://localhost:8000/docs and http://www.w3.org/2000/svg",
        "Please close account «44170982», the OTP is «482913», and pay «asha@okaxis».",
        "Read [the receipt](«https://pay.example/r/7») first.",
    ],
)
def test_balanced_masks_only_codes_that_are_plainly_private(example):
    assert remarked(example) == example
