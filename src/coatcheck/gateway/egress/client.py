"""Sending a request whose exact bytes are in the audit log, and reading its reply within limits."""

import json
import re
import ssl
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address, ip_network
from urllib.request import getproxies

import anyio
import httpx

from coatcheck.errors import (
    ProviderError,
    ProviderTimeout,
    ProviderUnreachable,
    SettingsError,
    StoreError,
)
from coatcheck.gateway.egress.outbound import Clearance
from coatcheck.gateway.egress.upstreams import Upstream
from coatcheck.gateway.tally import current_tally
from coatcheck.prompts.tokens import VOCABULARY_URL, is_vocabulary, read_vocabulary, vocabulary_path

# Server-sent events, from bytes. Splitting text would also cut at U+2028, which JSON allows.
_LINE_END = re.compile(rb"\r\n|\n|\r")


COMMENT = ":"
"""The name of an event that is only a comment."""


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
        if line.startswith(":"):
            yield Event(COMMENT, value)
        elif field == "event":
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
_MESSAGE_FIELDS = ("message", "error", "detail", "msg", "errors")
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


def message_in(error_body: str) -> str:
    """Servers wrap it in many ways, and some not at all. A web page has none."""
    said: object = "" if error_body.lstrip().startswith(("<", "{", "[")) else error_body
    with suppress(ValueError, RecursionError):
        said = json.loads(error_body)
    while isinstance(said, dict | list) and said:
        inner = map(said.get, _MESSAGE_FIELDS) if isinstance(said, dict) else said
        said = next(filter(None, inner), "")
    return "".join(filter(str.isprintable, " ".join(str(said or "").split())))[:2000]


async def refusal_of(reply: Reply, upstream: Upstream) -> ProviderError:
    """The provider only ever saw masked text, so its reason can be shown."""
    if 300 <= reply.status < 400:
        return ProviderError("The provider answered with a redirect, which is never followed.")
    said = message_in(upstream.without_key((await reply.read()).decode("utf-8", "replace")))[:300]
    parts = (
        f"The provider answered {reply.status}.",
        said and f"It said: {said}",
        _HINTS.get(reply.status),
    )
    return ProviderError(" ".join(filter(None, parts)))


_CONNECT_SECONDS = 10
# Many servers drop a connection after five idle seconds, and a request is never sent twice.
_ONE_CONNECTION = httpx.Limits(max_connections=1, keepalive_expiry=4)
_MOST_IDLE = 256
# The time-out is for one silence. A reply that drips on is ended after this many of them.
_TIMEOUTS_IN_A_REPLY = 10
_HEADERS = {
    "user-agent": "coatcheck",
    "accept-encoding": "identity",
    "content-type": "application/json",
}


class Egress:
    """Each request has a client to itself: httpx's pool slows with the square of its size."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._timeouts = httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)).as_dict()
        self._idle: dict[str, list[httpx.AsyncClient]] = defaultdict(list)

    @asynccontextmanager
    async def send(self, cleared: Clearance) -> AsyncIterator[Reply]:
        """Never retries and never follows a redirect: one record is one request to one address."""
        if not cleared.logged_in.committed:
            raise StoreError("Nothing was sent: the audit record is not on disk.")
        deadline = time.monotonic() + _TIMEOUTS_IN_A_REPLY * self._timeout
        tally = current_tally()
        tally.audit_ids.append(cleared.audit_id)
        tally.kinds.update(cleared.kinds)
        idle, response = self._idle[cleared.upstream.base_url], None
        client = idle.pop() if idle else self.new_client(cleared.url)
        try:
            response = await tally.waiting(self._request(client, cleared))
            yield Reply(response, deadline)
        finally:
            with anyio.CancelScope(shield=True):
                if response is not None and response.is_closed and len(idle) < _MOST_IDLE:
                    idle.append(client)
                else:
                    await client.aclose()

    def new_client(self, url: str) -> httpx.AsyncClient:
        try:
            mounts = {
                f"{scheme}://": httpx.AsyncHTTPTransport(
                    verify=self._trust, limits=_ONE_CONNECTION, proxy=proxy
                )
                for scheme, proxy in _proxies_for(httpx.URL(url)).items()
            }
            return httpx.AsyncClient(
                verify=self._trust, limits=_ONE_CONNECTION, mounts=mounts, trust_env=False
            )
        except (ValueError, httpx.InvalidURL):
            raise SettingsError(
                "HTTPS_PROXY and its kin must each name an HTTP or a SOCKS5 proxy."
            ) from None

    async def aclose(self) -> None:
        for idle in self._idle.values():
            while idle:
                await idle.pop().aclose()

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError:
            raise SettingsError("SSL_CERT_FILE must name a file of certificates in PEM.") from None

    async def _request(self, client: httpx.AsyncClient, cleared: Clearance) -> httpx.Response:
        # Not built by the client, whose cookies would link one owner's requests to another's.
        request = httpx.Request(
            "POST" if cleared.content else "GET",
            cleared.url,
            content=cleared.content,
            headers=_HEADERS | cleared.upstream.headers() | dict(cleared.headers),
            extensions={"timeout": self._timeouts},
        )
        provider = f"provider at {request.url.netloc.decode()}"
        try:
            with anyio.fail_after(self._timeout):  # Headers, too, can drip.
                return await client.send(request, stream=True)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            reason = "its certificate is not trusted" if is_untrusted else "no connection"
            raise ProviderUnreachable(f"The {provider} cannot be reached: {reason}.") from None
        except (httpx.TimeoutException, TimeoutError):
            raise ProviderTimeout(f"The {provider} was silent for {self._timeout:g} s.") from None
        except (httpx.HTTPError, OSError):
            raise ProviderError(f"The connection to the {provider} broke.") from None


def _proxies_for(url: httpx.URL) -> dict[str, str]:
    """httpx takes `NO_PROXY=10.0.0.0/8` for one address, and fails on `fd00::/8`."""
    named = getproxies()
    if any(_is_exempt(url, entry.strip().lower()) for entry in named.get("no", "").split(",")):
        return {}
    return {
        scheme: proxy if "://" in proxy else f"http://{proxy}"
        for scheme in ("http", "https", "all")
        if (proxy := named.get(scheme))
    }


def _is_exempt(url: httpx.URL, entry: str) -> bool:
    with suppress(ValueError):
        return ip_address(url.host) in ip_network(entry, strict=False)
    name = entry.removeprefix(f"{url.scheme}://").removeprefix("*")
    return entry == "*" or any(
        name and (host == name or host.endswith(f".{name.removeprefix('.')}"))
        for host in (url.host, url.netloc.decode())
    )


def fetch_vocabulary() -> None:
    """The one download that `setup` makes itself: tiktoken's own has no time-out."""
    if read_vocabulary():
        return
    try:
        content = httpx.get(VOCABULARY_URL, timeout=15).raise_for_status().content
    except (httpx.HTTPError, OSError, ValueError) as error:
        raise SettingsError(f"its host cannot be reached ({type(error).__name__})") from None
    if not is_vocabulary(content):
        raise SettingsError("the download is not the expected file")
    vocabulary_path().parent.mkdir(parents=True, exist_ok=True)
    vocabulary_path().write_bytes(content)
