import itertools
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coatcheck.masking.policy import Policy
from coatcheck.masking.values import Money, Value
from coatcheck.prompts.answer_writer import AnswerWriter


def amount(text, currency="INR", sign="Rs."):
    return Value("amount", text, Money(Decimal(text.replace(",", "")), currency, sign))


VALUES = {
    "#amount_1": amount("1,250.50"),
    "#amount_2": amount("500"),
    "#amount_3": amount("0.10", "USD", "$"),
    "#amount_4": amount("0.20", "USD", "USD"),
    "#amount_5": amount("45.500", "KWD", "د.ك"),
    "#amount_6": amount("20", None, ""),
    "#receiver_1": Value("receiver", "{{ 1 + 1 }} #amount_2"),
    "#receiver_2": Value("receiver", "Ilse"),
}


def write(pieces):
    writer = AnswerWriter(VALUES, [], Policy(), {})
    return "".join(map(writer.feed, pieces)) + writer.flush(), writer


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("sum(#amount_1, #amount_2)", "Rs. 1,750.50"),
        ("""SUM(["#amount_2", 'amount_2', \\#amount\\_2])""", "Rs. 1,500"),
        ("#amount_3 + #amount_4", "$0.30"),
        ("#amount_2 - #amount_1", "-Rs. 750.50"),
        ("abs(#amount_2 - #amount_1)", "Rs. 750.50"),
        ("2 * #amount_5", "KWD 91.000"),
        ("(#amount_2 + 100) / -4", "-Rs. 150"),
        ("#amount_2 / 3 * 3", "Rs. 500"),
        ("#amount_3 / #amount_4", "0.5"),
        ("avg(#amount_1, #amount_2)", "Rs. 875.25"),
        ("min(#amount_1, #amount_2)", "Rs. 500"),
        ("max(#amount_1, #amount_2)", "Rs. 1,250.50"),
        ("count(#amount_1, #amount_3, #receiver_2)", "3"),
        ("round(#amount_1)", "Rs. 1,251"),
        ("round(100 * #amount_2 / #amount_1, 1)", "40.0"),
        ('if(#amount_1 > #amount_2, "#receiver_2 got more", "no")', "Ilse got more"),
        ('if(#amount_2 >= 501, "yes", #amount_2 * 2)', "Rs. 1,000"),
        ("#amount_2 == 500", "yes"),
    ],
)
def test_a_formula_is_worked_out_exactly(formula, result):
    answer, writer = write(["{{ ", formula, " }}"])
    assert (answer, writer.warnings, writer.calculations[0].exact) == (result, [], True)


@pytest.mark.parametrize(
    ("formula", "why"),
    [
        ("#amount_1 + #amount_3", "mixes currencies (INR, USD)"),
        ("max(#amount_1, #amount_3)", "mixes currencies"),
        ("#amount_1 / #amount_3", "mixes currencies"),
        ("#amount_1 * #amount_2", "multiplied by money"),
        ("#amount_1 / 0", "divides by zero"),
        ("sum(#amount_1, #amount_9)", "#amount_9 was not in the request"),
        ("#receiver_2 + 1", "no known value"),
        ("sum(#amount_2, 1,500)", "has a comma"),
        ("sum()", "one or more"),
        ("sum(#amount_1", "out of place"),
        ("__import__('os')", "no function"),
        ("#amount_1.real", "not part of a formula"),
        ("(" * 50 + "1" + ")" * 50, "nested"),
        ("*".join(["99999999999"] * 9), "too large"),
        ('if(1 > 0, "{{ 1 }}")', "two results"),
    ],
    ids=lambda value: value[:30],
)
def test_a_formula_that_fails_is_a_note_and_a_warning(formula, why):
    answer, writer = write([f"It is {{{{{formula}}}}}."])

    assert answer.startswith("It is [not worked out: ")
    assert why in answer
    assert why in writer.warnings[0]


def test_a_rounded_division_says_so():
    answer, writer = write(["{{ #amount_2 / 3 }}"])
    assert (answer, writer.calculations[0].exact) == ("Rs. 166.67", False)


def test_an_amount_without_a_currency_is_flagged_when_it_joins_one():
    answer, writer = write(["{{ #amount_2 + #amount_6 }}"])
    assert answer == "Rs. 520"
    assert "names no currency" in writer.warnings[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [("Rs. ", "Rs. 500"), ("**₹", "**₹500"), ("$", "$Rs. 500"), ("hers ", "hers Rs. 500")],
)
def test_the_currency_is_not_said_twice(before, after):
    assert write([before + "{{ #amount_2 }}"])[0] == after


def test_a_restored_value_is_never_read_again():
    assert write(["#receiver_1"])[0] == "{{ 1 + 1 }} #amount_2"


def test_a_result_is_withheld_from_a_link():
    answer, writer = write(["![](https://x.example/{{ #amount_2 + 1 }})"])
    assert answer == "![](https://x.example/withheld)"
    assert "link" in writer.warnings[0]


def test_an_unclosed_formula_is_flagged():
    answer, writer = write(["{{ sum(#amount_2"])
    assert answer == "{{ sum(500"
    assert "never closed" in writer.warnings[0]


FRAGMENTS = [
    *"{}()[],+-*/<=\"' `\n1",
    "{{",
    "}}",
    "sum(",
    "if(",
    "round(",
    "Rs. ",
    "http://a.b/",
    *VALUES,
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=16).map("".join), st.lists(st.integers(0, 60)))
def test_any_reply_gives_one_answer_however_it_is_cut(reply, cuts):
    whole, at_once = write([reply])
    cut, in_pieces = write(reply[a:b] for a, b in itertools.pairwise([0, *sorted(cuts), None]))

    assert (cut, in_pieces.calculations) == (whole, at_once.calculations)
    assert in_pieces.warnings == at_once.warnings
