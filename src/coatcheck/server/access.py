"""Who is calling, and keeping web pages out. Guards run before a body is read."""

import hmac
from base64 import b64decode
from collections.abc import Awaitable, Callable, Iterable
from functools import cache
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
from anyio.to_thread import run_sync
from litestar.connection import ASGIConnection
from litestar.datastructures import Headers, State
from litestar.di import NamedDependency, Provide
from litestar.enums import ScopeType
from litestar.handlers import BaseRouteHandler
from litestar.openapi.spec import SecurityScheme
from litestar.params import HeaderParameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Receive, Scope, Send

from coatcheck.admin.keys import KEY_PREFIX, Key, Role, authenticate, caller_for
from coatcheck.admin.logins import Login, key_of_login
from coatcheck.admin.services import Services
from coatcheck.errors import Cause, Forbidden, InvalidInput
from coatcheck.gateway.exchange import Gateway
from coatcheck.gateway.tally import Refusal, current_tally
from coatcheck.ingest.inbox import Intake
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.masking.scanner import Scanner
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.finder import Finder
from coatcheck.server.failures import ErrorBody, ErrorDetail
from coatcheck.storage.store import Store

LOGIN_COOKIE = "coatcheck_login"
SCHEMES = {
    "bearer": SecurityScheme(type="http", scheme="bearer"),
    "basic": SecurityScheme(type="http", scheme="basic", description="The key is the password."),
    "header": SecurityScheme(type="apiKey", name="x-api-key", security_scheme_in="header"),
}
SECURITY: list[dict[str, list[str]]] = [{name: []} for name in SCHEMES]

Connection = ASGIConnection[Any, Any, Any, Any]
TheServices = NamedDependency[Services]
TheStore = NamedDependency[Store]
TheFinder = NamedDependency[Finder]
TheLedgers = NamedDependency[Ledgers]
TheScanner = NamedDependency[Scanner]
TheIntake = NamedDependency[Intake]
TheGateway = NamedDependency[Gateway]
TheCaller = NamedDependency[Caller]
OwnerHeader = Annotated[
    str | None,
    HeaderParameter(name="X-Coatcheck-Owner", description="Required with a service key."),
]
SessionHeader = Annotated[
    str | None, HeaderParameter(name="X-Coatcheck-Session", description="A scope for placeholders.")
]


LOGGED_AS = "logged_as"
"""In a route's `opt`: the name that the records of its requests have, for its refusals too."""
FOR_FORWARDERS = {"adds_messages": True}
"""A route's `opt`, which admits a forwarder key as well."""


def requires(*roles: Role) -> Callable[[Connection, BaseRouteHandler], Awaitable[None]]:
    async def guard(connection: Connection, handler: BaseRouteHandler) -> None:
        key = connection.scope["auth"] = await run_sync(_key_of, connection)
        connection.app.state.last_uses.note(key)
        is_forwarding = key.role is Role.FORWARDER and "adds_messages" in handler.opt
        if key.role not in roles and not is_forwarding:
            raise Forbidden(f"This route is not for a key with the role {key.role}.")

    return guard


async def refuse_unknown_parameters(connection: Connection, handler: BaseRouteHandler) -> None:
    """A misspelt filter that is ignored would widen a total."""
    if "adds_messages" in handler.opt:  # Apps add parameters of their own.
        return
    if connection.query_params and not connection.query_params.keys() <= _parameters_of(handler):
        known = ", ".join(f"`{name}`" for name in sorted(_parameters_of(handler))) or "none"
        raise InvalidInput(f"The query has a parameter that this route lacks. It takes {known}.")


@cache
def _parameters_of(handler: BaseRouteHandler) -> set[str]:
    expected = handler.create_kwargs_model(path_parameters={}).expected_query_params
    return {parameter.field_alias for parameter in expected} - {"message_id", "import_id"}


async def may_scrape(connection: Connection, handler: BaseRouteHandler) -> None:
    """The settings' own key needs no database, so metrics can be read while that is down."""
    wanted = connection.app.state.services.settings.metrics_key
    given = secret_in(connection.headers) or ""
    if not (wanted and hmac.compare_digest(wanted.get_secret_value().encode(), given.encode())):
        await requires(Role.ADMIN)(connection, handler)


def policy_of(scope: Scope) -> str | None:
    key = scope.get("auth")
    return key.policy if key else None


def dependencies(services: Services) -> dict[str, Provide]:
    """A handler is given the part that it names. Three depend on its key's policy."""

    def shared(part: object) -> Provide:
        return Provide(lambda: part, sync_to_thread=False)

    def under_policy(build: Callable[[str | None], object]) -> Provide:
        def provide(scope: Scope) -> object:
            return build(policy_of(scope))

        return Provide(provide, sync_to_thread=True)

    return {
        "services": shared(services),
        "store": shared(services.store),
        "finder": shared(services.finder),
        "ledgers": shared(services.ledgers),
        "scanner": under_policy(services.scanner),
        "intake": under_policy(services.intake),
        "gateway": under_policy(services.gateway),
    }


def provide_caller(
    scope: Scope, state: State, owner: OwnerHeader = None, session: SessionHeader = None
) -> Caller:
    caller = caller_for(state.services, scope["auth"], _as_typed(owner), _as_typed(session))
    current_tally().caller = caller.attribution(route_of(scope))
    return caller


def route_of(scope: Any) -> str:
    """Never the path itself, which can hold a name."""
    named = "route_handler" in scope and scope["route_handler"].opt.get(LOGGED_AS)
    return str(named or scope.get("path_template") or "other")


def actor_of(scope: Scope) -> str:
    return str(scope["auth"].id)


def _key_of(connection: Connection) -> Key:
    services, secret = connection.app.state.services, secret_in(connection.headers)
    if not secret and (cookie := connection.cookies.get(LOGIN_COOKIE)):
        return key_of_login(
            services.store, Login(cookie, connection.headers.get("x-csrf-token", ""))
        )
    return authenticate(services.store, secret)


def secret_in(headers: Headers) -> str | None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return given.strip()
    header = headers.get("x-api-key")
    return header or (_password(given) if scheme.lower() == "basic" else None)


def _password(basic: str) -> str | None:
    """Many forwarder apps can send a key only as that of `https://name:KEY@host`."""
    try:
        password = b64decode(basic.strip(), validate=True).decode().partition(":")[2]
    except ValueError:
        return None
    # Any other password is that of a proxy in front, and must not hide the console's login.
    return password if password.startswith(KEY_PREFIX) else None


def _as_typed(header: str | None) -> str | None:
    """Headers arrive as Latin-1, but clients send a name such as Zoë in UTF-8."""
    try:
        return header and header.encode("latin-1").decode()
    except UnicodeError:
        return header


LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})

_WRONG_HOST = ErrorDetail("host_not_allowed", "Add this host's name to COATCHECK_ALLOWED_HOSTS.")
_WRONG_ORIGIN = ErrorDetail(
    "origin_not_allowed", "Pages from other sites may not call this server."
)
_NO_WEBSOCKETS = ErrorDetail("websocket_not_supported", "Use HTTP, which can stream too.")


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
    if "websocket" in headers.get("upgrade", "").lower():
        return _response(426, _NO_WEBSOCKETS)  # At this, clients fall back to HTTP.
    return None


def _hostname(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _response(status: int, detail: ErrorDetail) -> ASGIResponse:
    tally = current_tally()
    tally.error_code = detail.code
    tally.refusal = Refusal(detail.code, Cause.ROUTE if detail is _NO_WEBSOCKETS else Cause.ORIGIN)
    body = msgspec.json.encode(ErrorBody(detail))
    return ASGIResponse(body=body, status_code=status, media_type="application/json")
