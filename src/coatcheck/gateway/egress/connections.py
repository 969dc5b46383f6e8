"""Connections to providers."""

import os
import ssl
from functools import cache
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi

from coatcheck.errors import SettingsError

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
