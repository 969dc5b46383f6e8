"""Providers that fail, clients that leave, and each key's limits."""

import logging
import threading

import anthropic
import httpx
import openai
import pytest

from tests.support.gateway import wait_until
from tests.support.provider import Raw, openai_delta, sse
from tests.support.proxy import PATHS, Tool, user
from tests.support.vendors import Thinking, says, whole


def outcome(tool):
    return tool.auditor.get("/v1/audit").json()[0]["outcome"]


def test_a_providers_error_is_relayed_and_nothing_private_is_logged(tool, audited, caplog):
    caplog.set_level(logging.DEBUG)
    headers = {"retry-after": "7", "x-request-id": "req_1", "set-cookie": "a=1"}
    tool.provider.reply = whole({"error": {"message": "Not sk-upstream"}}, 500, **headers)
    reply = tool.chat("Reach me at ilse.varga@example.org")

    assert (reply.status_code, reply.json()) == (500, {"error": {"message": "Not …"}})
    assert list(map(reply.headers.get, headers)) == ["7", "req_1", None]
    assert audited(reply)[1]["outcome"] == "provider_error"
    assert "ilse.varga" not in caplog.text + tool.records_of(reply).text


def test_a_redirect_is_neither_relayed_nor_followed(tool):
    tool.provider.reply = Raw([], 307, {"location": f"{tool.provider.url}/elsewhere"})
    reply = tool.post("messages", {})
    assert (reply.status_code, reply.json()["type"], len(tool.provider.requests)) == (
        502,
        "error",
        1,
    )
    assert "location" not in reply.headers


@pytest.mark.parametrize("ends_cleanly", [True, False])
@pytest.mark.parametrize("dialect", PATHS)
def test_a_broken_stream_raises(tool, dialect, ends_cleanly):
    tool.provider.reply = lambda r: Raw(
        says("Hello there")(r).chunks[:4], ends_cleanly=ends_cleanly
    )
    with pytest.raises((openai.APIError, anthropic.APIError), match="provider"):
        tool.streamed(dialect, "Hi")
    assert outcome(tool) == "provider_error"


def test_text_leaves_at_once_and_a_hang_up_cancels(tool):
    pieces, never = map(openai_delta, ["Paid #amo", "unt_1", "2 today."]), threading.Event()
    tool.provider.reply = Raw([*pieces, never, sse("[DONE]")])
    prompt = ", ".join(f"EUR {n}" for n in range(301, 313))
    with tool.openai.chat.completions.create(model="m", messages=[user(prompt)], stream=True) as s:
        assert [next(s).choices[0].delta.content for _ in range(3)] == ["Paid ", "", "312 today."]

    assert wait_until(lambda: outcome(tool) == "cancelled")
    never.set()


def test_a_hang_up_cancels_a_plain_call(tool):
    tool.provider.reply = Raw([never := threading.Event()], headers={})
    with pytest.raises(httpx.ReadTimeout):
        tool.request("POST", PATHS["chat"], json={"model": "m"}, timeout=0.3)
    assert wait_until(lambda: outcome(tool) == "cancelled")
    never.set()


def test_the_outcome_counts_tokens(tool, audited):
    assert audited(tool.chat("Hi", stream=True))[1]["tokens"] == {"input": 7, "output": 3}


def test_a_key_is_held_to_its_models(with_key):
    tool = with_key(models=("gpt-*",))
    assert [tool.chat("Hi", model=model).status_code for model in ("gpt-a", "m")] == [200, 403]
    assert [model.id for model in tool.openai.models.list()] == ["gpt-a"]


def test_servers_agree_on_a_keys_rate(start_tool, provider, http, run):
    key = run("keys", "create", "--role", "app", "--requests-per-minute", 2).stdout.strip()
    one, other = (Tool(start_tool().gateway, provider, http, key=key) for _ in range(2))
    replies = [tool.chat("Hi") for tool in (one, other, one)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert int(replies[-1].headers["retry-after"]) > 0


def test_a_model_chooses_its_upstream(start_tool, provider):
    azure = {"base_url": f"{provider.url}/azure", "models": ["az-*"], "api_key": "az-key"}
    azure |= {"key_header": "api-key", "api_version": "preview"}
    tool = start_tool(upstreams={"azure": azure}, model="az-1")
    tool.chat("Hi", model="az-2")
    tool.request("POST", "/v1/ask", json={"question": "What did I pay?"})
    tool.chat("Hi")

    to_azure = ("/azure/chat/completions?api-version=preview", "az-key")
    sent = [(request.path, request.headers.get("api-key")) for request in provider.requests]
    assert sent == [to_azure, to_azure, ("/v1/chat/completions", None)]


def test_an_admin_gives_a_key_a_policy_that_holds_on_every_route(tool, http):
    admin = tool.gateway.client("admin")
    asked = {"role": "app", "owner": tool.owner, "policy": "wary", "models": ["m"]}
    created = admin.post("/v1/keys", json=asked).json()
    wary = Tool(tool.gateway, tool.provider, http, key=created["key"])
    masking = {"text": "Ask Bluefinch", "profile": "balanced"}

    assert created["details"]["limits"] == {
        "models": ["m"],
        "requests_per_minute": None,
        "monthly_tokens": None,
    }
    assert wary.chat("Card 5555 5555 5555 4444").json()["error"]["code"] == "blocked_by_policy"
    assert wary.request("POST", "/v1/mask", json=masking).json()["text"] == "Ask #term_1"
    assert admin.post("/v1/keys", json=asked | {"policy": "unknown"}).status_code == 400


def test_a_wrong_key_is_refused_in_the_dialects_shape(tool):
    reply = tool.post("messages", {}, {"x-api-key": "wrong"})
    assert (reply.json()["type"], reply.json()["error"]["type"]) == (
        "error",
        "authentication_error",
    )


@pytest.mark.parametrize("reply", [Raw([b"<html>"], headers={}), whole([1])])
def test_rubbish_is_a_clear_error_with_an_audit_id(tool, audited, reply):
    tool.provider.reply = reply
    refused = tool.chat("Hi")
    assert (refused.status_code, audited(refused)[1]["outcome"]) == (502, "provider_error")


@pytest.mark.parametrize("dialect", PATHS)
def test_a_providers_error_in_mid_stream_raises(tool, dialect):
    nested = {"type": "error", "error": {"message": "Overloaded"}}
    error = {"type": "error", "message": "Overloaded"} if dialect == "responses" else nested
    tool.provider.reply = lambda r: Raw([*says("Hi")(r).chunks[:2], sse(error, "error")])
    with pytest.raises((openai.APIError, anthropic.APIError), match="Overloaded"):
        tool.streamed(dialect, "Hi")
    assert outcome(tool) == "provider_error"


@pytest.mark.parametrize("kind", ["text", "thinking"])
def test_a_delta_that_is_no_text_ends_the_stream_in_an_error(tool, kind):
    delta = {
        "type": "content_block_delta",
        "index": 0,
        "delta": {"type": f"{kind}_delta", kind: [1]},
    }
    block = Thinking("Hm") if kind == "thinking" else "Hi"
    tool.provider.reply = lambda r: Raw([*says(block)(r).chunks[:2], sse(delta, delta["type"])])
    with pytest.raises(anthropic.APIError, match="not in its protocol"):
        tool.streamed("messages", "Hi")
    assert outcome(tool) == "provider_error"
