import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "DOB: «14/03/1988», seen 02/05/2025",
        '{"date_of_birth": "«1988-03-14»"}',
        "born on «March 14th, 1988».",
        "She was born in Ghent on «14 March 1988»",
        "birthDate=«19880314»",
        "my birthday is «4 May»",
        "fecha de nacimiento: «14 de marzo de 1988»",
        "D.O.B. «14-Mar-88»",
        "birth_date=datetime.date(«1988, 3, 14»)",
    ],
)
def test_a_date_of_birth_is_masked_whole(example):
    assert remarked(example, "id") == example


@pytest.mark.parametrize(
    "text",
    [
        "due 14/03/1988",
        "The idea was born. On 4 May 2020 it shipped.",
        "a stubborn 12/03/2020 bug",
        "born in 1988",
        "birthday party for 12 people",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "id") == text
