"""Health, for supervisors. These need no key, so they tell nothing else."""

from dataclasses import dataclass
from typing import Literal

from litestar import get
from litestar.types import ControllerRouterHandler

from coatcheck.gateway.edges.http.access import TheRuntime


@dataclass(frozen=True, slots=True)
class Health:
    status: Literal["ok"] = "ok"


@get("/healthz", tags=["operations"])
async def healthz() -> Health:
    """The process is up."""
    return Health()


@get("/readyz", tags=["operations"], sync_to_thread=True)
def readyz(runtime: TheRuntime) -> Health:
    """The store can be read. Otherwise the answer is 503."""
    runtime.store.check()
    return Health()


ROUTES: list[ControllerRouterHandler] = [healthz, readyz]
