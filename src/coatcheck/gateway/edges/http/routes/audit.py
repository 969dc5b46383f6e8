"""The audit log, for an auditor."""

from litestar import get
from litestar.params import FromPath
from litestar.types import ControllerRouterHandler

from coatcheck.gateway.edges.http.access import TheRuntime
from coatcheck.gateway.edges.http.failures import documented
from coatcheck.gateway.edges.http.routes.paging import Limit, Offset
from coatcheck.gateway.flows import auditing


@get("/audit", tags=["audit"], responses=documented(), sync_to_thread=True)
def list_requests(
    runtime: TheRuntime, limit: Limit = 100, before: Offset = 0
) -> list[auditing.RequestSummary]:
    """List requests, the newest first. For the next page, give the last `sequence` as `before`."""
    return auditing.list_requests(runtime, limit, before or None)


@get("/audit/{audit_id:str}", tags=["audit"], responses=documented(404), sync_to_thread=True)
def show_request(audit_id: FromPath[str], runtime: TheRuntime) -> list[auditing.Shown]:
    """A request's exact bytes, then its outcome with the masked reply."""
    return auditing.show_request(runtime, audit_id)


ROUTES: list[ControllerRouterHandler] = [list_requests, show_request]
