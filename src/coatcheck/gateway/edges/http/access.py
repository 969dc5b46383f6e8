"""Who is calling. Guards run before a body is read."""

import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from anyio.to_thread import run_sync
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.di import NamedDependency
from litestar.handlers import BaseRouteHandler
from litestar.openapi.spec import SecurityScheme
from litestar.params import HeaderParameter
from litestar.types import Scope

from coatcheck.errors import Forbidden
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.keys import Key, Role, authenticate, caller_for
from coatcheck.gateway.flows.logins import Login, key_of_login
from coatcheck.gateway.flows.runtime import Runtime

LOGIN_COOKIE = "coatcheck_login"
SCHEMES = {
    "bearer": SecurityScheme(type="http", scheme="bearer"),
    "header": SecurityScheme(type="apiKey", name="x-api-key", security_scheme_in="header"),
}
SECURITY: list[dict[str, list[str]]] = [{name: []} for name in SCHEMES]

Connection = ASGIConnection[Any, Any, Any, Any]
TheRuntime = NamedDependency[Runtime]
TheCaller = NamedDependency[Caller]
OwnerHeader = Annotated[
    str | None,
    HeaderParameter(name="X-Coatcheck-Owner", description="Required with a service key."),
]
SessionHeader = Annotated[
    str | None,
    HeaderParameter(name="X-Coatcheck-Session", description="A scope for placeholders."),
]


def requires(*roles: Role) -> Callable[[Connection, BaseRouteHandler], Awaitable[None]]:
    async def guard(connection: Connection, _: BaseRouteHandler) -> None:
        key = await run_sync(_key_of, connection)
        if key.role not in roles:
            raise Forbidden(f"This route is not for a key with the role {key.role}.")
        connection.scope["auth"] = key

    return guard


async def may_scrape(connection: Connection, handler: BaseRouteHandler) -> None:
    """The settings' own key needs no database, so metrics can be read while that is down."""
    wanted, given = connection.app.state.runtime.settings.metrics_key, _secret(connection) or ""
    if not (wanted and hmac.compare_digest(wanted.get_secret_value().encode(), given.encode())):
        await requires(Role.ADMIN)(connection, handler)


def provide_runtime(scope: Scope, state: State) -> Runtime:
    runtime: Runtime = state.runtime
    key = scope.get("auth")
    return runtime.under(key.policy if key else None).with_current_terms()


def provide_caller(
    scope: Scope, state: State, owner: OwnerHeader = None, session: SessionHeader = None
) -> Caller:
    return caller_for(state.runtime, scope["auth"], _as_typed(owner), _as_typed(session))


def actor_of(scope: Scope) -> str:
    return str(scope["auth"].id)


def _key_of(connection: Connection) -> Key:
    runtime, secret = connection.app.state.runtime, _secret(connection)
    if not secret and (cookie := connection.cookies.get(LOGIN_COOKIE)):
        return key_of_login(runtime, Login(cookie, connection.headers.get("x-csrf-token", "")))
    return authenticate(runtime, secret)


def _secret(connection: Connection) -> str | None:
    scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else connection.headers.get("x-api-key")


def _as_typed(header: str | None) -> str | None:
    """Headers arrive as Latin-1, but clients send a name such as Zoë in UTF-8."""
    try:
        return header and header.encode("latin-1").decode()
    except UnicodeError:
        return header
