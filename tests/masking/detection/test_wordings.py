"""An owner's messages that differ only in their digits share a part of their analysis."""

import json
import random
import re
from pathlib import Path

import pytest

from coatcheck.masking.detection.scan import RECENT_MESSAGES, Context, Profile, Scan
from coatcheck.masking.recognizers.parties import RECENT_NAMES
from coatcheck.recent import Recent, Revision
from tests.masking.marks import default_detector

MESSAGES = Path(__file__).parents[3] / "benchmarks" / "data" / "tuning_messages.jsonl"
PAID = "Rs.450.00 debited from A/c XX1234 to ZORBLATT STORES on 12-03-25. Avl Bal Rs.900.00"


ME, OTHER = Revision(1, 0), Revision(2, 0)


def found(text, profile=Profile.STRICT, revision=ME):
    findings = default_detector().detect(text, Context(profile, revision=revision))
    return [(text[f.start : f.end], f.kind, f.money) for f in findings]


@pytest.fixture(autouse=True)
def _nothing_remembered():
    RECENT_MESSAGES.drop()
    RECENT_NAMES.drop()


@pytest.mark.parametrize("profile", Profile)
def test_what_is_remembered_is_what_a_fresh_reading_gives(profile):
    chance = random.Random(1)
    texts = [json.loads(line)["text"] for line in MESSAGES.read_bytes().splitlines()]
    for text in chance.sample(texts, 250):
        for _ in range(3):
            other = re.sub("[0-9]", lambda _: chance.choice("0011223456789"), text)
            assert found(other, profile) == found(other, profile, revision=None), other


def test_digits_still_decide_what_a_number_is():
    wording = "Rs 50.00 debited from A/c XX1234 for {} on {}. Bal Rs 70.00"
    sound = found(wording.format("4111111111111111", "12-03-25"))
    unsound = found(wording.format("4111111111111112", "45-67-89"))
    assert [kind for _, kind, _ in sound] == ["amount", "account", "card", "balance"]
    assert [kind for _, kind, _ in unsound] == ["amount", "account", "refid", "refid", "balance"]


def test_a_wording_is_shared_within_one_owner():
    def message(text, revision):
        return Scan(text, Context(revision=revision)).passages[0].message

    first = message(PAID, ME)
    assert message(PAID.replace("450", "317"), ME) is first
    assert message(PAID, OTHER) is not first
    assert message(PAID, None) is not message(PAID, None)


def test_a_message_in_a_long_text_is_read_in_its_own_language():
    czech = (
        "KB: Vyber z bankomatu 3 034,00 CZK, karta *8425, 08.07.2025 15:12. Zustatek 9 602,30 CZK"
    )
    alone = found(czech, Profile.BALANCED)
    assert found("\n".join([czech, *[PAID] * 9]), Profile.BALANCED)[: len(alone)] == alone


def test_the_least_recently_used_gives_way():
    recent = Recent(room=5)
    recent.keep(ME, "a", "first", 2)
    recent.keep(ME, "b", "second", 2)
    assert recent.get(ME, "a") == "first"
    recent.keep(ME, "c", "third", 2)
    recent.keep(ME, "d", "too large", 6)
    assert [recent.get(ME, key) for key in "abcd"] == ["first", None, "third", None]


@pytest.mark.parametrize("profile", Profile)
@pytest.mark.parametrize("cue", ["Customer name:\nWill", "Dear\nWill,", "Customer name:\n\nBill -"])
def test_a_cue_reaches_into_the_message_on_the_next_line(cue, profile):
    text = f"{PAID}\n" * 11 + f"{cue} {PAID}"
    assert {"Will", "Bill"} & {value for value, _, _ in found(text, profile)}
