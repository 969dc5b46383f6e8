"""Sending a request, and only after its exact bytes are durably in the audit log."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

import aiohttp
import anyio

from coatcheck.errors import ProviderError, ProviderTimeout, StoreError
from coatcheck.gateway.audit import log
from coatcheck.gateway.egress.connections import open_session, proxy_for
from coatcheck.gateway.egress.outbound import Structure, Text, Tree, serialise
from coatcheck.gateway.egress.sse import Event, EventDecoder
from coatcheck.gateway.egress.upstreams import Upstream
from coatcheck.gateway.tally import current_tally
from coatcheck.storage.store import Transaction

MOST_REPLY_BYTES = 64 * 1024 * 1024
# The time-out is for one silence. A reply that drips on is ended after this many of them.
_TIMEOUTS_IN_A_REPLY = 10
_HINTS = {
    401: "Check the provider's API key.",
    403: "Check the provider's API key.",
    404: "Check the base URL and the model's name.",
    429: "Wait, then try again.",
}
_UNREACHABLE = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
)
_BREAKS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError)
_RELAYED_HEADERS = ("retry-after", "retry-after-ms", "x-should-retry", "x-request-id", "request-id")
_RELAYED_FAMILIES = ("x-ratelimit-", "anthropic-ratelimit-")


@dataclass(frozen=True, slots=True)
class Outgoing:
    upstream: Upstream
    path: str
    body: Mapping[Text, Tree] | None
    """Without one, the request is a GET."""
    policy_version: str
    kinds: Counter[str]
    """How many values of each kind were masked in its new text."""
    headers: Mapping[str, Structure] = field(default_factory=dict)
    unmasked: Sequence[str] = ()
    """What the policy let through unread, such as an image."""


@dataclass(frozen=True, slots=True)
class Clearance:
    """The bytes that were logged. `Egress` sends nothing else."""

    audit_id: str
    who: log.Attribution
    upstream: Upstream
    url: str
    headers: Mapping[str, str]
    content: bytes
    logged_in: Transaction
    kinds: Counter[str]


def clear(tx: Transaction, who: log.Attribution, outgoing: Outgoing) -> Clearance:
    upstream, url = outgoing.upstream, outgoing.upstream.url(outgoing.path)
    segments = [] if outgoing.body is None else serialise(outgoing.body)
    details = {
        "provider": upstream.vendor or upstream.protocol,
        "url": url,
        "model": upstream.model,
        "policy": outgoing.policy_version,
        "kinds": dict(outgoing.kinds),
    }
    extras = {"headers": dict(outgoing.headers), "unmasked": list(outgoing.unmasked)}
    given = {name: extra for name, extra in extras.items() if extra}
    audit_id = log.append(tx, "request", who, details | given, segments)
    content = b"".join(segments)
    return Clearance(audit_id, who, upstream, url, outgoing.headers, content, tx, outgoing.kinds)


class Reply:
    def __init__(self, response: aiohttp.ClientResponse, timeout: float, deadline: float) -> None:
        self._response = response
        self._timeout = timeout
        self._deadline = deadline
        self.status = response.status
        self.is_stream = "text/event-stream" in response.headers.get("content-type", "")

    @property
    def relayed_headers(self) -> dict[str, str]:
        """Those that help a client to wait, or to report a fault."""
        return {
            name: value
            for written, value in self._response.headers.items()
            if (name := written.lower()) in _RELAYED_HEADERS or name.startswith(_RELAYED_FAMILIES)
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
        size = 0
        async for chunk in self._received():
            size += len(chunk)
            if size > MOST_REPLY_BYTES:
                raise ProviderError(f"The provider's reply is over {MOST_REPLY_BYTES >> 20} MB.")
            if time.monotonic() > self._deadline:
                raise ProviderTimeout("The provider's reply went on for too long.")
            yield chunk

    async def _received(self) -> AsyncIterator[bytes]:
        """A reader that has begun to answer its own client must be able to catch a break."""
        content, tally = self._response.content, current_tally()
        try:
            while chunk := await tally.waiting(self._next_chunk()):
                yield chunk
        except TimeoutError:
            raise ProviderTimeout("The provider fell silent in the middle of its reply.") from None
        except _BREAKS:
            content.set_exception(None)  # type: ignore[arg-type]
            yield content.read_nowait()  # What came before the break, which aiohttp would drop.
            raise ProviderError("The connection to the provider broke during its reply.") from None

    async def _next_chunk(self) -> bytes:
        # After a malformed chunk, aiohttp stops its own clock and never wakes the reader.
        async with asyncio.timeout(self._timeout):
            return await self._response.content.readany()


class Egress:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._session: aiohttp.ClientSession | None = None
        self._proxy_for = cache(proxy_for)

    @asynccontextmanager
    async def send(self, cleared: Clearance) -> AsyncIterator[Reply]:
        """Never retries and never follows a redirect: one record is one request to one address."""
        if not cleared.logged_in.committed:
            raise StoreError("Nothing was sent: the audit record is not on disk.")
        deadline = time.monotonic() + _TIMEOUTS_IN_A_REPLY * self._timeout
        tally = current_tally()
        tally.audit_ids.append(cleared.audit_id)
        tally.kinds.update(cleared.kinds)
        response = await tally.waiting(self._request(cleared))
        try:
            yield Reply(response, self._timeout, deadline)
        finally:
            response.release()  # A connection whose reply was not read to the end is closed.

    async def aclose(self) -> None:
        if session := self._session:
            self._session = None
            await session.close()

    async def _request(self, cleared: Clearance) -> aiohttp.ClientResponse:
        session = self._session = self._session or open_session(self._timeout)
        upstream = cleared.upstream
        host = urlsplit(upstream.base_url).netloc
        headers = {**upstream.headers(), **cleared.headers, "content-type": "application/json"}
        try:
            # The session's time-out would not end a provider that never reads the request.
            with anyio.fail_after(self._timeout):
                return await session.request(
                    "POST" if cleared.content else "GET",
                    cleared.url,
                    data=cleared.content or None,
                    headers=headers,
                    proxy=self._proxy_for(upstream.base_url),
                    allow_redirects=False,
                    middlewares=() if cleared.content else (_only_once,),
                )
        except aiohttp.ClientConnectorCertificateError:
            problem = f"The provider at {host} cannot be reached: its certificate is not trusted."
        except _UNREACHABLE:
            problem = f"The provider at {host} cannot be reached: no connection."
        except TimeoutError:
            silence = f"The provider at {host} was silent for {self._timeout:g} s."
            raise ProviderTimeout(silence) from None
        except _BREAKS:
            problem = f"The connection to the provider at {host} broke."
        raise ProviderError(problem)


async def _only_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """After these two errors, aiohttp would send a GET again."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError):
        raise aiohttp.ClientConnectionError from None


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
