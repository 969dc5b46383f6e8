"""A request with thousands of values saves them ahead of its audit record."""

from tests.support.vendors import says

MAILS = " ".join(f"u{n}@example.net" for n in range(1, 2501))


def test_it_is_masked_as_a_small_one_is(tool):
    tool.provider.reply = says("#email_1 #email_7 #email_2501")
    answer = tool.answer(f"{MAILS} u1@example.net, and tag it #email_7")
    numbers = [n for n in range(1, 2502) if n != 7]
    expected = " ".join(f"#email_{n}" for n in [*numbers, 1])
    assert tool.got_texts == [f"{expected}, and tag it #email_7"]
    assert answer == "u1@example.net #email_7 u2500@example.net"


def test_one_that_is_blocked_stores_nothing(tool, with_key):
    assert with_key(policy="wary").chat(f"{MAILS} card 4111 1111 1111 1111").status_code == 422
    tool.chat("u9@example.net")
    assert tool.got_texts == ["#email_1"]
