"""A provider on loopback that keeps what it is sent, and answers down to the socket."""

import json
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Behaviour = Callable[[socket.socket, dict[str, Any]], None]


def head(request: dict[str, Any], *headers: bytes) -> bytes:
    """Without a length, so the reply ends when the connection does."""
    kind = b"text/event-stream" if request.get("stream") else b"application/json"
    lines = (b"HTTP/1.1 200 OK", b"content-type: " + kind, b"connection: close", *headers)
    return b"\r\n".join(lines) + b"\r\n\r\n"


def body(request: dict[str, Any], content: object) -> bytes:
    def reply(field: str, message: object, finish_reason: str | None) -> bytes:
        choice = {"index": 0, field: message, "finish_reason": finish_reason}
        return json.dumps({"id": "chatcmpl-1", "choices": [choice]}).encode()

    if not request.get("stream"):
        return reply("message", {"role": "assistant", "content": content}, "stop")
    events = (reply("delta", {"content": content}, None), reply("delta", {}, "stop"), b"[DONE]")
    return b"".join(b"data: %s\n\n" % event for event in events)


def echoes(connection: socket.socket, request: dict[str, Any]) -> None:
    if not request:
        connection.sendall(head(request) + b'{"id": "m", "data": [{"id": "m"}]}')
        return
    last = (request.get("messages") or [{}])[-1]
    said = last.get("content") if isinstance(last, dict) else None
    connection.sendall(head(request) + body(request, said if isinstance(said, str) else "Done."))


class Provider(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen: list[bytes] = []
        self.behaviour: Behaviour = echoes
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Provider
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):  # The gateway may hang up, or die.
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers.get("content-length", 0))
        if len(sent := self.rfile.read(length)) == length:
            self.server.seen.append(sent)
            self.server.behaviour(self.connection, json.loads(sent or "{}"))

    def do_GET(self) -> None:
        self.do_POST()

    def log_message(self, *_: object) -> None:
        pass
