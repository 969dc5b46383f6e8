"""Sending a request, and only after its exact bytes are durably in the audit log."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from urllib.parse import urlsplit

import aiohttp
import anyio

from coatcheck.errors import ProviderError, ProviderTimeout, StoreError
from coatcheck.gateway.egress.clearing import Clearance
from coatcheck.gateway.egress.connections import open_session, proxy_for
from coatcheck.gateway.egress.replies import BREAKS, Reply
from coatcheck.gateway.tally import current_tally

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
