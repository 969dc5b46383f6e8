"""The official clients, unchanged but for their base URL and key."""

import asyncio
import json

import anthropic
import openai
import pytest
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from pydantic import BaseModel

from tests.support.proxy import PATHS, assistant, user
from tests.support.vendors import Call, says

BILL = "Orenzo Takeda owes EUR 1,310.50 and EUR 40. Mail a.kroll@example.org"
PRIVATE = ("Orenzo", "Takeda", "1,310", "1310", "1,350", "1350", "kroll")
ARGUMENTS = '{"to": "#email_1", "amount": "{{ #amount_1 + #amount_2 }}"}'
RESTORED = {"to": "a.kroll@example.org", "amount": 1350.5}
SCHEMA = {"type": "object", "properties": {"to": {"type": "string"}, "amount": {"type": "number"}}}
RESULT = '{"sent_to": "a.kroll@example.org", "sum": 1350.5}'
DEBT = '{"name": "#person_1", "amount": "#amount_1", "parts": [{"units": "#amount_2"}]}'


class Part(BaseModel):
    units: int | None


class Debt(BaseModel):
    name: str
    amount: float
    parts: list[Part]


OWED = Debt(name="Orenzo Takeda", amount=1310.5, parts=[Part(units=40)])


@pytest.fixture(autouse=True)
def _nothing_leaks(tool):
    yield
    assert [value for value in PRIVATE if value in tool.provider.sent] == []
    assert all(tool.key not in str(request.headers) for request in tool.provider.requests)


@pytest.mark.parametrize("way", ["plain", "streamed"])
@pytest.mark.parametrize("dialect", PATHS)
def test_an_answer_is_restored_on_every_api(tool, dialect, way):
    tool.provider.reply = says("Due: {{ sum(#amount_1, #amount_2) }} from #person_1, EUR #amount_2")

    assert getattr(tool, way)(dialect, BILL) == "Due: EUR 1,350.50 from Orenzo Takeda, EUR 40"


def test_the_async_clients_work(tool):
    tool.provider.reply = says("Ask #person_1")
    asked = {"model": "m", "messages": [user(BILL)]}

    async def answers():
        async with openai.AsyncOpenAI(**tool.options("/v1")) as client:
            yield (await client.chat.completions.create(**asked)).choices[0].message.content
            async with client.chat.completions.stream(**asked) as stream:
                yield (await stream.get_final_completion()).choices[0].message.content
            async with client.responses.stream(model="m", input=BILL) as stream:
                yield (await stream.get_final_response()).output_text
        async with anthropic.AsyncAnthropic(**tool.options()) as client:
            yield (await client.messages.create(max_tokens=9, **asked)).content[0].text
            async with client.messages.stream(max_tokens=9, **asked) as stream:
                yield await stream.get_final_text()

    async def collect():
        return [answer async for answer in answers()]

    assert asyncio.run(collect()) == ["Ask Orenzo Takeda"] * 5


@pytest.mark.parametrize("streams", [False, True])
def test_a_chat_tool_loop(tool, streams):
    def turn():
        asked = {"model": "m", "messages": messages, "tools": tools}
        if not streams:
            return tool.openai.chat.completions.create(**asked).choices[0].message
        with tool.openai.chat.completions.stream(**asked) as stream:
            return stream.get_final_completion().choices[0].message

    tools = [
        {"type": "function", "function": {"name": "bill", "parameters": SCHEMA, "strict": True}}
    ]
    messages = [user(BILL)]
    tool.provider.reply = says(Call("bill", ARGUMENTS))
    messages.append(turn())
    assert json.loads(messages[-1].tool_calls[0].function.arguments) == RESTORED

    messages.append({"role": "tool", "tool_call_id": "call_0", "content": RESULT})
    tool.provider.reply = says("Billed #email_1 for {{ #amount_3 }}")
    assert turn().content == "Billed a.kroll@example.org for EUR 1,350.50"
    assert tool.got["messages"][2]["tool_calls"][0]["function"]["arguments"] == ARGUMENTS
    assert tool.got_texts[-1] == '{"sent_to": "#email_1", "sum": "#amount_3"}'


@pytest.mark.parametrize("chains", [False, True])
def test_a_responses_tool_loop(tool, chains):
    asked = {"model": "m", "tools": [{"type": "function", "name": "bill", "parameters": SCHEMA}]}
    tool.provider.reply = says(Call("bill", ARGUMENTS))
    with tool.openai.responses.stream(input=BILL, **asked) as stream:
        events, first = list(stream), stream.get_final_response()
    deltas = "".join(event.delta for event in events if event.type.endswith("arguments.delta"))
    [done] = [event.arguments for event in events if event.type.endswith("arguments.done")]
    assert deltas == done == first.output[0].arguments
    assert json.loads(done) == RESTORED

    result = {"type": "function_call_output", "call_id": "call_0", "output": RESULT}
    history = {"input": [user(BILL), *first.output, result]}
    chained = {"input": [result], "previous_response_id": first.id}
    tool.provider.reply = says("Billed #person_1")
    second = tool.openai.responses.create(**asked, **(chained if chains else history))
    assert (second.output_text, second.instructions) == ("Billed Orenzo Takeda", None)
    assert chains or tool.got["input"][1]["arguments"] == ARGUMENTS


@pytest.mark.parametrize("streams", [False, True])
def test_an_anthropic_tool_loop(tool, streams):
    def turn():
        asked = {"model": "m", "max_tokens": 9, "messages": messages}
        asked["tools"] = [{"name": "bill", "input_schema": SCHEMA}]
        if not streams:
            return tool.anthropic.messages.create(**asked).content
        with tool.anthropic.messages.stream(**asked) as stream:
            return stream.get_final_message().content

    messages = [user(BILL)]
    tool.provider.reply = says("Billing #person_1", Call("bill", ARGUMENTS))
    messages.append(assistant(turn()))
    assert messages[-1]["content"][1].input == RESTORED

    messages.append(user([{"type": "tool_result", "tool_use_id": "call_1", "content": RESULT}]))
    tool.provider.reply = says("Billed #email_1")
    assert turn()[0].text == "Billed a.kroll@example.org"
    assert tool.got["messages"][1]["content"][1]["input"] == json.loads(ARGUMENTS)


def test_structured_output_gets_real_numbers(tool):
    tool.provider.reply = says(DEBT)
    asked = {"model": "m", "messages": [user(BILL)]}
    chat = tool.openai.chat.completions

    assert chat.parse(response_format=Debt, **asked).choices[0].message.parsed == OWED
    schema = tool.got["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["amount"]["type"] == ["number", "string"]
    with chat.stream(response_format=Debt, **asked) as stream:
        assert stream.get_final_completion().choices[0].message.parsed == OWED
    assert (
        tool.openai.responses.parse(model="m", input=BILL, text_format=Debt).output_parsed == OWED
    )
    assert (
        tool.anthropic.messages.parse(max_tokens=9, output_format=Debt, **asked).parsed_output
        == OWED
    )


def test_tokens_are_counted_for_the_request_that_would_be_sent(tool):
    asked = {"model": "m", "system": "Be brief.", "messages": [user(BILL)]}
    assert tool.anthropic.messages.count_tokens(**asked).input_tokens == 7
    counted = tool.got
    tool.anthropic.beta.messages.create(
        max_tokens=9, betas=["files-api-2025-04-14"], extra_query={"beta": "true"}, **asked
    )

    assert tool.got == counted | {"max_tokens": 9}
    assert tool.provider.requests[-1].path == "/v1/messages?beta=true"
    assert tool.provider.requests[-1].headers["anthropic-beta"] == "files-api-2025-04-14"


def test_models_are_listed_in_each_protocol(tool):
    assert [model.id for model in tool.openai.models.list()] == ["gpt-a", "claude-b"]
    assert tool.openai.models.retrieve("gpt-a").id == "gpt-a"
    assert len(tool.anthropic.models.list(limit=5).data) == 2
    assert tool.provider.requests[-1].path == "/v1/models?limit=5"
    assert tool.provider.requests[-1].headers["x-api-key"] == "sk-ant-upstream"


def test_langchain_chats_and_calls_tools(tool):
    model = ChatOpenAI(model="m", **tool.options("/v1"))
    tool.provider.reply = says("Ask #person_1")
    assert model.invoke(BILL).content == "Ask Orenzo Takeda"
    assert "".join(chunk.content for chunk in model.stream(BILL)) == "Ask Orenzo Takeda"

    tool.provider.reply = says(Call("Debt", DEBT))
    called = model.bind_tools([Debt]).invoke(BILL)
    assert Debt(**called.tool_calls[0]["args"]) == OWED
    model.invoke([user(BILL), called])
    assert tool.got["messages"][2]["tool_calls"][0]["function"]["arguments"] == DEBT


def test_langchain_embeds_text(tool):
    embeddings = OpenAIEmbeddings(check_embedding_ctx_length=False, **tool.options("/v1"))

    assert embeddings.embed_documents(["Rent paid by Orenzo Takeda"]) == [[0.5, 1.0]]
    assert tool.got["input"] == ["Rent paid by #person_1"]


def test_langchains_token_ids_are_decoded_and_masked(tool, monkeypatch):
    encoding = tool.gateway.services.tokens.encoding or pytest.skip(
        "The vocabulary is not installed."
    )
    monkeypatch.setattr("tiktoken.encoding_for_model", lambda _: encoding)  # It would download.

    assert OpenAIEmbeddings(**tool.options("/v1")).embed_query("Rent paid by Orenzo Takeda")
    assert tool.got["input"] == ["Rent paid by #person_1"]
