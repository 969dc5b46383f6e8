import json
import threading

import pytest

from tests.support.gateway import events_of, wait_until
from tests.support.inbox import PAYMENTS, QUESTION, leaked
from tests.support.provider import Raw, openai_delta, sse

JSON = {"content-type": "application/json"}


def outcomes(auditor):
    return [request["outcome"] for request in auditor.get("/v1/audit").json()]


def ask(gateway, **more):
    client = gateway.client()
    client.post("/v1/sms", json={"messages": PAYMENTS})
    return client.post("/v1/ask", json={"question": QUESTION, **more})


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (Raw([b'{"error": {"message": "Bad key sk-upstream"}}'], 401, JSON), "Bad key … Check"),
        (Raw([b"<html>oops"], 500, {}), "answered 500"),
        (Raw([b"<html>login"], 200, {}), "not in its protocol"),
        (Raw([sse("[1, 2]")]), "not in its protocol"),
        (Raw([openai_delta("You")]), "ended before its answer did"),
        (Raw([openai_delta("You")], ends_cleanly=False), "broke"),
        (Raw([sse({"error": {"message": "overloaded"}})]), "middle of its answer"),
        (Raw([sse("[DONE]")]), "empty"),
    ],
)
def test_a_fault_is_a_clear_error_and_a_logged_outcome(gateway, provider, reply, says):
    provider.reply = reply
    response = ask(gateway)

    assert (response.status_code, response.json()["error"]["code"]) == (502, "provider_error")
    assert says in response.json()["error"]["message"]
    assert leaked(response.text) == []
    assert outcomes(gateway.client("auditor")) == ["provider_error"]


def test_a_redirect_is_not_followed(gateway, provider):
    provider.reply = Raw([], 307, {"location": f"{provider.url}/elsewhere"})

    assert "redirect" in ask(gateway).json()["error"]["message"]
    assert len(provider.requests) == 1


def test_a_silent_provider_times_out(start_gateway, provider):
    provider.reply = Raw([never := threading.Event()])
    response = ask(start_gateway(provider_timeout=0.2))
    never.set()

    assert (response.status_code, response.json()["error"]["code"]) == (504, "provider_timeout")


def test_a_provider_that_is_down_is_named(gateway, provider):
    provider.close()
    assert f"127.0.0.1:{provider.port} cannot be reached" in ask(gateway).text


def test_a_stream_that_breaks_ends_in_an_error_event(gateway, provider):
    provider.reply = Raw([openai_delta("You paid ")], ends_cleanly=False)
    assert [name for name, _ in events_of(ask(gateway, stream=True))] == ["start", "delta", "error"]


def test_a_server_that_does_not_stream_is_understood(gateway, provider):
    whole = {"choices": [{"message": {"content": "#amount_1\u2028ok"}, "finish_reason": "stop"}]}
    provider.reply = Raw([json.dumps(whole).encode()], headers=JSON)

    assert ask(gateway).json()["answer"] in ("500\u2028ok", "1,250.50\u2028ok")


def test_a_client_that_hangs_up_ends_the_call(gateway, provider):
    provider.reply = Raw([openai_delta("You paid "), never := threading.Event()])
    body, auditor = {"question": QUESTION, "stream": True}, gateway.client("auditor")
    with gateway.client().stream("POST", "/v1/ask", json=body) as response:
        next(response.iter_lines())

    wait_until(lambda: outcomes(auditor) != ["none"])
    never.set()
    assert outcomes(auditor) == ["cancelled"]


def test_the_gateways_key_and_the_providers_cookies_never_go_upstream(gateway, provider):
    provider.reply = Raw([openai_delta("Hi"), sse("[DONE]")])
    provider.reply.headers["set-cookie"] = "visitor=1"
    ask(gateway)
    ask(gateway)

    assert provider.requests[1].headers["authorization"] == "Bearer sk-upstream"
    assert "cookie" not in provider.requests[1].headers
