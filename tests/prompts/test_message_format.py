import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.errors import TooLarge
from coatcheck.prompts.layout import fitting, user_prompt
from coatcheck.prompts.tokens import estimate_tokens, load_encoding

hostile = st.lists(
    st.sampled_from(
        ['"', "”", "\n", "\r", "\u2028", "\x85", " ", "USER QUERY:", '2. "x"', "USER", "QUERY:"]
    )
    | st.text(max_size=4)
).map("".join)


def test_the_prompt_is_the_specs_byte_for_byte():
    messages = [
        "Payment of Rs. #amount_1 to #receiver_1 for dinner.",
        "Invoice due:\n\n  Rs. #amount_2 for raw materials. ",
        "Movie tickets confirmed. No payment.",
    ]
    assert user_prompt("I paid some people, can you calculate total amount?", messages) == (
        "USER QUERY:\n"
        '"I paid some people, can you calculate total amount?"\n'
        "\n"
        "RETRIEVED MESSAGES:\n"
        '1. "Payment of Rs. #amount_1 to #receiver_1 for dinner."\n'
        '2. "Invoice due: Rs. #amount_2 for raw materials."\n'
        '3. "Movie tickets confirmed. No payment."'
    )


@given(question=hostile, messages=st.lists(hostile, max_size=3))
def test_no_text_can_forge_an_entry_or_a_heading(question, messages):
    prompt = user_prompt(question, messages)

    assert len(prompt.splitlines()) == 4 + len(messages)
    assert prompt.count('"') == 2 + 2 * len(messages)
    assert prompt.count("USER QUERY:") == 1


def test_a_message_that_does_not_fit_makes_room_for_the_next(count_tokens):
    budget = count_tokens(user_prompt("Why?", ["Paid.", "Sent."])) + 10
    assert fitting("Why?", ["Paid.", "word " * 100, "Sent."], budget, count_tokens) == [0, 2]


def test_a_question_over_the_budget_is_refused(count_tokens):
    with pytest.raises(TooLarge, match="question alone"):
        fitting("word " * 100, [], 50, count_tokens)


def test_special_tokens_and_long_runs_are_ordinary_text(count_tokens):
    assert count_tokens("<|endoftext|>") > 1
    assert count_tokens("=" * 100_000) > 1000


@pytest.mark.parametrize(
    "text",
    [
        '1. "Payment of Rs. #amount_1 to #receiver_1 for dinner. Ref ID: #refid_1."',
        "UPI/P2M/#refid_3/#receiver_2 Avl Bal INR #balance_1 SMS BLOCKUPI",
        "आपके खाते में #amount_1 जमा हुए",
        "Оплата #amount_1 руб. Остаток 🧾",
        "Umepokea Ksh#amount_1 kutoka kwa #sender_1",
    ],
)
def test_the_estimate_errs_high(text):
    encoding = load_encoding() or pytest.skip("the vocabulary could not be fetched")
    assert estimate_tokens(text) >= len(encoding.encode_ordinary(text))
