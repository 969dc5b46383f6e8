from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.known_names import is_weak
from coatcheck.masking.policy import Action, Policy
from tests.masking.marks import BALANCED, default_detector, marked, unmarked


def together(*texts, earlier=(), detector=None):
    pairs = [(unmarked(text), BALANCED) for text in texts]
    return (detector or default_detector()).detect_together(pairs, earlier)


@pytest.mark.parametrize(
    "conversation",
    [
        ["my password is «hunter2»", 'tried «hunter2»: {"«hunter2»": true}'],
        ["«hunter2» failed", "password=«hunter2»"],
        ["password=«hunter2», yes «hunter2»"],
        ["password=«p@ss/w0rd»", "q=«p%40ss%2Fw0rd» and log\\n«p@ss/w0rd»"],
        ["password=«hunter2»", "«hun\u200bter2» but not hunter23 or Hunter2"],
        ["Tel: «2345 6789 01»", "id «2345678901»"],
        ["Mr «Green» came", "«Green» likes green tea"],
        ["ask «Ilse Zorbek»", "«ZORBEK»_ID is «zorbek»"],
        ["DOB «14/03/1988»", "seen on «14/03/1988» and 15/03/1988"],
        ["Rs «1,750.50» is due", "[«1750.5», 11750.5, 1750.55]"],
        ["card ending «2025»", "«2025», but not 4 May 2025"],
        ["the CVV is «737»", "a 737 landed"],
    ],
)
def test_a_value_is_masked_wherever_it_stands_bare(conversation):
    found = together(*conversation)
    assert list(map(marked, map(unmarked, conversation), found)) == conversation


def test_a_value_from_an_earlier_turn_keeps_its_kind():
    [found] = together(
        "tulip and blue kettle", earlier=[("tulip", "secret"), ("Blue Kettle", "sender")]
    )
    assert [(one.kind, one.rule) for one in found] == [("secret", "echo"), ("sender", "echo")]


def test_an_echoed_amount_keeps_its_exact_value():
    _, [echoed] = together("EUR 1500 is due", "[1500]")
    assert (echoed.money.value, echoed.money.currency) == (Decimal(1500), "EUR")


def test_an_echoed_amount_has_no_value_if_it_may_be_either_of_two():
    _, [echoed] = together("EUR 1500 or USD 1500", "[1500]")
    assert echoed.money is None


def test_long_values_with_one_beginning_are_each_masked_whole():
    first, second = "a-" * 40 + "one", "a-" * 40 + "another"
    example = f"«{first}» «{second}»"
    [found] = together(example, earlier=[(first, "secret"), (second, "secret")])
    assert marked(unmarked(example), found) == example


def test_what_the_policy_spares_is_not_echoed():
    detector = Detector(Policy(actions={"refid": Action.KEEP}, never_mask=("Zorbek",)))
    earlier = [("ab-1234", "refid"), ("Zorbek", "person")]
    assert together("ab-1234 zorbek", earlier=earlier, detector=detector) == [[]]


@given(st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=4, max_size=90))
def test_any_earlier_secret_is_covered_but_a_weak_one(secret):
    assume(not is_weak(secret))
    [found] = together(f"see {secret} here", earlier=[(secret, "secret")])
    assert any(one.start <= 4 and one.end >= 4 + len(secret) for one in found)
