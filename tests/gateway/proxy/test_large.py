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


def test_each_limit_is_as_stated(gateway, provider, monkeypatch):
    monkeypatch.setattr("coatcheck.gateway.proxy.masking.MOST_VALUES", 50)
    client = gateway.client()

    def send(count):
        text = " ".join(f"n{number}@example.org" for number in range(count))
        body = {"model": "m", "messages": [{"role": "user", "content": f"{text} {text}"}]}
        return client.post("/v1/chat/completions", json=body, headers={"X-Coatcheck-Dry-Run": "1"})

    assert (send(50).status_code, send(51).status_code) == (200, 413)
    for depth in (101, 100_000):
        deep = b'{"a":' * depth + b"1" + b"}" * depth
        assert "more than 100 deep" in client.post("/v1/chat/completions", content=deep).text
