"""Sending a request, and only after its exact bytes are durably in the audit log."""

import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import httpx

from coatcheck.errors import ProviderError, ProviderTimeout, StoreError
from coatcheck.gateway.audit import log
from coatcheck.gateway.egress.connections import Connections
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
            if value.isascii()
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
        chunks, tally = self._response.aiter_bytes(), current_tally()
        try:
            while (chunk := await tally.waiting(anext(chunks, None))) is not None:
                yield chunk
        except httpx.TimeoutException:
            raise ProviderTimeout("The provider fell silent in the middle of its reply.") from None
        except httpx.HTTPError:
            raise ProviderError("The connection to the provider broke during its reply.") from None


class Egress:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._connections = Connections(timeout)

    @asynccontextmanager
    async def send(self, cleared: Clearance) -> AsyncIterator[Reply]:
        """Never retries and never follows a redirect: one record is one request to one address."""
        if not cleared.logged_in.committed:
            raise StoreError("Nothing was sent: the audit record is not on disk.")
        upstream = cleared.upstream
        host = urlsplit(upstream.base_url).netloc
        method = "POST" if cleared.content else "GET"
        headers = {**upstream.headers(), **cleared.headers, "content-type": "application/json"}
        deadline = time.monotonic() + _TIMEOUTS_IN_A_REPLY * self._timeout
        tally = current_tally()
        tally.audit_ids.append(cleared.audit_id)
        tally.kinds.update(cleared.kinds)
        try:
            with self._connections.borrow() as client:
                request = client.build_request(
                    method, cleared.url, content=cleared.content, headers=headers
                )
                response = await tally.waiting(client.send(request, stream=True))
                async with aclosing(response):
                    yield Reply(response, deadline)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = (
                "its certificate is not trusted" if "CERTIFICATE" in str(error) else "no connection"
            )
            raise ProviderError(f"The provider at {host} cannot be reached: {cause}.") from None
        except httpx.TimeoutException:
            raise ProviderTimeout(
                f"The provider at {host} was silent for {self._timeout:g} s."
            ) from None
        except httpx.HTTPError:
            raise ProviderError(f"The connection to the provider at {host} broke.") from None

    async def aclose(self) -> None:
        await self._connections.aclose()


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
