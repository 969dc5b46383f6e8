"""A party that one request names is known in the next, without its cue."""

PAID = "Rs.450.00 debited from A/c XX1234 on 12-03-25 to {}. UPI Ref 547299005932"


def test_the_beginning_of_a_known_name_is_learnt_as_a_name_of_its_own(tool):
    def sent(text):
        tool.chat(text)
        return tool.got["messages"][-1]["content"]

    for _ in range(2):
        sent(PAID.format("Blue Kettle Garden"))
    assert sent("we like blue kettle a lot") == "we like blue kettle a lot"
    sent(PAID.format("Blue Kettle"))
    assert sent("we like blue kettle too").startswith("we like #receiver_")


def test_a_name_that_a_question_named_is_known_to_the_proxy(gateway, provider):
    client = gateway.client()
    client.post(
        "/v1/ask", json={"question": "How much did I pay to Blue Kettle?"}
    ).raise_for_status()
    chat = {"model": "m", "messages": [{"role": "user", "content": "we like blue kettle a lot"}]}
    client.post("/v1/chat/completions", json=chat | {"stream": True}).raise_for_status()
    assert b"kettle" not in provider.requests[-1].raw.lower()
