"""Sending a request, and only after its exact bytes are durably in the audit log."""

import os
import ssl
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import anyio
import certifi

from coatcheck.errors import ProviderError, ProviderTimeout, SettingsError, StoreError
from coatcheck.gateway.egress.outbound import Clearance
from coatcheck.gateway.egress.replies import BREAKS, Reply
from coatcheck.gateway.tally import current_tally
from coatcheck.prompts.tokens import VOCABULARY_URL, is_vocabulary, read_vocabulary, vocabulary_path

_CONNECT_SECONDS = 10
# Many servers drop a connection after five idle seconds, and a request is never sent twice.
_IDLE_SECONDS = 4


def open_session(timeout: float) -> aiohttp.ClientSession:
    """It belongs to the event loop that is running. `timeout` is for one silence."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=_trust()),
        timeout=aiohttp.ClientTimeout(connect=min(timeout, _CONNECT_SECONDS), sock_read=timeout),
        headers={"user-agent": "coatcheck", "accept-encoding": "identity"},
        # Cookies would let a provider link one owner's requests to another's.
        cookie_jar=aiohttp.DummyCookieJar(),
    )


def proxy_for(url: str) -> str | None:
    """From `HTTPS_PROXY` and its kin. aiohttp would read them in a thread at every request."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if not proxy.startswith(("http://", "https://")):
        raise SettingsError("The proxy in HTTPS_PROXY or ALL_PROXY must be an HTTP proxy.")
    return proxy


def _trust() -> ssl.SSLContext:
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    try:
        return _trusting(file or (None if folder else certifi.where()), folder or None)
    except OSError:
        raise SettingsError("SSL_CERT_FILE must name a file of certificates in PEM.") from None


@cache
def _trusting(file: str | None, folder: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=file, capath=None if file else folder)


# The time-out is for one silence. A reply that drips on is ended after this many of them.
_TIMEOUTS_IN_A_REPLY = 10
_UNREACHABLE = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
)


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
        except BREAKS:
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


# The one download that `coatcheck setup` makes itself. It carries no data of anyone's.
_TIMEOUT_SECONDS = 15


def fetch_vocabulary() -> None:
    """tiktoken would fetch it on first use, with no time-out."""
    if read_vocabulary():
        return
    try:
        content = anyio.run(_download, VOCABULARY_URL)
    except (aiohttp.ClientError, OSError) as error:
        raise SettingsError(f"its host cannot be reached ({type(error).__name__})") from None
    if not is_vocabulary(content):
        raise SettingsError("the download is not the expected file")
    vocabulary_path().parent.mkdir(parents=True, exist_ok=True)
    vocabulary_path().write_bytes(content)


async def _download(url: str) -> bytes:
    async with open_session(_TIMEOUT_SECONDS) as session:
        response = await session.get(url, proxy=proxy_for(url), raise_for_status=True)
        return await response.read()
