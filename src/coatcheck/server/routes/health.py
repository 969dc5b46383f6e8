"""Health and metrics. None of these waits long for the database."""

from dataclasses import dataclass
from typing import Literal

from litestar import Response, get
from litestar.datastructures import State
from litestar.types import ControllerRouterHandler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from coatcheck.server.access import SECURITY, may_scrape
from coatcheck.server.failures import documented


@dataclass(frozen=True, slots=True)
class Health:
    status: Literal["ok"] = "ok"


@get("/healthz", tags=["operations"])
async def healthz() -> Health:
    """The process is up. The database is not asked."""
    return Health()


@get("/readyz", tags=["operations"], responses={503: documented()[503]})
async def readyz(state: State) -> Health:
    """The database can be used, and the server is not shutting down. Otherwise, 503."""
    if obstacle := await state.readiness.obstacle():
        raise obstacle
    return Health()


@get(
    "/metrics",
    tags=["operations"],
    guards=[may_scrape],
    security=SECURITY,
    responses=documented(),
    media_type="text/plain",
)
async def metrics(state: State) -> Response[str]:
    """For Prometheus, with an admin key or with the `metrics_key` of the settings."""
    text = state.metrics.render(is_ready=await state.readiness.obstacle() is None)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4.removesuffix("; charset=utf-8"))


ROUTES: list[ControllerRouterHandler] = [healthz, readyz, metrics]
