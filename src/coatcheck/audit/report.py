"""The one-file report, to print or to hand in."""

from collections import Counter
from dataclasses import replace
from datetime import date
from importlib.resources import files
from itertools import islice

from jinja2 import Environment, StrictUndefined

from coatcheck.audit import chain
from coatcheck.audit.proof import begin_export, verify_log
from coatcheck.audit.review import RecordFilter, shown_records, summaries
from coatcheck.audit.statistics import statistics_of
from coatcheck.errors import AuditBroken
from coatcheck.storage.store import Store

MOST_RECORDS = 2000
MOST_BODY_CHARACTERS = 20_000
_MOST_EVENTS = 200


def html_report(store: Store, actor: str, wanted: RecordFilter) -> str:
    """The totals cover all that matches; the lists hold the newest of it."""
    begin_export(store, actor, wanted.period, "html")
    try:
        verified, fault = verify_log(store), None
    except AuditBroken as error:
        verified, fault = None, str(error)
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    with store.reading() as tx:
        listed = list(islice(summaries(tx, wanted), MOST_RECORDS))
        flagged = list(summaries(tx, replace(wanted, flagged=True)))
        # These bear on every request, so only the period narrows them.
        events = {
            name: list(summaries(tx, RecordFilter(wanted.period, name)))
            for name in ("erasure", "scan", "loss")
        }
        statistics = statistics_of(tx, wanted)
        since = statistics.since or date.min
        return template.render(
            period=wanted.period,
            filters=wanted.in_words(),
            made_at=chain.now(),
            verified=verified,
            fault=fault,
            statistics=statistics,
            by_day=Counter(
                {(date.fromisoformat(d.day) - since).days: d.requests for d in statistics.days}
            ),
            flagged=[(each, shown_records(tx, each.id)) for each in flagged[:_MOST_EVENTS]],
            flag_count=len(flagged),
            events=events,
            records=listed,
            shown=lambda record: shown_records(tx, record.id),
            most_events=_MOST_EVENTS,
            most_records=MOST_RECORDS,
            most_characters=MOST_BODY_CHARACTERS,
        )
