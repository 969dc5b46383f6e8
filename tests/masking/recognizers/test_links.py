import pytest

from tests.masking.marks import remarked
from tests.masking.strictly import strictly

PUBLIC = [
    "https://docs.python.org/3/library/re.html#re.compile",
    "https://docs.example.com/en/5.0/guides/useEffect?lang=en",
    "https://github.com/pallets/flask/issues/4021",
    "https://en.wikipedia.org/wiki/Hash_table",
    "https://www.example.co.uk/",
    "https://example.com/2024/05/rates-rise-again-in-spring-88231",
    "https://www.youtube.com/watch?v=aB3dE9xQ7Lk",
    "https://t.co/aB3dE9xQ",
    "http://localhost:8000/v1/items",
]


@pytest.mark.parametrize("link", PUBLIC)
def test_a_public_link_stays_under_balanced(link):
    assert remarked(f"Have a look at {link} later") == f"Have a look at {link} later"


@pytest.mark.parametrize("link", PUBLIC)
def test_every_link_is_masked_under_strict(link):
    assert strictly(f"Have a look at «{link}» later") == f"Have a look at «{link}» later"


@pytest.mark.parametrize(
    "link",
    [
        "https://admin:hunter2@example.com/",
        "https://example.com/search?q=divorce",
        "https://example.com/page#access_token=abc",
        "https://example.com/s/qwhdkzpxlm",
        "https://example.com/r/7Hq9x",
        "https://example.com/p/9876543210",
        "https://example.com/orders/12",
        "https://example.com/receipt-2024",
        "https://wiki.example.internal/start",
        "https://acme.example.com/",
        "https://example.com:8443/",
        "http://10.2.3.4/status",
        "https://buildbox/status",
        "https://docs.google.com/document/d/abc",
        "https://linkedin.com/in/zorb",
        "https://github.com/zorb",
        "https://github.com/janedoe/notes",
        "https://stackoverflow.com/users/4021/zorb",
        "https://johnsmith.com",
        "https://example.com/team/priya-sharma",
        "https://bit.ly/priya",
    ],
)
def test_a_link_that_may_be_private_is_masked_whole(link):
    assert remarked(f"Have a look at «{link}» later") == f"Have a look at «{link}» later"


@pytest.mark.parametrize(
    "example",
    [
        "Your receipt: «https://bit.ly/3xYzAb»",
        "Open «https://t.co/aB3dE9xQ» to reset it",
        "Rs 450.00 debited from A/c XX4417 on 09-03-25. Help: «https://example.com/help»",
    ],
)
def test_the_words_around_a_link_can_make_it_private(example):
    assert remarked(example, "url") == example


def test_a_host_with_no_ending_is_not_plainly_public():
    assert remarked("see www.example for more") == "see «www.example» for more"
