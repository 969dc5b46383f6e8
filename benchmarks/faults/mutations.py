"""The providers' protocols with one part spoilt, in a client's request or in the reply to it."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import httpx

from benchmarks.faults.site import Serving, Site
from tests.support.provider import Raw, Received, RecordingProvider, sse
from tests.support.proxy import upstreams
from tests.support.vendors import Call, Thinking, says, whole

_VALUE = "nuala@private.example.org"
_TEXT = f"Pay Rs 500 to {_VALUE}"
_CALL = {"name": "f", "arguments": json.dumps({"to": _VALUE, "sum": 500})}
_SCHEMA = {"type": "object", "properties": {"sum": {"type": "number", "description": _TEXT}}}
_ODDITIES = (
    *(None, True, -1, 10**30, 1.5, float("nan"), float("inf"), [], {}, [None], [[]], {"type": []}),
    *("", "\0", "\ud83d", "a\r\nb: é", "#email_1 {{", '{"a": ', _VALUE, [_VALUE], {_VALUE: _VALUE}),
)

_REQUESTS: dict[str, dict[str, Any]] = {
    "/v1/chat/completions": {
        "messages": [
            {"role": "user", "name": "a", "content": [{"type": "text", "text": _TEXT}]},
            {
                "role": "assistant",
                "tool_calls": [{"id": "c", "type": "function", "function": _CALL}],
            },
            {"role": "tool", "tool_call_id": "c", "content": _TEXT},
        ],
        "tools": [{"type": "function", "function": {"name": "f", "parameters": _SCHEMA}}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": _SCHEMA}},
        "stop": ["a"],
        "user": "a",
    },
    "/v1/responses": {
        "instructions": _TEXT,
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": _TEXT}]},
            {"type": "function_call", "call_id": "c", **_CALL},
            {"type": "function_call_output", "call_id": "c", "output": _TEXT},
        ],
        "tools": [{"type": "function", "name": "f", "parameters": _SCHEMA}],
        "text": {"format": {"type": "text"}},
        "metadata": {"a": _TEXT},
        "previous_response_id": None,
    },
    "/v1/messages": {
        "system": [{"type": "text", "text": _TEXT, "cache_control": {"type": "ephemeral"}}],
        "messages": [
            {"role": "user", "content": _TEXT},
            {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": "c", "name": "f", "input": {"to": _VALUE}}],
            },
            {
                "role": "user",
                "content": [
                    {"type": "tool_result", "tool_use_id": "c", "content": _TEXT},
                    {
                        "type": "document",
                        "source": {"type": "text", "media_type": "text/plain", "data": _TEXT},
                    },
                ],
            },
        ],
        "tools": [{"name": "f", "input_schema": _SCHEMA}],
        "max_tokens": 9,
    },
    "/v1/embeddings": {"input": [_TEXT], "dimensions": 2},
}  # fmt: skip


def spoilt_protocols(site: Site, rounds: int, chance: random.Random) -> str:
    statuses: Counter[int] = Counter()
    with closing(RecordingProvider()) as provider:
        site.settings |= upstreams(provider)
        with site.serving() as server:
            server.client.post("/v1/sms", json={"messages": [{"text": _TEXT}]}).raise_for_status()
            for _ in range(rounds):
                for path, request, reply in _exchanges(chance):
                    provider.reply = reply
                    status = _status(server, path, request)
                    assert status != 500, f"{path}: {server.command.crashes} for {request}"
                    assert _VALUE not in provider.sent, f"A value was sent: {provider.sent}"
                    provider.requests.clear()
                    statuses[status] += 1
    site.run("audit", "verify")
    counted = ", ".join(f"{count:,} × {status}" for status, count in sorted(statuses.items()))
    return f"{statuses.total():,} spoilt requests and replies gave {counted}, and no value left"


def _status(server: Serving, path: str, request: object) -> int:
    """500 stands for a crash after the reply has begun, too."""
    try:
        response = server.client.post(path, content=json.dumps(request))
    except httpx.RemoteProtocolError:
        return 500
    return 500 if "internal_error" in response.text else response.status_code


def _exchanges(chance: random.Random) -> Iterator[tuple[str, object, object]]:
    def spoilt_reply(request: Received) -> Raw:
        reply = _reply(request)
        if not request.json.get("stream"):
            return whole(_spoilt(json.loads(reply.chunks[0]), chance))
        at = chance.choice([n for n, chunk in enumerate(reply.chunks) if b"data: {" in chunk])
        event = json.loads(reply.chunks[at].partition(b"data: ")[2])
        reply.chunks[at] = sse(json.dumps(_spoilt(event, chance)), event.get("type"))
        return reply

    for path, fields in _REQUESTS.items():
        streams = {} if path.endswith("embeddings") else {"stream": chance.random() < 0.5}
        request = {"model": "m", **fields, **streams}
        yield path, _spoilt(request, chance), _reply
        yield path, request, spoilt_reply
    yield "/v1/ask", {"question": _TEXT, "stream": chance.random() < 0.5}, spoilt_reply


def _reply(request: Received) -> Raw:
    if request.path.endswith("/embeddings"):
        return whole({"data": [{"index": 0, "embedding": [0.5]}], "usage": {"prompt_tokens": 7}})
    thinking = [Thinking("Hm, #email_1")] if request.path.endswith("/messages") else []
    call = Call("f", '{"to": "#email_1", "sum": "#amount_1"}')
    return says(*thinking, "Paid #email_1 {{ #amount_1 }}", call, step=20)(request)


def _spoilt(content: object, chance: random.Random) -> object:
    """A copy in which one part is left out, or is something else."""
    root = [json.loads(json.dumps(content))]
    holder, key = chance.choice(list(_places(root)))
    if holder is not root and chance.random() < 0.1:
        del holder[key]
    else:
        holder[key] = chance.choice(_ODDITIES)
    return root[0]


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(holder, dict | list):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            yield from _places(holder[key])
