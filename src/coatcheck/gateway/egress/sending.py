"""Sending a request, and only after its exact bytes are durably in the audit log."""

import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx

from coatcheck.errors import ProviderError, ProviderTimeout, StoreError
from coatcheck.gateway.audit import log
from coatcheck.gateway.egress.connections import Connections
from coatcheck.gateway.egress.outbound import Text, Tree, serialise
from coatcheck.gateway.egress.sse import Event, EventDecoder
from coatcheck.gateway.egress.upstreams import Upstream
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


@dataclass(frozen=True, slots=True)
class Outgoing:
    upstream: Upstream
    path: str
    body: Mapping[Text, Tree]
    policy_version: str
    kinds: Counter[str]
    """How many values of each kind were masked in its new text."""


@dataclass(frozen=True, slots=True)
class Clearance:
    """The bytes that were logged. `Egress` sends nothing else."""

    audit_id: str
    who: log.Attribution
    upstream: Upstream
    path: str
    content: bytes
    logged_in: Transaction


def clear(tx: Transaction, who: log.Attribution, outgoing: Outgoing) -> Clearance:
    upstream, segments = outgoing.upstream, serialise(outgoing.body)
    details = {
        "provider": upstream.protocol,
        "url": upstream.base_url + outgoing.path,
        "model": upstream.model,
        "policy": outgoing.policy_version,
        "kinds": dict(outgoing.kinds),
    }
    audit_id = log.append(tx, "request", who, details, segments)
    return Clearance(audit_id, who, upstream, outgoing.path, b"".join(segments), tx)


class Reply:
    def __init__(self, response: httpx.Response, deadline: float) -> None:
        self._response = response
        self._deadline = deadline
        self.status = response.status_code
        self.is_stream = "text/event-stream" in response.headers.get("content-type", "")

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
        async for chunk in self._response.aiter_bytes():
            size += len(chunk)
            if size > MOST_REPLY_BYTES:
                raise ProviderError(f"The provider's reply is over {MOST_REPLY_BYTES >> 20} MB.")
            if time.monotonic() > self._deadline:
                raise ProviderTimeout("The provider's reply went on for too long.")
            yield chunk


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
        headers = upstream.headers() | {"content-type": "application/json"}
        deadline = time.monotonic() + _TIMEOUTS_IN_A_REPLY * self._timeout
        try:
            with self._connections.borrow() as client:
                url = upstream.base_url + cleared.path
                async with client.stream(
                    "POST", url, content=cleared.content, headers=headers
                ) as response:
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
    if key := upstream.api_key and upstream.api_key.get_secret_value():
        said = said.replace(key, "…")
    said = "".join(filter(str.isprintable, said[:300]))
    parts = (
        f"The provider answered {reply.status}.",
        said and f"It said: {said}",
        _HINTS.get(reply.status),
    )
    return ProviderError(" ".join(filter(None, parts)))
