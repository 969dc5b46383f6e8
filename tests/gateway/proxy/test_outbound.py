"""Nothing private gets past, and all else arrives as it was sent."""

import base64
import json
import socket

import pytest

from tests.support.proxy import assistant, user

PLANTED = "ilse.varga@example.org"
X = "HERE"
SCHEMA = {"title": X, "properties": {X: {"description": X, "enum": [X], "default": X}}}
TEXT = {"type": "text", "text": X}
FUNCTION = {"name": X, "description": X, "parameters": SCHEMA}
CALL = {"name": X, "arguments": json.dumps({"id": X, X: [json.dumps({"signature": X})]})}
COMMON = {
    "user": X,
    "safety_identifier": X,
    "prompt_cache_key": X,
    "metadata": {X: X},
    X: {"id": X},
}
REQUESTS = {
    "chat": COMMON
    | {
        "messages": [
            {"role": "system", "content": X, "name": X, "novel": X},
            user([TEXT, {"type": "novel", "text": X}]),
            assistant(X) | {"refusal": X, "function_call": CALL},
            assistant(None) | {"tool_calls": [{"id": X, "function": CALL, "custom": {"input": X}}]},
            {"role": "tool", "tool_call_id": X, "content": X},
            {"role": X},
        ],
        "tools": [{"type": "function", "function": FUNCTION}, {"custom": {"format": {"a": X}}}],
        "functions": [FUNCTION],
        "response_format": {"type": "json_schema", "json_schema": {"name": X, "schema": SCHEMA}},
        "prediction": {"type": "content", "content": X},
        "stop": [X],
        "web_search_options": {"user_location": {"approximate": {"city": X}}},
    },
    "responses": COMMON
    | {
        "instructions": X,
        "input": [
            user([{"type": "input_text", "text": X}]),
            assistant([{"type": "output_text", "text": X, "annotations": [{"title": X}]}]),
            {"type": "function_call", "call_id": X, **CALL},
            {"type": "function_call_output", "output": X},
            {"type": "custom_tool_call", "input": X},
            {"type": "shell_call", "action": {"commands": [X]}},
            {"type": "reasoning", "summary": [{"type": "summary_text", "text": X}]},
        ],
        "tools": [{"type": "namespace", "tools": [{"type": "function", **FUNCTION}]}],
        "text": {"format": {"type": "json_schema", "description": X, "schema": SCHEMA}},
        "prompt": {"id": "pmpt_1", "variables": {"a": X, "b": {"type": "input_text", "text": X}}},
    },
    "messages": {
        "system": [TEXT],
        "messages": [
            user([{"type": "document", "title": X, "source": {"type": "text", "data": X}}]),
            assistant([TEXT | {"citations": [{"cited_text": X}]}]),
            assistant([{"type": "tool_use", "name": X, "input": {"signature": X}}]),
            user(
                [{"type": "tool_result", "content": [{"type": "search_result", "source": X}, TEXT]}]
            ),
        ],
        "tools": [
            {"name": X, "description": X, "input_schema": SCHEMA, "input_examples": [{X: X}]}
        ],
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
        "stop_sequences": [X],
        "metadata": {"user_id": X},
        "novel": [X],
    },
    "/v1/embeddings": {"input": [X, X], "user": X, "novel": X},
}
REQUESTS["/v1/messages/count_tokens"] = REQUESTS["messages"]
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


def attached(data, name):
    return {
        "type": "file",
        "file": {"filename": name, "file_data": base64.b64encode(data).decode()},
    }


@pytest.mark.parametrize("route", REQUESTS)
def test_a_value_planted_in_any_field_never_arrives(tool, route):
    pieces = json.dumps(REQUESTS[route]).split(X)
    for place in range(1, len(pieces)):
        body = "word".join(pieces[:place]) + PLANTED + "word".join(pieces[place:])
        assert tool.post(route, json.loads(body)).status_code == 200

    assert len(tool.provider.requests) == len(pieces) - 1
    assert "varga" not in tool.provider.sent


def test_tool_history_is_masked_as_json(tool):
    arguments = (
        '{"pan":"5555 5555 5555 4444", "account_number": 12345678901, "amount": -9.50, "n": 1.0}'
    )
    call = {"id": "call_1", "function": {"name": "freeze_card", "arguments": arguments}}
    tool.chat(
        assistant(None) | {"tool_calls": [call]},
        {"role": "tool", "content": "frozen for Ilse Varga"},
    )

    masked = '{"pan":"#card_1", "account_number": "#account_1", "amount": "-#amount_1", "n": 1.0}'
    assert tool.got["messages"][1]["tool_calls"][0]["function"]["arguments"] == masked
    assert tool.got_texts[-1] == "frozen for #person_1"


def test_unknown_keys_order_numbers_and_cache_markers_survive(with_key):
    tool = with_key(policy="notes")
    body = '{"top_p":0.50,"novel":{"b":1e2},"system":[{"type":"text","text":"Client: Teo Marsh",'
    body += '"cache_control":{"type":"ephemeral","ttl":"1h"}}],"model":"m","messages":[]}'
    tool.request("POST", "/v1/messages", {"x-note": PLANTED}, content=body)

    assert tool.provider.sent == body.replace("Teo Marsh", "#person_1")
    assert "x-note" not in tool.provider.requests[0].headers


@pytest.mark.parametrize(
    ("said", "got"),
    [
        (
            ["Ilse Varga lent money", "Orenzo Takeda borrowed from Ilse Varga"],
            ["#person_1 lent money", "#person_2 borrowed from #person_1"],
        ),
        (["Teo Marsh billed us; refund Teo Marsh"], ["#person_1 billed us; refund #person_1"]),
        (["Bartholomew Quill, bq@example.org, +44 7700 900412"], ["#person_1, #email_1, #phone_1"]),
        (["🧾🧾 paid Nuala Fennard \ud83e"], ["🧾🧾 paid #person_1 \ud83e"]),
    ],
)
def test_each_value_has_one_placeholder(tool, said, got):
    tool.request(
        "POST",
        "/v1/chat/completions",
        content=json.dumps({"model": "m", "messages": list(map(user, said))}),
    )
    assert tool.got_texts == got


def test_a_later_request_continues_the_vault(tool):
    tool.chat("a.kroll@example.org")
    tool.chat("b.dias@example.org and a.kroll@example.org")
    assert tool.got_texts == ["#email_2 and #email_1"]


def test_a_text_file_is_read_here(tool):
    tool.chat(user([attached(b"Pay Orenzo Takeda", "Ilse Varga.txt")]))
    assert tool.got_texts == [[{"type": "text", "text": "File: #person_1 (txt)\n\nPay #person_2"}]]


def test_the_policy_may_replace_media_or_let_it_through(with_key, audited, tool):
    with_key(policy="notes").chat(user([IMAGE]))
    assert tool.got["messages"] == [
        user([{"type": "text", "text": "[Left out for privacy: an image.]"}])
    ]

    assert audited(with_key(policy="lenient").chat(user([IMAGE])))[0]["unmasked"] == ["an image"]
    assert tool.got_texts == [[IMAGE]]


@pytest.mark.parametrize(
    ("route", "body", "status", "says"),
    [
        ("chat", {"messages": [user([IMAGE])]}, 422, "proxy.media"),
        ("chat", {"messages": [user('{"shot": "data:image/png;base64,AAAA"}')]}, 422, "encoded"),
        ("chat", {"logit_bias": {"50": 1}}, 400, "token ids"),
        ("chat", {"stop": "#"}, 400, "stop string"),
        ("chat", {"model": PLANTED}, 400, "name of a model"),
        ("chat", {"a": json.loads("[" * 200 + "]" * 200)}, 400, "nested"),
        ("chat", {"messages": [user("=" * 4_000_000 + " Teo Marsh")]}, 413, "smaller parts"),
        ("responses", {"previous_response_id": "resp_other"}, 400, "did not relay"),
        ("responses", {"tools": [{"type": "mcp", "authorization": "x"}]}, 422, "remote_tools"),
        ("/v1/embeddings", {"input": [[1, 2]]}, 400, "check_embedding_ctx_length"),
        ("/v1/completions", {"prompt": PLANTED}, 404, "no such route"),
    ],
)
def test_what_cannot_be_masked_is_refused(tool, route, body, status, says):
    reply = tool.post(route, body)
    assert (reply.status_code, tool.provider.requests) == (status, [])
    assert says in reply.json()["error"]["message"]


def test_a_failing_detector_sends_nothing(tool, monkeypatch):
    monkeypatch.setattr("coatcheck.masking.recognizers.contacts.EmailRecognizer.find", None)
    assert tool.chat("Orenzo Takeda owes EUR 310").json()["error"]["code"] == "masking_failed"
    assert tool.provider.requests == []


def test_a_slow_detector_sends_nothing(start_tool, provider):
    assert start_tool(masking_timeout=1e-9).chat("Pay Nuala Fennard").status_code == 422
    assert provider.requests == []


@pytest.mark.parametrize("filler", ["=" * 1_000_000, "and so on " * 60_000], ids=["run", "prose"])
def test_a_huge_text_is_masked_to_its_end(tool, filler):
    tool.chat(f"{filler} Orenzo Takeda {filler} Teo Marsh")
    assert tool.got_texts == [f"{filler} #person_1 {filler} #person_2"]


def test_a_dry_run_sends_and_stores_nothing(tool):
    reply = tool.chat("Pay Teo Marsh", headers={"x-coatcheck-dry-run": "true"})
    assert (reply.json()["messages"][1], tool.provider.requests) == (user("Pay #person_1"), [])

    tool.chat("Pay Nuala Fennard")
    assert tool.got_texts == ["Pay #person_1"]


def test_the_strict_profile_leaves_the_protocol_whole(with_key):
    tool, schema = with_key(policy="strict"), {"type": "object", "required": [], "properties": {}}
    tools = [{"type": "function", "function": {"name": "search", "parameters": schema}}]
    tool.chat(user([{"type": "text", "text": "Send 4821"}]), tools=tools, max_tokens=500)

    assert (tool.got["tools"], tool.got["max_tokens"]) == (tools, 500)
    assert "4821" not in tool.provider.sent


def test_with_empty_caches_only_the_provider_is_called(start_tool, provider, monkeypatch, tmp_path):
    for name in ("XDG_CACHE_HOME", "TIKTOKEN_CACHE_DIR", "HF_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    hosts = set()

    def resolve(host, port, *_, **__):
        hosts.add(host if isinstance(host, str) else host.decode())
        assert hosts == {"127.0.0.1"}
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    start_tool().post(
        "/v1/messages/count_tokens", {"messages": [user("Bill to orenzo@example.net")]}
    )

    assert "Bill to #email_1" in provider.sent
    assert hosts == {"127.0.0.1"}
