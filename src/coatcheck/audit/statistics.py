"""What a stretch of the log adds up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from coatcheck.audit.queries import audit
from coatcheck.audit.review import LogPeriod, RecordFilter, RecordSummary, summaries
from coatcheck.storage.store import Store, Transaction


@dataclass(frozen=True, slots=True)
class Day:
    day: str
    requests: int
    kinds: dict[str, int]


@dataclass(slots=True)
class Use:
    """By one key, or of one provider's model."""

    name: str
    requests: int = 0
    refusals: int = 0
    tokens: int | None = None
    """None if none of its requests has a count."""


@dataclass(slots=True)
class Statistics:
    since: date | None
    until: date | None
    """The days that were counted. Of any other, nothing is known here."""
    requests: int = 0
    days: list[Day] = field(default_factory=list)
    """Those with a request."""
    kinds: dict[str, int] = field(default_factory=dict)
    outcomes: dict[str, int] = field(default_factory=dict)
    refusals: dict[str, int] = field(default_factory=dict)
    tools: list[Use] = field(default_factory=list)
    providers: list[Use] = field(default_factory=list)


def statistics(store: Store, period: LogPeriod) -> Statistics:
    with store.reading() as tx:
        return statistics_of(tx, RecordFilter(period))


def statistics_of(tx: Transaction, wanted: RecordFilter) -> Statistics:
    requests, outcomes, refusals = Counter[str](), Counter[str](), Counter[str]()
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    tools: dict[str, Use] = {}
    providers: dict[str, Use] = {}
    for record in summaries(tx, wanted):
        if record.type == "refusal":
            refusals[str(record.why)] += record.count
            _use(tools, record.sender).refusals += record.count
        elif record.type == "request":
            requests[record.time[:10]] += 1
            kinds[record.time[:10]].update(record.kinds)
            outcomes[str(record.outcome)] += 1
            model = " ".join(filter(None, (record.provider, record.model)))
            for use in (_use(tools, record.sender), _use(providers, model)):
                _count(use, record)
    return Statistics(
        *_days_counted(tx, wanted.period),
        requests=requests.total(),
        days=[Day(day, requests[day], dict(kinds[day])) for day in sorted(requests)],
        kinds=dict(sum(kinds.values(), Counter[str]()).most_common()),
        outcomes=dict(outcomes.most_common()),
        refusals=dict(refusals.most_common()),
        tools=_busiest_first(tools.values()),
        providers=_busiest_first(providers.values()),
    )


def _use(uses: dict[str, Use], name: str) -> Use:
    return uses.setdefault(name, Use(name))


def _count(use: Use, request: RecordSummary) -> None:
    use.requests += 1
    if request.tokens is not None:
        use.tokens = (use.tokens or 0) + request.tokens


def _busiest_first(uses: Iterable[Use]) -> list[Use]:
    return sorted(uses, key=lambda use: (-use.requests, -use.refusals, use.name))


def _days_counted(tx: Transaction, period: LogPeriod) -> tuple[date | None, date | None]:
    if (first := next(audit.records(tx, last=1), None)) is None:
        return None, None
    since = max(period.since or date.min, date.fromisoformat(first.time[:10]))
    until = min(period.until or date.max, datetime.now(UTC).date())
    return (since, until) if since <= until else (None, None)
