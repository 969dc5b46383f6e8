"""Reviewing what left. An auditor sees only what the provider saw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from coatcheck.errors import NotFound
from coatcheck.gateway.audit.export import export_line
from coatcheck.gateway.audit.reading import header_of, record_of, stored_records
from coatcheck.gateway.audit.verification import Verified, verify
from coatcheck.gateway.flows.runtime import Runtime, check_identifier
from coatcheck.storage.queries import audit, owners


@dataclass(frozen=True, slots=True)
class RequestSummary:
    sequence: int
    id: str
    time: str
    owner: str
    actor: str
    route: str
    model: str
    kinds: dict[str, int]
    outcome: str
    """"ok", an error's code, "cancelled", or "none" if no outcome has been recorded."""


@dataclass(frozen=True, slots=True)
class Shown:
    header: dict[str, Any]
    digest: str
    body: str


def list_requests(runtime: Runtime, limit: int, before: int | None = None) -> list[RequestSummary]:
    """The newest first."""
    with runtime.store.reading() as tx:
        names, summaries = owners.names_by_alias(tx), []
        for row in audit.latest_requests(tx, limit, before):
            request, *outcomes = map(header_of, audit.record_and_outcomes(tx, row.id))
            summaries.append(
                RequestSummary(
                    owner=names.get(request["owner"]) or request["owner"],
                    outcome=outcomes[-1]["outcome"] if outcomes else "none",
                    **{
                        n: request[n]
                        for n in ("sequence", "id", "time", "actor", "route", "model", "kinds")
                    },
                )
            )
        return summaries


def show_request(runtime: Runtime, audit_id: str) -> list[Shown]:
    """The request, then its outcome."""
    check_identifier("A record's id", audit_id)
    with runtime.store.reading() as tx:
        records = [record_of(tx, row) for row in audit.record_and_outcomes(tx, audit_id)]
    if not records:
        raise NotFound("There is no audit record with that id.")
    return [Shown(dict(record.header), record.digest, record.body) for record in records]


def export_log(runtime: Runtime) -> Iterator[str]:
    with runtime.store.reading() as tx:
        yield from map(export_line, stored_records(tx))


def verify_log(runtime: Runtime) -> Verified:
    with runtime.store.reading() as tx:
        return verify(stored_records(tx))
