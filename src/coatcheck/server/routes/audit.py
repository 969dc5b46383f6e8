"""The audit log, for an auditor. Nothing here can reach a vault, a message or a document."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal

from litestar import Response, Router, get, post
from litestar.di import NamedDependency, Provide
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Struct

from coatcheck.audit import proof, review
from coatcheck.audit.proof import Verified, html_report
from coatcheck.audit.review import LogPeriod
from coatcheck.errors import AuditBroken
from coatcheck.server.access import TheStore, actor_of
from coatcheck.server.failures import documented
from coatcheck.server.routes.parts import Limit, Offset, as_download, lines_download

ThePeriod = NamedDependency[LogPeriod]


class FlagRequest(Struct, forbid_unknown_fields=True):
    note: str


@dataclass(frozen=True, slots=True)
class Verification:
    verified: Verified | None
    error: str | None


def provide_period(
    since: FromQuery[date | None] = None, until: FromQuery[date | None] = None
) -> LogPeriod:
    return LogPeriod(since, until)


def provide_filter(
    period: ThePeriod,
    record_type: Annotated[str, QueryParameter(name="type", description="Or `all`.")] = "request",
    of_owner: Annotated[str | None, QueryParameter(name="owner")] = None,
    actor: FromQuery[str | None] = None,
    route: FromQuery[str | None] = None,
    model: FromQuery[str | None] = None,
    outcome: FromQuery[str | None] = None,
    kind: FromQuery[str | None] = None,
    text: FromQuery[str | None] = None,
    flagged: FromQuery[bool] = False,
) -> review.RecordFilter:
    of_type = None if record_type == "all" else record_type
    return review.RecordFilter(
        period, of_type, of_owner, actor, route, model, outcome, kind, text, flagged
    )


@get("/", responses=documented(), sync_to_thread=True)
def list_records(
    store: TheStore,
    wanted: NamedDependency[review.RecordFilter],
    limit: Limit = 100,
    before: Offset = 0,
) -> list[review.RecordSummary]:
    """List records, the newest first. For the next page, give the last `sequence` as `before`."""
    return review.list_records(store, wanted, limit, before or None)


@get("/statistics", responses=documented(), sync_to_thread=True)
def statistics(store: TheStore, period: ThePeriod) -> review.Statistics:
    """Requests and masked values for each day, in UTC."""
    return review.statistics(store, period)


@get("/verification", responses=documented(), sync_to_thread=True)
def verification(store: TheStore) -> Verification:
    """The server's own check of its log. For proof, verify an export on another machine."""
    try:
        return Verification(proof.verify_log(store), None)
    except AuditBroken as error:
        return Verification(None, str(error))


@post("/checkpoints", responses=documented(), sync_to_thread=True)
def make_checkpoint(store: TheStore) -> dict[str, Any]:
    """A signed statement of where the log stands, with the public key. Keep it elsewhere."""
    return dict(json.loads(proof.make_checkpoint(store).line))


@get("/export", media_type="application/x-ndjson", responses=documented(404), sync_to_thread=True)
def export_records(
    store: TheStore,
    scope: Scope,
    period: ThePeriod,
    form: Annotated[Literal["jsonl", "html"], QueryParameter(name="format")] = "jsonl",
) -> Response[str]:
    """The period as signed JSON Lines, or as a one-file report."""
    if form == "html":
        report = html_report(store, actor_of(scope), period)
        return Response(report, media_type="text/html", headers=as_download("audit.html"))
    return lines_download(proof.export_log(store, actor_of(scope), period), "audit.jsonl")


@get("/{audit_id:str}", responses=documented(404), sync_to_thread=True)
def show_record(audit_id: FromPath[str], store: TheStore) -> list[review.Shown]:
    """A request's exact bytes, then its outcome with the masked reply, then its flags."""
    return review.show_record(store, audit_id)


@post("/{audit_id:str}/flags", status_code=204, responses=documented(404), sync_to_thread=True)
def flag_record(
    audit_id: FromPath[str], data: JSONBody[FlagRequest], store: TheStore, scope: Scope
) -> None:
    """Flag a record with a note."""
    review.flag_record(store, actor_of(scope), audit_id, data.note)


ROUTES: list[ControllerRouterHandler] = [
    Router(
        "/audit",
        route_handlers=[
            *(list_records, statistics, verification, make_checkpoint),
            *(export_records, show_record, flag_record),
        ],
        dependencies={
            "period": Provide(provide_period, sync_to_thread=False),
            "wanted": Provide(provide_filter, sync_to_thread=False),
        },
        tags=["audit"],
    )
]
