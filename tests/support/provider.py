"""The only fake: a provider on loopback that records what it gets and says what it is told to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    path: str
    headers: dict
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)


@dataclass
class Raw:
    """A reply given byte for byte. A chunk may be an Event, which is waited for."""

    chunks: list
    status: int = 200
    headers: dict = field(default_factory=lambda: {"content-type": "text/event-stream"})
    ends_cleanly: bool = True


def sse(data, name=None):
    text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return ((f"event: {name}\n" if name else "") + f"data: {text}\n\n").encode()


def openai_delta(text):
    return sse({"choices": [{"index": 0, "delta": {"content": text}}]})


def openai_stream(pieces, finish_reason="stop"):
    end = sse({"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]})
    return Raw([*map(openai_delta, pieces), end, sse("[DONE]")])


def anthropic_stream(pieces):
    events = [
        {"type": "message_start", "message": {"role": "assistant", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *(
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": p}}
            for p in pieces
        ),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}},
        {"type": "message_stop"},
    ]
    return Raw([sse(event, event["type"]) for event in events])


class RecordingProvider:
    """`reply` is a text, a list of its pieces, a `Raw`, or a function from the request to one."""

    def __init__(self, tls=None):
        self.requests = []
        self.reply = "Done."
        self._server = _Server(("127.0.0.1", 0), _Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self._server.provider = self
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def sent(self):
        return b"\n".join(request.raw for request in self.requests).decode()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.requests.append(request)
        reply = self.reply(request) if callable(self.reply) else self.reply
        if isinstance(reply, Raw):
            return reply
        stream = anthropic_stream if request.path.endswith("/messages") else openai_stream
        return stream([reply] if isinstance(reply, str) else reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # The gateway hangs up whenever it has read enough.
            super().handle()

    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        raw = self.rfile.read(length)
        if len(raw) < length:  # The gateway was killed while it sent: no request has arrived.
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.provider.answer(Received(self.path, headers, raw)))

    def do_GET(self):
        self.do_POST()

    def _send(self, reply):
        self.send_response(reply.status)
        for name, value in {**reply.headers, "transfer-encoding": "chunked"}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in reply.chunks:
            if isinstance(chunk, threading.Event):
                chunk.wait(30)
            elif chunk:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        if reply.ends_cleanly:
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True

    def log_message(self, *arguments):
        pass
