"""The application: routes grouped by the roles that may call them."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from importlib.metadata import version

import anyio
from anyio.to_thread import run_sync
from litestar import Litestar, Router
from litestar.datastructures import CacheControlHeader, State
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components
from litestar.types import ASGIApp, ControllerRouterHandler

from coatcheck.admin.keys import LastUses, Role
from coatcheck.admin.retention import ErasureWatch, LossWatch, keep_house
from coatcheck.admin.services import Services
from coatcheck.errors import CoatcheckError, StoreError, describe_crash
from coatcheck.server import failures
from coatcheck.server.access import (
    SCHEMES,
    SECURITY,
    dependencies,
    guard_origins,
    provide_caller,
    refuse_unknown_parameters,
    requires,
)
from coatcheck.server.monitoring import Metrics, Readiness, observe
from coatcheck.server.refusals import SECONDS_BETWEEN_SUMMARIES, Refusals
from coatcheck.server.routes import (
    admin,
    ask,
    audit,
    console,
    documents,
    imports,
    ledger,
    messages,
    proxy,
)
from coatcheck.server.routes.admin import ROUTES
from coatcheck.server.routes.ask import TEXT_ROUTES

SECONDS_BETWEEN_LOOKS = 10

_HOUR = 3600

_log = logging.getLogger("coatcheck")


@asynccontextmanager
async def doing_chores(
    services: Services, last_uses: LastUses, refusals: Refusals
) -> AsyncIterator[None]:
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_repeat, last_uses.save, SECONDS_BETWEEN_LOOKS)
        tasks.start_soon(_repeat, refusals.summarise, SECONDS_BETWEEN_SUMMARIES)
        tasks.start_soon(_repeat, partial(keep_house, services), _HOUR)
        tasks.start_soon(_repeat, ErasureWatch(services.scanner()).look, SECONDS_BETWEEN_LOOKS)
        tasks.start_soon(_repeat, LossWatch(services).look, SECONDS_BETWEEN_LOOKS)
        yield
        tasks.cancel_scope.cancel()
    with suppress(StoreError):
        refusals.summarise()
        last_uses.save()


async def _repeat(chore: Callable[[], None], seconds_between: float) -> None:
    while True:
        try:
            await run_sync(chore)
        except Exception as error:
            cause = str(error) if isinstance(error, CoatcheckError) else describe_crash(error)
            _log.error("Housekeeping failed, and will be tried again: %s", cause)
        await anyio.sleep(seconds_between)


def create_app(services: Services, readiness: Readiness | None = None) -> ASGIApp:
    services.warm_up()
    metrics, readiness = Metrics(), readiness or Readiness(services.store)
    last_uses, refusals = LastUses(services.store), Refusals(services.store)

    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        async with aclosing(services.egress), doing_chores(services, last_uses, refusals):
            yield

    for_owners = [
        *ask.ROUTES,
        *messages.ROUTES,
        *imports.ROUTES,
        *TEXT_ROUTES,
        *ledger.ROUTES,
        *admin.RIGHTS_ROUTES,
    ]
    strict = Router("/", route_handlers=for_owners, guards=[refuse_unknown_parameters])
    app = Litestar(
        route_handlers=[
            *ROUTES,
            *console.ROUTES,
            _guarded([strict], Role.APP, Role.SERVICE, Role.ADMIN),
            _guarded(proxy.ROUTES, Role.PROXY, Role.APP, Role.SERVICE, Role.ADMIN),
            _guarded(documents.ROUTES, Role.APP, Role.SERVICE, Role.ADMIN, path="/api/rag"),
            _guarded(audit.ROUTES, Role.AUDITOR, Role.ADMIN),
            _guarded([*admin.KEY_ROUTES, *admin.TERM_ROUTES], Role.ADMIN),
        ],
        state=State(
            {
                "services": services,
                "metrics": metrics,
                "readiness": readiness,
                "last_uses": last_uses,
            }
        ),
        dependencies={
            **dependencies(services),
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
    hosts = [services.settings.host, *services.settings.allowed_hosts]
    return observe(refusals.recording(guard_origins(app, hosts)), metrics)


def _guarded(routes: list[ControllerRouterHandler], *roles: Role, path: str = "/v1") -> Router:
    return Router(path, route_handlers=routes, guards=[requires(*roles)], security=SECURITY)
