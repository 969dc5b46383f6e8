"""A small HTTP client. On two cores, a heavier one would compete with what it measures."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import httptools

from benchmarks.servers import Server

Messages = Sequence[dict[str, str]]


@dataclass
class Reply:
    seconds: float = 0
    seconds_to_first_chunk: float = 0
    body: bytes = b""
    began: float = field(default_factory=time.perf_counter)

    def on_body(self, data: bytes) -> None:
        if not self.body:
            self.seconds_to_first_chunk = time.perf_counter() - self.began
        self.body += data

    def on_message_complete(self) -> None:
        self.seconds = time.perf_counter() - self.began

    @property
    def message(self) -> dict[str, str]:
        return json.loads(self.body)["choices"][0]["message"]


@dataclass
class Client:
    server: Server
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def chat(self, messages: Messages, *, stream: bool = False) -> Reply:
        body = json.dumps({"model": "gpt-4o-mini", "messages": messages, "stream": stream}).encode()
        head = (
            f"POST /v1/chat/completions HTTP/1.1\r\nhost: 127.0.0.1:{self.server.port}\r\n"
            f"authorization: Bearer {self.server.key}\r\ncontent-type: application/json\r\n"
            f"content-length: {len(body)}\r\n\r\n"
        )
        reply = Reply()
        parser = httptools.HttpResponseParser(reply)
        self.writer.write(head.encode() + body)
        while not reply.seconds:
            if not (data := await self.reader.read(1 << 16)):
                raise ConnectionError(f"The server on port {self.server.port} hung up.")
            parser.feed_data(data)
        if parser.get_status_code() != 200:
            raise ConnectionError(f"{parser.get_status_code()}: {reply.body[:300]!r}")
        return reply


@asynccontextmanager
async def connected(server: Server) -> AsyncIterator[Client]:
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        yield Client(server, reader, writer)
    finally:
        writer.close()


def said(text: str) -> dict[str, str]:
    return {"role": "user", "content": text}
