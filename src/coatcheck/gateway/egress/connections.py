"""Connections to providers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from ssl import SSLContext

import httpx

_CONNECT_SECONDS = 10


class Connections:
    """A stack of clients that each serve one request at a time.

    One shared httpx pool queues past 100 connections, and slows quadratically without that cap.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS))
        self._idle: list[httpx.AsyncClient] = []

    @contextmanager
    def borrow(self) -> Iterator[httpx.AsyncClient]:
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            yield client
        finally:
            # Cookies would let a provider link one owner's requests to another's.
            client.cookies.clear()
            self._idle.append(client)

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _new_client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            verify=self._tls,
            timeout=self._timeout,
            follow_redirects=False,
            headers={"user-agent": "coatcheck", "accept-encoding": "identity"},
        )

    @cached_property
    def _tls(self) -> SSLContext:
        return httpx.create_ssl_context()
