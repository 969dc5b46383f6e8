"""A provider that answers at once with the beginning of the last message, placeholders and all."""

import asyncio
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.servers import Server, free_port, running

REPLY_CHARACTERS = 300
SLOW_CHUNKS = 20
SECONDS_A_CHUNK = 0.25


@contextmanager
def provider() -> Iterator[Server]:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", f"{__name__}:app", "--port", str(port)]
    with running([*command, "--no-access-log", "--lifespan", "off"], port, {}) as pid:
        yield Server(port, pid)


async def app(_: Any, receive: Any, send: Any) -> None:
    body, message = b"", {"more_body": True}
    while message.get("more_body"):
        message = await receive()
        body += message.get("body", b"")
    request = json.loads(body)
    said = request["messages"][-1]["content"][:REPLY_CHARACTERS].rpartition(" ")[0]
    kind = b"text/event-stream" if request.get("stream") else b"application/json"
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", kind)]})
    if not request.get("stream"):
        await send({"type": "http.response.body", "body": _reply("message", said, "stop")})
        return
    step = len(said) // SLOW_CHUNKS + 1
    for start in range(0, len(said), step):
        event = b"data: %s\n\n" % _reply("delta", said[start : start + step], None)
        await send({"type": "http.response.body", "body": event, "more_body": True})
        await asyncio.sleep(SECONDS_A_CHUNK)
    ending = b"data: %s\n\ndata: [DONE]\n\n" % _reply("delta", "", "stop")
    await send({"type": "http.response.body", "body": ending})


def _reply(field: str, text: str, finish_reason: str | None) -> bytes:
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, field: message, "finish_reason": finish_reason}
    kind = "chat.completion" if field == "message" else "chat.completion.chunk"
    reply = {"id": "chatcmpl-1", "object": kind, "created": 1, "model": "m", "choices": [choice]}
    return json.dumps(reply).encode()
