"""Finding, reading and flagging records."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from typing import Any

from coatcheck.audit import log
from coatcheck.audit.chain import Header
from coatcheck.audit.log import header_of, record_of
from coatcheck.audit.queries import audit
from coatcheck.audit.wording import in_words, why_refused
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
        return audit.sequences_between(tx, str(self.since) if self.since else None, self.end)

    @property
    def end(self) -> str | None:
        """Every time of a day sorts before that day followed by a letter later than "T"."""
        return f"{self.until}U" if self.until else None


LONGEST_NOTE = 2000

# These belong to the record that they name, and are shown with it.
_SEQUELS = ("outcome", "flag")
_TYPES = (
    *("request", "refusal", "scan", "erasure", "key", "policy", "term", "unmask", "export"),
    *("restore", "loss", "acceptance", "move", "expiry", *_SEQUELS),
)


@dataclass(frozen=True, slots=True)
class RecordFilter:
    """Each word means a value that is just so, if there is one; or else any that holds it."""

    period: LogPeriod = field(default_factory=LogPeriod)
    type: str | None = None
    owner: str | None = None
    actor: str | None = None
    """A key's id or its label."""
    label: str | None = None
    route: str | None = None
    model: str | None = None
    outcome: str | None = None
    kind: str | None = None
    text: str | None = None
    flagged: bool = False

    def in_words(self) -> str:
        """All but the period."""
        named = ((name, getattr(self, name)) for name in ("type", *_FACETS, "text"))
        given = [f"{name} “{value}”" for name, value in named if value]
        return ", ".join([*given, *(["flagged"] if self.flagged else [])])


@dataclass(frozen=True, slots=True)
class RecordSummary:
    sequence: int
    id: str
    type: str
    time: str
    owner: str | None
    actor: str
    label: str | None
    """Of the actor's key."""
    route: str
    provider: str | None
    model: str | None
    kinds: dict[str, int]
    resent: list[str]
    """The kinds in text that had left before, whose values were counted then."""
    outcome: str | None
    """For a request: "ok", an error's code, "cancelled", or "none" yet. For a refusal, its code."""
    tokens: int | None
    why: str | None
    """The cause of a refusal."""
    count: int
    """A summary of refusals stands for many."""
    detail: str | None
    """What happened, in a sentence."""
    flagged: bool

    @property
    def sender(self) -> str:
        return f"{self.label} ({self.actor})" if self.label else self.actor


@dataclass(frozen=True, slots=True)
class Shown:
    header: dict[str, Any]
    digest: str
    body: str
    label: str | None


_FACETS: dict[str, Callable[[RecordSummary], Iterable[str | None]]] = {
    "owner": lambda record: [record.owner],
    "actor": lambda record: [record.actor, record.label],
    "label": lambda record: [record.label],
    "route": lambda record: [record.route],
    "model": lambda record: [record.model],
    "outcome": lambda record: [record.outcome, record.why],
    "kind": lambda record: {*record.kinds, *record.resent},
}
_MOST_OFFERED = 200
_RECORDS_FOR_OFFERS = 20_000


def list_records(
    store: Store, wanted: RecordFilter, limit: int, before: int | None = None
) -> list[RecordSummary]:
    """The newest first."""
    if wanted.type not in (None, *_TYPES):
        raise InvalidInput(f"The type must be all, or one of {', '.join(_TYPES)}.")
    with store.reading() as tx:
        return list(islice(summaries(tx, wanted, before), limit))


def filter_values(store: Store, period: LogPeriod) -> dict[str, list[str]]:
    """What each filter can be, from the period's newest records. The commonest comes first."""
    counts = {name: Counter[str]() for name in _FACETS}
    with store.reading() as tx:
        for record, _ in islice(_each(tx, period, None), _RECORDS_FOR_OFFERS):
            for name, values_of in _FACETS.items():
                counts[name].update(filter(None, values_of(record)))
    return {
        name: [value for value, _ in count.most_common(_MOST_OFFERED)]
        for name, count in counts.items()
    }


def summaries(
    tx: Transaction, wanted: RecordFilter, before: int | None = None
) -> Iterator[RecordSummary]:
    tests = [_test(tx, wanted, name) for name in _FACETS if getattr(wanted, name)]
    for record, rows in _each(tx, wanted.period, wanted.type, before):
        is_match = all(test(record) for test in tests) and (record.flagged or not wanted.flagged)
        if is_match and _holds(tx, rows, wanted.text):
            yield record


def _test(tx: Transaction, wanted: RecordFilter, name: str) -> Callable[[RecordSummary], bool]:
    """The owner "me" is not "James", while "jam" is."""
    word: str = getattr(wanted, name).casefold().strip()

    def values_of(record: RecordSummary) -> list[str]:
        return [value.casefold() for value in _FACETS[name](record) if value]

    if any(word in values_of(record) for record, _ in _each(tx, LogPeriod(), None)):
        return lambda record: word in values_of(record)
    return lambda record: any(word in value for value in values_of(record))


def _each(
    tx: Transaction, period: LogPeriod, record_type: str | None, before: int | None = None
) -> Iterator[tuple[RecordSummary, list[audit.RecordRow]]]:
    """The newest first, each with its own row and those of its sequels."""
    first, last = period.sequences(tx)
    last = last if before is None else min(last, before - 1)
    types = [record_type] if record_type else None
    rows = audit.records(tx, types=types, first=first, last=last, newest_first=True)
    names = owners.names_by_alias(tx) | audit.key_labels(tx)
    for batch in batched((row for row in rows if row.type not in _SEQUELS), 100):
        sequels = defaultdict(list)
        for row in audit.record_and_sequels(tx, [row.id for row in batch]):
            sequels[row.request_id].append(row)
        for row in batch:
            yield _summary(row, sequels[row.id], names), [row, *sequels[row.id]]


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
    labels = audit.key_labels(tx)
    return [Shown(dict(r.header), r.digest, r.body, labels.get(r.header["actor"])) for r in records]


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


def _summary(
    row: audit.RecordRow, sequels: list[audit.RecordRow], names: dict[str, str]
) -> RecordSummary:
    """`names` has those of owners and of keys."""
    header = header_of(row)
    ending: Header = next((header_of(s) for s in sequels if s.type == "outcome"), {})
    tokens = [count for count in ending.get("tokens", {}).values() if type(count) is int]
    return RecordSummary(
        sequence=row.sequence,
        id=row.id,
        type=row.type,
        time=row.time,
        owner=names.get(header["owner"]) or header["owner"],
        actor=header["actor"],
        label=names.get(header["actor"]),
        route=header["route"],
        provider=header.get("provider"),
        model=header.get("model"),
        kinds=header.get("kinds", {}),
        resent=header.get("resent", []),
        outcome=ending.get("outcome", "none") if row.type == "request" else header.get("reason"),
        tokens=sum(tokens) if tokens else None,
        why=why_refused(header) if row.type == "refusal" else None,
        count=header.get("count", 1),
        detail=in_words(header),
        flagged=any(sequel.type == "flag" for sequel in sequels),
    )


def _holds(tx: Transaction, rows: list[audit.RecordRow], text: str | None) -> bool:
    if not text:
        return True
    spellings = {text.casefold(), json.dumps(text, ensure_ascii=False)[1:-1].casefold()}
    bodies = (record_of(tx, row).body.casefold() for row in rows)
    return any(spelling in body for body in bodies for spelling in spellings)
