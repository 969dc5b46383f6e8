import itertools
import re
import threading

import pytest

from coatcheck.prompts.layout import ASK_INSTRUCTION
from tests.support.gateway import events_of
from tests.support.inbox import PAYMENTS, QUESTION, leaked
from tests.support.provider import Raw, anthropic_stream, openai_delta, openai_stream, sse

REPLY = "You paid {{ sum(#amount_1, #amount_2) }}."


@pytest.fixture
def app(gateway):
    client = gateway.client()
    assert client.post("/v1/sms", json={"messages": PAYMENTS}).json()["added"] == 2
    return client


def ask(client, question=QUESTION, **more):
    response = client.post("/v1/ask", json={"question": question, **more})
    assert response.status_code == 200, response.text
    return response.json()


def test_only_a_masked_prompt_leaves_and_the_total_comes_back(app, provider):
    provider.reply = REPLY
    answer = ask(app)

    assert answer["answer"] == "You paid Rs. 1,750.50."
    assert answer["calculations"][0]["figures"] == [{"value": "1750.50", "currency": "INR"}]
    assert {source["id"] for source in answer["sources"]} == {"dinner", "taxi"}
    assert answer["warnings"] == []
    system, user = provider.requests[0].json["messages"]
    assert system["role"] == "system"
    assert system["content"].removeprefix(ASK_INSTRUCTION).lstrip().startswith("Today is ")
    assert user == {"role": "user", "content": answer["prompt"]}
    assert answer["prompt"].startswith(f'USER QUERY:\n"{QUESTION}"\n\nRETRIEVED MESSAGES:\n1. "')
    assert leaked(provider.sent) == []
    assert "500" not in provider.sent


def test_a_streamed_formula_gives_the_total_wherever_it_is_cut(app, provider):
    for cut in range(len(REPLY) + 1):
        provider.reply = [REPLY[:cut], REPLY[cut:]]
        events = events_of(app.post("/v1/ask", json={"question": QUESTION, "stream": True}))

        assert [events[0][0], events[-1][0]] == ["start", "done"]
        deltas = "".join(data["text"] for name, data in events if name == "delta")
        assert deltas == events[-1][1]["answer"] == "You paid Rs. 1,750.50."


def test_text_reaches_the_client_while_the_provider_is_still_writing(app, provider):
    go_on = threading.Event()
    provider.reply = openai_stream(["unt_1"])
    provider.reply.chunks[:0] = [openai_delta("Paid #amo"), go_on]

    with app.stream("POST", "/v1/ask", json={"question": QUESTION, "stream": True}) as response:
        first = next(line for line in response.iter_lines() if line.startswith('data: {"text"'))
        go_on.set()
    assert first == 'data: {"text":"Paid "}'


def test_anthropic_gets_the_same_prompt_in_its_own_shape(start_gateway, provider):
    gateway = start_gateway(
        anthropic_base_url=provider.url, anthropic_api_key="sk-ant", model="claude-x"
    )
    client = gateway.client()
    client.post("/v1/sms", json={"messages": PAYMENTS})
    provider.reply = list(REPLY)

    answer = ask(client)

    request = provider.requests[0]
    assert answer["answer"] == "You paid Rs. 1,750.50."
    assert (request.path, request.headers["x-api-key"]) == ("/v1/messages", "sk-ant")
    assert request.json["system"][0]["text"] == ASK_INSTRUCTION
    assert request.json["messages"] == [{"role": "user", "content": answer["prompt"]}]


def test_the_question_is_masked_and_shares_its_party_with_the_messages(app):
    prompt = ask(app, "Did I pay orenzo takeda more than 450 from 9876501234?", dry_run=True)[
        "prompt"
    ]

    question, messages = prompt.split("RETRIEVED MESSAGES:")
    assert "pay #receiver_1 more than #amount_2 from #" in question
    assert "to #receiver_1 from" in messages
    assert "dinner" not in messages
    assert not re.search("450|9876|orenzo", prompt, re.IGNORECASE)


def test_a_follow_up_resends_only_what_the_provider_wrote(app, provider):
    provider.reply = REPLY
    first = ask(app)
    provider.reply = "Half is {{ sum(#amount_1, #amount_2) / 2 }}."

    second = ask(app, "And half of that Rs. 1,750.50?", conversation_id=first["conversation_id"])

    history = [message["content"] for message in provider.requests[1].json["messages"][1:]]
    assert history == [first["prompt"], REPLY, second["prompt"]]
    assert second["answer"] == "Half is Rs. 875.25."
    assert "750" not in provider.sent


def test_a_deleted_message_is_not_resent_with_its_conversation(app, provider):
    ask(app, conversation_id="trip")
    app.delete("/v1/sms/dinner")

    answer = ask(app, conversation_id="trip")

    assert "for dinner" not in provider.requests[1].raw.decode()
    assert any("Earlier turns were left out" in warning for warning in answer["warnings"])


def test_a_placeholder_that_the_request_did_not_hold_is_not_restored(app, provider):
    app.post("/v1/mask", json={"text": "Mail teo.marsh@example.org"})
    provider.reply = "Write to #email_1."
    first = ask(app)
    second = ask(app, conversation_id=first["conversation_id"])

    for answer in (first, second):
        assert answer["answer"] == "Write to #email_1."
        assert "#email_1" in answer["warnings"][0]


def test_a_figure_that_the_model_made_up_is_flagged(app, provider):
    provider.reply = "You paid Rs. 4,200 in all."
    assert "an amount of its own" in ask(app)["warnings"][0]


def test_an_answer_that_was_cut_short_says_so(app, provider):
    provider.reply = openai_stream(["You paid"], finish_reason="length")
    assert ask(app)["warnings"] == ["The provider cut its answer short."]


def test_a_refusal_says_so(app, provider):
    refusal = sse({"choices": [{"index": 0, "delta": {"refusal": "I cannot help."}}]})
    provider.reply = Raw([refusal, *openai_stream([]).chunks])
    answer = ask(app)
    assert answer["answer"] == "I cannot help."
    assert answer["warnings"] == ["The model refused to answer."]


@pytest.mark.parametrize(
    ("reason", "warning"),
    [
        (b"model_context_window_exceeded", "The provider cut its answer short."),
        (b"refusal", "The model refused to answer."),
    ],
)
def test_anthropics_endings_are_flagged(start_gateway, provider, reason, warning):
    gateway = start_gateway(provider="anthropic", anthropic_base_url=provider.url)
    chunks = anthropic_stream(["You paid"]).chunks
    provider.reply = Raw([chunk.replace(b"end_turn", reason) for chunk in chunks])
    assert warning in ask(gateway.client())["warnings"]


def test_a_formula_fills_in_the_time_and_sender_that_cleaning_removed(app, provider):
    provider.reply = "{{ sender(message=1) }} wrote at {{ received(message=1) }}."

    assert ask(app, "When was the dinner?")["answer"] == "Google Pay wrote at 2025-11-15 20:56."
    assert "Google Pay" not in provider.sent


def test_a_dry_run_sends_and_stores_nothing(app, gateway, provider):
    answer = ask(app, dry_run=True)

    assert (answer["answer"], answer["audit_id"], provider.requests) == (None, None, [])
    assert app.post("/v1/unmask", json={"text": "#amount_1"}).json()["text"] == "#amount_1"
    assert gateway.client("auditor").get("/v1/audit").json() == []
    assert ask(app)["prompt"] == answer["prompt"]


def test_without_a_provider_it_says_that_no_model_was_called(start_gateway):
    client = start_gateway(openai_base_url=None, openai_api_key=None).client()
    client.post("/v1/sms", json={"messages": PAYMENTS})

    answer = ask(client)

    assert (answer["answer"], answer["audit_id"], len(answer["sources"])) == (None, None, 2)
    assert "#amount_1" in answer["prompt"]
    assert answer["warnings"][0].startswith("No model was called")


def test_messages_past_the_budget_are_left_out_whole_and_use_no_numbers(app, count_tokens):
    words = "bill card cash loan fee rent bank salary refund account".split()
    texts = [
        f"Paid Rs. {1000 + n}.25 to Ilse Varga. The {one} and {other}. Ref {770000100 + n}"
        for n, (one, other) in enumerate(itertools.permutations(words, 2))
    ]
    app.post("/v1/sms", json={"messages": [{"text": text} for text in texts]})

    answer = ask(app)

    lines = answer["prompt"].split("\n")[4:]
    assert 1100 < count_tokens(answer["prompt"]) <= 1200
    assert len(lines) == len(answer["sources"])
    assert all(re.fullmatch(r'\d+\. ".* #refid_\d+\.?"', line) for line in lines)
    assert any("left out" in warning for warning in answer["warnings"])
    following = app.post("/v1/mask", json={"text": "Rs 7"}).json()["text"]
    assert following == f"Rs #amount_{len(lines) + 1}"


def test_a_message_too_long_for_the_prompt_is_passed_over(app):
    texts = [f"Paid Rs. {n} for lunch. " + "Lunch was paid for. " * 400 for n in range(1, 6)]
    texts.append("Paid Rs. 70 to Ilse Varga")
    app.post("/v1/sms", json={"messages": [{"text": text} for text in texts]})

    answer = app.post("/v1/ask", json={"question": "Why was it paid?", "dry_run": True}).json()

    assert {source["text"] for source in answer["sources"]} & set(texts) == {texts[-1]}
    assert any("left out" in warning for warning in answer["warnings"])


def test_chat_and_codes_stay_home_until_the_owner_opts_in(app):
    private = [
        {"id": "chat", "sender": "+919800012345", "text": "hey, dinner was lovely, see you soon"},
        {"id": "code", "sender": "AX-HDFCBK", "text": "481920 is your OTP for dinner booking."},
    ]
    app.post("/v1/sms", json={"messages": private})

    def sent():
        return {source["id"] for source in ask(app, "What about dinner?", dry_run=True)["sources"]}

    assert not sent() & {"chat", "code"}
    assert "were not sent" in " ".join(ask(app, "What about dinner?", dry_run=True)["warnings"])
    found = app.post("/v1/search", json={"query": "dinner"}).json()["matches"]
    assert {"chat", "code"} <= {match["id"] for match in found}
    app.patch("/v1/preferences", json={"share_chat": True})
    assert sent() & {"chat", "code"} == {"chat"}


def test_a_period_in_the_question_filters_the_messages(app):
    answer = ask(app, "What did I pay on 16 November 2025?", dry_run=True)
    assert [source["id"] for source in answer["sources"]] == ["taxi"]


def test_a_changed_policy_applies_to_messages_already_imported(app, start_gateway, tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text("actions:\n  refid: redact\n  account: block\n")

    answer = ask(start_gateway(policy=policy).client(), dry_run=True)

    assert [source["id"] for source in answer["sources"]] == ["dinner"]
    assert "Ref ID: [redacted]" in answer["prompt"]
    assert any("policy blocks 1 matching message" in warning for warning in answer["warnings"])
