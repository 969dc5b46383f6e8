"""Keeping web pages out: a browser will send any site's requests to a port on loopback."""

from collections.abc import Iterable
from urllib.parse import urlsplit

import msgspec
from litestar.datastructures import Headers
from litestar.enums import ScopeType
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Receive, Scope, Send

from coatcheck.gateway.edges.http.failures import ErrorBody, ErrorDetail
from coatcheck.gateway.tally import current_tally

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})

_WRONG_HOST = ErrorDetail("host_not_allowed", "Add this host's name to COATCHECK_ALLOWED_HOSTS.")
_WRONG_ORIGIN = ErrorDetail(
    "origin_not_allowed", "Pages from other sites may not call this server."
)


def guard_origins(app: ASGIApp, hosts: Iterable[str]) -> ASGIApp:
    """Host must be a name of ours, against DNS rebinding. Origin, if sent, must be that host."""
    allowed = LOOPBACK | {_hostname(host) or host for host in hosts}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = (
            _refusal(Headers.from_scope(scope), allowed)
            if scope["type"] == ScopeType.HTTP
            else None
        )
        await (refusal or app)(scope, receive, send)

    return guarded


def _refusal(headers: Headers, allowed: frozenset[str]) -> ASGIResponse | None:
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    if _hostname(host) not in allowed:
        return _response(400, _WRONG_HOST)
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return _response(403, _WRONG_ORIGIN)
    return None


def _hostname(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _response(status: int, detail: ErrorDetail) -> ASGIResponse:
    current_tally().error_code = detail.code
    body = msgspec.json.encode(ErrorBody(detail))
    return ASGIResponse(body=body, status_code=status, media_type="application/json")
