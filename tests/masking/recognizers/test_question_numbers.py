import pytest

from coatcheck.masking.detection.scan import Context
from tests.masking.strictly import monies, strictly, values


@pytest.mark.parametrize(
    "example",
    [
        "I paid some people, can you calculate total amount?",
        "top 5 payments in the last 3 months",
        "What did I spend on Food and groceries in March, and in 2024?",
        "Compare Q1 2025 with 2024: was it 20% more?",
        "Show my 10 largest payments from May to June",
        "What did I spend at restaurants on the 3rd?",
        "how much did I spend on «swiggy» in the past 90 days",
        "did i pay «ravi» last week",
        "how much went to «mark» this year?",
        "How much was paid to «June» in May?",
        "List my 5 largest payments of 2025.",
        "How much per month on average, taking 2025?",
        "What did I spend between 5 and 19 March 2025?",
        "What did I spend from 5-19 March, or between 2023 and 2024?",
        "Did I pay «2010», or over «2020», from card «2024»?",
        "pichle mahine khane par kitna kharch hua",
        "what did I buy at «apple»?",
        "Which payments were between «1000» and «2000»?",
        "What went from the card ending in «2024»?",
        "Was there a payment of «2010»?",
        "pichle 2 mahine me maine «zomato» pe kitna kharch kiya",
        "Сколько я потратил на такси в 2024 году?",
        "¿Cuánto gasté en comida el mes pasado?",
    ],
)
def test_a_question_keeps_its_meaning_and_loses_its_values(example):
    assert strictly(example) == example


def test_an_amount_in_a_question_has_its_value():
    assert [money.value for money in monies("Which payments were over 5000?")] == [5000]


def test_the_caller_can_say_what_a_text_is():
    text = "payments in 2024"
    assert values(text, Context(is_question=True)) == []
    assert [written for _, written in values(text, Context(is_question=False))] == ["2024"]


def test_a_bank_that_asks_something_is_not_asking_a_question():
    example = "Did you spend $«9.50» at «green table» in the last «2» days?"
    assert strictly(example) == example
