"""The application: routes grouped by the roles that may call them."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from importlib.metadata import version

from litestar import Litestar, Router
from litestar.datastructures import CacheControlHeader, State
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components
from litestar.types import ASGIApp, ControllerRouterHandler

from coatcheck.gateway.edges.http import failures
from coatcheck.gateway.edges.http.access import (
    SCHEMES,
    SECURITY,
    provide_caller,
    provide_runtime,
    requires,
)
from coatcheck.gateway.edges.http.chores import doing_chores
from coatcheck.gateway.edges.http.monitoring.metrics import Metrics
from coatcheck.gateway.edges.http.monitoring.observing import observe
from coatcheck.gateway.edges.http.monitoring.readiness import Readiness
from coatcheck.gateway.edges.http.origins import guard_origins
from coatcheck.gateway.edges.http.routes import (
    ask,
    audit,
    console,
    documents,
    health,
    keys,
    ledger,
    messages,
    proxy,
    rights,
    terms,
    text,
    uploads,
)
from coatcheck.gateway.flows.keys import Role
from coatcheck.gateway.flows.runtime import Runtime


def create_app(runtime: Runtime, readiness: Readiness | None = None) -> ASGIApp:
    runtime.warm_up()
    metrics, readiness = Metrics(), readiness or Readiness(runtime.store)

    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        async with aclosing(runtime.egress), doing_chores(runtime):
            yield

    for_owners = [
        *ask.ROUTES,
        *messages.ROUTES,
        *text.ROUTES,
        *ledger.ROUTES,
        *proxy.ROUTES,
        *rights.ROUTES,
    ]
    app = Litestar(
        route_handlers=[
            *health.ROUTES,
            *console.ROUTES,
            _guarded([*for_owners, *uploads.ROUTES], Role.APP, Role.SERVICE, Role.ADMIN),
            _guarded(documents.ROUTES, Role.APP, Role.SERVICE, Role.ADMIN, path="/api/rag"),
            _guarded(audit.ROUTES, Role.AUDITOR, Role.ADMIN),
            _guarded([*keys.ROUTES, *terms.ROUTES], Role.ADMIN),
        ],
        state=State({"runtime": runtime, "metrics": metrics, "readiness": readiness}),
        dependencies={
            "runtime": Provide(provide_runtime, sync_to_thread=True),
            "caller": Provide(provide_caller, sync_to_thread=True),
        },
        exception_handlers={Exception: failures.respond},
        lifespan=[lifespan],
        request_max_body_size=failures.MOST_BODY_BYTES,
        cache_control=CacheControlHeader(no_store=True),
        # Litestar's own logging would print an exception's message.
        logging_config=None,
        debug=False,
        openapi_config=OpenAPIConfig(
            title="Coatcheck",
            version=version("coatcheck"),
            use_handler_docstrings=True,
            components=Components(security_schemes=dict(SCHEMES)),
            # The HTML viewers load their scripts from a CDN.
            render_plugins=[JsonRenderPlugin(path="/openapi.json")],
        ),
    )
    hosts = [runtime.settings.host, *runtime.settings.allowed_hosts]
    return observe(guard_origins(app, hosts), metrics)


def _guarded(routes: list[ControllerRouterHandler], *roles: Role, path: str = "/v1") -> Router:
    return Router(path, route_handlers=routes, guards=[requires(*roles)], security=SECURITY)
