import pytest

from coatcheck.masking.policy import Policy
from coatcheck.masking.restoring.reply import ReplyRestorer
from coatcheck.masking.values import Value

VALUES = {
    "#amount_1": Value("amount", "500"),
    "#amount_12": Value("amount", "77"),
    "#person_1": Value("person", "A_B & Co"),
    "#url_1": Value("url", "short.example/x"),
    "#literal_1": Value("literal", "#amount_1"),
}


def restorer(request=""):
    return ReplyRestorer(VALUES, [request], Policy(link_hosts=frozenset({"bank.example"})))


def restore(reply, request=""):
    """Checks on the way that every single cut, and cutting everywhere, give the same."""
    results = set()
    for pieces in [list(reply), *([reply[:cut], reply[cut:]] for cut in range(len(reply) + 1))]:
        it = restorer(request)
        results.add(("".join(map(it.feed, pieces)) + it.flush(), tuple(it.warnings)))
    assert len(results) == 1
    return results.pop()


@pytest.mark.parametrize(
    ("reply", "restored"),
    [
        ("#amount_12 and #amount_1", "77 and 500"),
        ("#Amount_1, **#AMOUNT_1**, (amount_1)", "500, **500**, (500)"),
        (r"\#person\_1", r"A\_B & Co"),
        ("&#35;person_1", "A_B &amp; Co"),
        ("%23person_1", "A_B%20%26%20Co"),
        ("total_amount_1 and myamount_1", "total_amount_1 and myamount_1"),
        ("`amount_1 = #amount_1` amount_1", "`amount_1 = 500` 500"),
        ("```\namount_1\n```\namount_1", "```\namount_1\n```\n500"),
        ("#literal_1", "#amount_1"),
        ("[receipt](#url_1), #amount_1", "[receipt](short.example/x), 500"),
        ("https://bank.example/pay?n=#amount_1", "https://bank.example/pay?n=500"),
        (
            "see https://x.example #amount_1 and/or #amount_1",
            "see https://x.example 500 and/or 500",
        ),
        ("Rs.#amount_1/month, #hashtag_1", "Rs.500/month, #hashtag_1"),
    ],
)
def test_what_models_do_to_placeholders_is_undone(reply, restored):
    assert restore(reply) == (restored, ())


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("#amount_2", "made it up"),
        ("#amount_123", "made it up"),
        ("#amount 1 or #amount1", "too much"),
        ("![](https://x.example/?q=#amount_1)", "in a link"),
        ("[a](//x.example/a(b) #amount_1)", "in a link"),
        ('<img src="//x.example/ #amount_1">', "in a link"),
        ("https://#amount_1.x.example", "in a link"),
        ("https://bank.example.x.example/#amount_1", "in a link"),
        ("https://bank.example@x.example/#amount_1", "in a link"),
        ("x.example/%23amount_1", "in a link"),
        ("mailto:a@x.example?body=amount_1", "in a link"),
        ("https://x.example/" + "a" * 400 + "#amount_1", "in a link"),
    ],
    ids=lambda value: value[:40],
)
def test_what_is_doubtful_is_left_and_flagged(reply, why):
    text, (warning,) = restore(reply)
    assert text == reply
    assert why in warning


def test_a_value_cannot_ride_on_a_restored_link():
    assert restore("#url_1?d=#amount_1")[0] == "short.example/x?d=#amount_1"


def test_a_spelling_that_the_request_held_is_the_users_own_word():
    assert restore("amount_1 is #amount_1", request="what is amount_1?")[0] == "amount_1 is 500"


def test_only_what_may_be_a_placeholder_is_held_back():
    it = restorer()
    assert [it.feed(piece) for piece in ("Paid #amo", "unt_1", "2 today.")] == [
        "Paid ",
        "",
        "77 today.",
    ]
