import pytest

from coatcheck.masking.detection.known_names import KnownNames, is_worth_knowing, name_key
from coatcheck.masking.detection.scan import Context, Profile
from tests.masking.marks import default_detector, remarked


def knowing(*names, kind="receiver"):
    known = KnownNames()
    for name in names:
        known.add(name, kind)
    return Context(Profile.BALANCED, names=known)


@pytest.mark.parametrize(
    "example",
    [
        "dinner at «green table» again",
        "«GREEN-TABLE», «Green  Table» and «grëen tablé»",
        "«green table garden» is the longer name",
        "«swiggy»'s fee, «swiggy123» and «swiggy»_orders",
        "class «GreenTable»Client",
        "«gre\u200ben table»",
        "在«绿桌»吃饭",
        "a green tablet, an evergreen table, green and table",
    ],
)
def test_a_known_name_is_found_however_it_is_written(example):
    context = knowing("Green Table", "Green Table Garden", "SWIGGY", "绿桌")
    assert remarked(example, context=context) == example


def test_a_known_name_keeps_the_kind_it_was_first_given():
    context = knowing("Green Table", kind="sender")
    context.names.add("GREEN TABLE", "receiver")
    assert [found.kind for found in default_detector().detect("green table", context)] == ["sender"]


def test_one_name_is_found_among_very_many():
    context = knowing(*(f"shop {number}" for number in range(5000)), "blue kettle")
    assert remarked("the «blue kettle»", context=context) == "the «blue kettle»"


def test_spellings_of_one_name_share_a_key():
    assert name_key("José  ÁLVAREZ") == name_key("jose-alvarez") != name_key("jose alvares")


@pytest.mark.parametrize(
    "name", ["Green Table", "swiggy", "KAVYA R", "Will Smith", "Kevin", "Paper and Pine", "राहुल"]
)
def test_a_distinctive_name_is_worth_knowing(name):
    assert is_worth_knowing(name)


@pytest.mark.parametrize(
    "phrase",
    [
        *("Table", "Will", "Mark", "payment", "AB", "12345", "***", "lol", "nice weather"),
        *("Your Account", "Available Balance", "CREDIT CARD", "the Shop", "Customer Care", "UPI"),
    ],
)
def test_an_ordinary_word_or_banking_phrase_is_not(phrase):
    assert not is_worth_knowing(phrase)
