"""Reading a provider's reply, within limits of size and time."""

import json
import re
import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass

import httpx

from coatcheck.errors import ProviderError, ProviderTimeout
from coatcheck.gateway.egress.upstreams import Upstream
from coatcheck.gateway.tally import current_tally

# Server-sent events, from bytes. Splitting text would also cut at U+2028, which JSON allows.
_LINE_END = re.compile(rb"\r\n|\n|\r")


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    data: str


class EventDecoder:
    def __init__(self) -> None:
        self._line = bytearray()
        self._after_return = False
        self._name = ""
        self._data: list[str] = []

    def feed(self, chunk: bytes) -> Iterator[Event]:
        if not chunk:
            return
        rest = chunk.removeprefix(b"\n") if self._after_return else chunk
        self._after_return = chunk.endswith(b"\r")
        *ends, unfinished = _LINE_END.split(rest)
        for end in ends:
            line = (self._line + end).decode("utf-8", "replace")
            self._line.clear()
            yield from self._read(line)
        self._line += unfinished

    def _read(self, line: str) -> Iterator[Event]:
        field, _, value = line.removeprefix("\ufeff").partition(":")
        if field == "event":
            self._name = value.strip()
        elif field == "data":
            self._data.append(value.removeprefix(" "))
        elif not line:
            if self._data:
                yield Event(self._name, "\n".join(self._data))
            self._name, self._data = "", []


MOST_REPLY_BYTES = 64 * 1024 * 1024

_HINTS = {
    401: "Check the provider's API key.",
    403: "Check the provider's API key.",
    404: "Check the base URL and the model's name.",
    429: "Wait, then try again.",
}
_RELAYED_HEADERS = ("retry-after", "retry-after-ms", "x-should-retry", "x-request-id", "request-id")
_RELAYED_FAMILIES = ("x-ratelimit-", "anthropic-ratelimit-")


class Reply:
    def __init__(self, response: httpx.Response, deadline: float) -> None:
        self._response = response
        self._deadline = deadline
        self.status = response.status_code
        self.is_stream = "text/event-stream" in response.headers.get("content-type", "")

    @property
    def relayed_headers(self) -> dict[str, str]:
        """Those that help a client to wait, or to report a fault."""
        return {
            name: value
            for name, value in self._response.headers.items()
            if name in _RELAYED_HEADERS or name.startswith(_RELAYED_FAMILIES)
            if value.isascii() and value.isprintable()
        }

    async def events(self) -> AsyncIterator[Event]:
        decoder = EventDecoder()
        async for chunk in self._chunks():
            for event in decoder.feed(chunk):
                yield event
        for event in decoder.feed(b"\n\n"):  # Some servers leave out the last blank line.
            yield event

    async def read(self) -> bytes:
        return b"".join([chunk async for chunk in self._chunks()])

    async def _chunks(self) -> AsyncIterator[bytes]:
        chunks, tally, size = self._response.aiter_bytes(), current_tally(), 0
        try:
            while chunk := await tally.waiting(anext(chunks, b"")):
                size += len(chunk)
                if size > MOST_REPLY_BYTES:
                    raise ProviderError(
                        f"The provider's reply is over {MOST_REPLY_BYTES >> 20} MB."
                    )
                if time.monotonic() > self._deadline:
                    raise ProviderTimeout("The provider's reply went on for too long.")
                yield chunk
        except httpx.TimeoutException:
            raise ProviderTimeout("The provider fell silent in the middle of its reply.") from None
        except (httpx.HTTPError, OSError):
            raise ProviderError("The connection to the provider broke during its reply.") from None


async def refusal_of(reply: Reply, upstream: Upstream) -> ProviderError:
    """The provider only ever saw masked text, so its reason can be shown."""
    if 300 <= reply.status < 400:
        return ProviderError("The provider answered with a redirect, which is never followed.")
    try:
        said = str(json.loads(await reply.read())["error"]["message"])
    except (ValueError, KeyError, TypeError, RecursionError):
        said = ""
    said = "".join(filter(str.isprintable, upstream.without_key(said)[:300]))
    parts = (
        f"The provider answered {reply.status}.",
        said and f"It said: {said}",
        _HINTS.get(reply.status),
    )
    return ProviderError(" ".join(filter(None, parts)))
