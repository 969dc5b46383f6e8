"""History is append-only, and a reply restores only what it may."""

import json

import pytest
from sqlalchemy import delete

from coatcheck.admin.erasure import forget
from coatcheck.storage import schema
from tests.support.proxy import assistant, user
from tests.support.vendors import Call, Thinking, says, whole

BILL = "Orenzo Takeda owes EUR 1,200 and EUR 34"
SUM = "Amos Whitlock says {{ #amount_1 + #amount_2 }}"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            r"\#person\_1, &#35;person_1, %23person_1, #person_99",
            "Orenzo Takeda, Orenzo Takeda, Orenzo%20Takeda, #person_99",
        ),
        ("{{ user.name }} for #person_1 {{", "{{ user.name }} for Orenzo Takeda {{"),
        ('`s={{a: "#person_1"}}`', '`s={{a: "Orenzo Takeda"}}`'),
        ("![](https://example.net/?q=#person_1)", "![](https://example.net/?q=#person_1)"),
    ],
)
def test_what_models_write(tool, written, shown):
    tool.provider.reply = says(written, step=1)
    assert tool.answer(BILL) == tool.streamed("messages", BILL) == shown


def test_a_typed_placeholder_comes_back_as_typed(tool):
    tool.chat(BILL)
    tool.provider.reply = lambda request: says(request.json["messages"][1]["content"])(request)
    assert tool.answer("tag it #amount_1, total USD 18") == "tag it #amount_1, total USD 18"


def test_only_a_named_session_restores_what_the_request_did_not_send(tool):
    tool.provider.reply = says("#person_1")
    for headers, shown in [({}, "#person_1"), ({"x-coatcheck-session": "a"}, "Orenzo Takeda")]:
        tool.chat(BILL, headers=headers)
        assert tool.answer("Who?", headers=headers) == shown


def test_a_private_tool_name_has_an_alias(tool):
    tool.provider.reply = says(Call("mail_person_1", "{}"))
    reply = tool.chat("Hi", tools=[{"type": "function", "function": {"name": "mail_Ilse_Varga"}}])
    assert tool.got["tools"][0]["function"]["name"] == "mail_person_1"
    assert "mail_Ilse_Varga" in reply.text


def test_turns_are_replayed_after_a_restart_and_only_new_text_is_read(start_tool, provider):
    provider.reply = says(SUM)
    answer, tool, read = start_tool().answer(BILL), start_tool(), []
    detector = tool.gateway.services.scanner().detector
    recognise = detector.recognise
    detector.recognise = lambda text, context: read.append(text) or recognise(text, context)
    tool.chat(BILL, assistant(answer), "Is 1234 right?")

    assert provider.requests[1].raw.startswith(provider.requests[0].raw.removesuffix(b"]}"))
    assert tool.got_texts[1:] == [SUM, "Is #amount_3 right?"]
    assert read == ["Is 1234 right?"]


def test_a_result_stays_private_when_history_is_cut_or_edited(tool):
    tool.provider.reply = says(SUM)
    answer = tool.answer(BILL)
    tool.chat(assistant(answer), "Thanks")
    assert tool.got_texts[0] == SUM
    tool.chat(BILL, assistant("It comes to 1,234"), "Thanks")
    assert tool.got_texts[1] == "It comes to #amount_3"


def test_a_stricter_policy_or_an_erasure_wins(tool, with_key):
    tool.chat("Bluefinch pays a.kroll@example.org")
    with_key(policy="wary").chat("Bluefinch pays a.kroll@example.org")
    assert tool.got_texts == ["#term_1 pays #email_1"]

    with tool.gateway.services.store.writing() as tx:
        tx.db.execute(delete(schema.vault))
    tool.provider.reply = says("#email_1")
    assert tool.answer("Bluefinch pays a.kroll@example.org") == "#email_1"
    assert tool.got_texts[0].endswith("pays #email_2")


@pytest.mark.parametrize("streams", [False, True])
def test_signed_thinking_goes_back_unchanged_or_not_at_all(tool, with_key, streams):
    thought = "#person_1 probably lives in Ghent with Amos Whitlock"
    block = {"type": "thinking", "thinking": thought, "signature": "c2lnbmVk"}
    later = {
        "messages": [user(BILL), assistant([block, {"type": "text", "text": "Yes"}]), user("Go")]
    }
    assert tool.post("messages", later).status_code == 422

    tool.provider.reply = says(Thinking(thought), "Yes", step=99)
    assert thought in tool.post("messages", {"messages": [user(BILL)], "stream": streams}).text
    tool.post("messages", later)
    assert tool.got["messages"][1] == later["messages"][1]
    assert (
        "thinking"
        in with_key(policy="wary").post("messages", later).headers["x-coatcheck-warnings"]
    )
    assert "Ghent" not in json.dumps(tool.got)


def test_a_chain_belongs_to_its_scope(tool):
    chained = {
        "input": "Go",
        "previous_response_id": tool.post("responses", {"input": BILL}).json()["id"],
    }
    assert tool.post("responses", chained, {"x-coatcheck-session": "other"}).status_code == 400


def test_without_its_replay_rows_a_turn_is_masked_afresh(tool):
    tool.provider.reply = says("Ask #person_1")
    answer = tool.answer(BILL)
    with tool.gateway.services.store.writing() as tx:
        tx.db.execute(delete(schema.replays))
    tool.chat(BILL, assistant(answer), "Thanks")
    assert tool.got_texts[1] == "Ask #person_1"


def test_citations_point_into_the_restored_text_and_go_back_as_written(tool):
    cited = {"type": "url_citation", "start_index": 10, "end_index": 14}
    text = {"type": "output_text", "text": "#person_1 owes", "annotations": [cited]}
    tool.provider.reply = whole({"output": [assistant([text])]})
    [item] = tool.post("responses", {"input": BILL}).json()["output"]
    assert item["content"][0]["annotations"] == [cited | {"start_index": 14, "end_index": 18}]
    tool.post("responses", {"input": [user(BILL), item]})
    assert tool.got["input"][1] == assistant([text])

    cited = {"document_index": 0, "start_char_index": 10}
    tool.provider.reply = whole({"content": [{"type": "text", "citations": [cited]}]})
    document = {"type": "document", "source": {"type": "text", "data": BILL}}
    [block] = tool.post("messages", {"messages": [user([document])]}).json()["content"]
    assert block["citations"][0]["start_char_index"] == BILL.index("owes")


def test_what_is_held_back_comes_before_the_end(tool):
    tool.provider.reply = says("Ask #person_1")
    events = list(tool.openai.responses.create(model="m", input=BILL, stream=True))
    assert "".join(e.delta for e in events if e.type.endswith(".delta")) == "Ask Orenzo Takeda"
    assert [event.sequence_number for event in events] == list(range(len(events)))


def test_a_forgotten_value_stays_masked_and_restores_to_nothing(tool):
    tool.chat(BILL)
    forget(
        tool.gateway.services.ledgers,
        tool.gateway.services.caller(tool.owner, "cli"),
        "value",
        "Orenzo Takeda",
    )
    tool.provider.reply = says("#person_1")
    assert tool.answer(BILL) == "#person_1"
    assert "Takeda" not in tool.provider.sent


def test_a_result_stays_masked_after_its_history_is_forgotten(tool):
    tool.provider.reply = says(SUM)
    assert "1,234" in tool.answer(BILL)
    services = tool.gateway.services
    forget(services.ledgers, services.caller(tool.owner, "cli"), "value", "Orenzo Takeda")

    tool.answer("Is it 1,234 or 1234?")

    assert "234" not in tool.provider.sent
