"""Finding, reading and flagging records."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from typing import Any

from coatcheck.audit import log
from coatcheck.audit.log import header_of, record_of
from coatcheck.audit.queries import audit
from coatcheck.errors import InvalidInput, NotFound, check_days, check_identifier
from coatcheck.storage import owners
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction


# A period of the log. Its days are UTC's, and both ends count.
@dataclass(frozen=True, slots=True)
class LogPeriod:
    since: date | None = None
    until: date | None = None

    def sequences(self, tx: Transaction) -> tuple[int, int]:
        check_days(self.since, self.until)
        # Every time of a day sorts before that day followed by a letter later than "T".
        end = f"{self.until}U" if self.until else None
        return audit.sequences_between(tx, str(self.since) if self.since else None, end)


LONGEST_NOTE = 2000

# These belong to the record that they name, and are shown with it.
_SEQUELS = ("outcome", "flag")


@dataclass(frozen=True, slots=True)
class RecordFilter:
    period: LogPeriod = field(default_factory=LogPeriod)
    type: str | None = None
    owner: str | None = None
    actor: str | None = None
    route: str | None = None
    model: str | None = None
    outcome: str | None = None
    kind: str | None = None
    text: str | None = None
    flagged: bool = False


@dataclass(frozen=True, slots=True)
class RecordSummary:
    sequence: int
    id: str
    type: str
    time: str
    owner: str | None
    actor: str
    route: str
    model: str | None
    kinds: dict[str, int]
    outcome: str | None
    """For a request: "ok", an error's code, "cancelled", or "none" yet. For a refusal, why."""
    flagged: bool


@dataclass(frozen=True, slots=True)
class Shown:
    header: dict[str, Any]
    digest: str
    body: str


@dataclass(frozen=True, slots=True)
class Day:
    day: str
    requests: int
    kinds: dict[str, int]


@dataclass(frozen=True, slots=True)
class Statistics:
    requests: int
    days: list[Day]
    kinds: dict[str, int]
    outcomes: dict[str, int]


def list_records(
    store: Store, wanted: RecordFilter, limit: int, before: int | None = None
) -> list[RecordSummary]:
    """The newest first."""
    with store.reading() as tx:
        return list(islice(summaries(tx, wanted, before), limit))


def summaries(
    tx: Transaction, wanted: RecordFilter, before: int | None = None
) -> Iterator[RecordSummary]:
    first, last = wanted.period.sequences(tx)
    last = last if before is None else min(last, before - 1)
    types = [wanted.type] if wanted.type else None
    rows = audit.records(tx, types=types, first=first, last=last, newest_first=True)
    names = owners.names_by_alias(tx)
    for batch in batched((row for row in rows if row.type not in _SEQUELS), 100):
        sequels = defaultdict(list)
        for row in audit.record_and_sequels(tx, [row.id for row in batch]):
            sequels[row.request_id].append(row)
        for row in batch:
            summary = _summary(row, sequels[row.id], names)
            if _matches(summary, wanted) and _holds(tx, [row, *sequels[row.id]], wanted.text):
                yield summary


def show_record(store: Store, audit_id: str) -> list[Shown]:
    """The record, then its outcome and its flags."""
    check_identifier("A record's id", audit_id)
    with store.reading() as tx:
        shown = shown_records(tx, audit_id)
    if not shown:
        raise NotFound("There is no audit record with that id.")
    return shown


def shown_records(tx: Transaction, audit_id: str) -> list[Shown]:
    records = (record_of(tx, row) for row in audit.record_and_sequels(tx, [audit_id]))
    return [Shown(dict(record.header), record.digest, record.body) for record in records]


def flag_record(store: Store, actor: str, audit_id: str, note: str) -> None:
    """The note is a body, so it is sealed and can be erased like any other."""
    if not 0 < len(note.strip()) <= LONGEST_NOTE:
        raise InvalidInput(f"A note must have 1 to {LONGEST_NOTE:,} characters.")
    flagged = show_record(store, audit_id)[0].header
    with store.writing() as tx:
        owner_id = owners.ids_by_alias(tx).get(flagged["owner"]) or owners.nobody(tx)
        who = replace(log.Attribution.of_operator(actor, "audit flag"), owner_id=owner_id)
        body = [note.encode("utf-8", "replace")]
        log.append(tx, "flag", who, {}, body, request_id=flagged["request"] or audit_id)


def statistics(store: Store, period: LogPeriod) -> Statistics:
    with store.reading() as tx:
        return statistics_of(tx, period)


def statistics_of(tx: Transaction, period: LogPeriod) -> Statistics:
    requests, outcomes = Counter[str](), Counter[str]()
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for summary in summaries(tx, RecordFilter(period, type="request")):
        day = summary.time[:10]
        requests[day] += 1
        kinds[day].update(summary.kinds)
        outcomes[str(summary.outcome)] += 1
    days = [Day(day, requests[day], dict(kinds[day])) for day in sorted(requests)]
    overall = sum(kinds.values(), Counter[str]())
    return Statistics(
        requests.total(), days, dict(overall.most_common()), dict(outcomes.most_common())
    )


def _summary(
    row: audit.RecordRow, sequels: list[audit.RecordRow], names: dict[str, str]
) -> RecordSummary:
    header = header_of(row)
    outcomes = [header_of(sequel)["outcome"] for sequel in sequels if sequel.type == "outcome"]
    return RecordSummary(
        sequence=row.sequence,
        id=row.id,
        type=row.type,
        time=row.time,
        owner=names.get(header["owner"]) or header["owner"],
        actor=header["actor"],
        route=header["route"],
        model=header.get("model"),
        kinds=header.get("kinds", {}),
        outcome=[*outcomes, "none"][0] if row.type == "request" else header.get("reason"),
        flagged=any(sequel.type == "flag" for sequel in sequels),
    )


def _matches(summary: RecordSummary, wanted: RecordFilter) -> bool:
    exact = ("owner", "actor", "route", "model", "outcome")
    return (
        all(getattr(wanted, name) in (None, getattr(summary, name)) for name in exact)
        and (wanted.kind is None or wanted.kind in summary.kinds)
        and (summary.flagged or not wanted.flagged)
    )


def _holds(tx: Transaction, rows: list[audit.RecordRow], text: str | None) -> bool:
    if not text:
        return True
    spellings = {text.casefold(), json.dumps(text, ensure_ascii=False)[1:-1].casefold()}
    bodies = (record_of(tx, row).body.casefold() for row in rows)
    return any(spelling in body for body in bodies for spelling in spellings)
