"""The audit log, for an auditor. Nothing here can reach a vault, a message or a document."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated, Any, Literal, Self

from litestar import Response, Router, get, post
from litestar.di import NamedDependency, Provide
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Struct

from coatcheck.audit import proof, review
from coatcheck.audit.chain import read_checkpoints
from coatcheck.audit.proof import Verified
from coatcheck.audit.report import html_report
from coatcheck.audit.review import LogPeriod
from coatcheck.audit.statistics import Statistics, statistics
from coatcheck.errors import AuditBroken
from coatcheck.server.access import TheStore, actor_of
from coatcheck.server.failures import documented
from coatcheck.server.routes.imports import MOST_FILE_BYTES
from coatcheck.server.routes.parts import Limit, Offset, as_download, lines_download

ThePeriod = NamedDependency[LogPeriod]
TheFilter = NamedDependency[review.RecordFilter]


class FlagRequest(Struct, forbid_unknown_fields=True):
    note: str


@dataclass(frozen=True, slots=True)
class Verification:
    verified: Verified | None
    error: str | None
    said: list[str]

    @classmethod
    def of(cls, verify: Callable[[], Verified]) -> Self:
        try:
            verified = verify()
        except AuditBroken as error:
            return cls(None, str(error), [])
        return cls(verified, None, verified.in_words())


class ExportToVerify(Struct, forbid_unknown_fields=True):
    export: str
    checkpoints: str = ""
    public_key: str | None = None


def provide_period(
    since: FromQuery[date | None] = None, until: FromQuery[date | None] = None
) -> LogPeriod:
    return LogPeriod(since, until)


def provide_filter(
    period: ThePeriod,
    of_owner: Annotated[str | None, QueryParameter(name="owner")] = None,
    actor: FromQuery[str | None] = None,
    label: FromQuery[str | None] = None,
    route: FromQuery[str | None] = None,
    model: FromQuery[str | None] = None,
    outcome: FromQuery[str | None] = None,
    kind: FromQuery[str | None] = None,
    text: FromQuery[str | None] = None,
    flagged: FromQuery[bool] = False,
) -> review.RecordFilter:
    return review.RecordFilter(
        period, None, of_owner, actor, label, route, model, outcome, kind, text, flagged
    )


@get("/", responses=documented(), sync_to_thread=True)
def list_records(
    store: TheStore,
    wanted: TheFilter,
    record_type: Annotated[str, QueryParameter(name="type", description="Or `all`.")] = "request",
    limit: Limit = 100,
    before: Offset = 0,
) -> list[review.RecordSummary]:
    """List records, the newest first. For the next page, give the last `sequence` as `before`."""
    of_type = replace(wanted, type=None if record_type == "all" else record_type)
    return review.list_records(store, of_type, limit, before or None)


@get("/values", responses=documented(), sync_to_thread=True)
def filter_values(store: TheStore, period: ThePeriod) -> dict[str, list[str]]:
    """What each filter can be. A filter may also be a part of one."""
    return review.filter_values(store, period)


@get("/statistics", responses=documented(), sync_to_thread=True)
def show_statistics(store: TheStore, period: ThePeriod) -> Statistics:
    """Requests and masked values for each day, in UTC; and the tools, providers and refusals."""
    return statistics(store, period)


@get("/verification", responses=documented(), sync_to_thread=True)
def verification(store: TheStore) -> Verification:
    """The server's own check of its log. For proof, verify an export on another machine."""
    return Verification.of(lambda: proof.verify_log(store))


@post(
    "/verification",
    status_code=200,
    responses=documented(),
    request_max_body_size=MOST_FILE_BYTES,
    sync_to_thread=True,
)
def verify_export(data: JSONBody[ExportToVerify], store: TheStore) -> Verification:
    """Check an export's text against checkpoints, and a public key or else this gateway's."""
    lines, kept = data.export.encode().split(b"\n"), read_checkpoints(data.checkpoints.split("\n"))
    key = (data.public_key or "").strip() or proof.public_key(store)
    return Verification.of(lambda: proof.verify_export(lines, key, kept))


@post("/checkpoints", responses=documented(), sync_to_thread=True)
def make_checkpoint(store: TheStore) -> dict[str, Any]:
    """A signed statement of where the log stands, with the public key. Keep it elsewhere."""
    return dict(json.loads(proof.make_checkpoint(store).line))


@get("/export", media_type="application/x-ndjson", responses=documented(404), sync_to_thread=True)
def export_records(
    store: TheStore,
    scope: Scope,
    wanted: TheFilter,
    form: Annotated[Literal["jsonl", "html"], QueryParameter(name="format")] = "jsonl",
) -> Response[str]:
    """Signed JSON Lines, which follow only the dates; or a report, which follows every filter."""
    if form == "html":
        report = html_report(store, actor_of(scope), wanted)
        return Response(report, media_type="text/html", headers=as_download("audit.html"))
    return lines_download(proof.export_log(store, actor_of(scope), wanted), "audit.jsonl")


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
            *(list_records, filter_values, show_statistics, verification, verify_export),
            *(make_checkpoint, export_records, show_record, flag_record),
        ],
        dependencies={
            "period": Provide(provide_period, sync_to_thread=False),
            "wanted": Provide(provide_filter, sync_to_thread=False),
        },
        tags=["audit"],
    )
]
