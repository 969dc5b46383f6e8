"""A period of the log as one HTML file, with no script and no outside asset."""

from importlib.resources import files
from itertools import islice

from jinja2 import Environment, StrictUndefined

from coatcheck.errors import AuditBroken
from coatcheck.gateway.audit import chain
from coatcheck.gateway.flows.auditing.period import Period
from coatcheck.gateway.flows.auditing.proof import begin_export, verify_log
from coatcheck.gateway.flows.auditing.review import (
    RecordFilter,
    shown_records,
    statistics_of,
    summaries,
)
from coatcheck.storage.store import Store

MOST_RECORDS = 2000
MOST_BODY_CHARACTERS = 20_000


def html_report(store: Store, actor: str, period: Period) -> str:
    """The charts cover the whole period; the list holds its newest records."""
    _, last = begin_export(store, actor, period, "html")
    try:
        verified, fault = verify_log(store), None
    except AuditBroken as error:
        verified, fault = None, str(error)
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    with store.reading() as tx:
        listed = list(islice(summaries(tx, RecordFilter(period), last + 1), MOST_RECORDS))
        return template.render(
            period=period,
            made_at=chain.now(),
            verified=verified,
            fault=fault,
            statistics=statistics_of(tx, period),
            records=((summary, shown_records(tx, summary.id)) for summary in listed),
            is_cut=len(listed) == MOST_RECORDS,
            most_records=MOST_RECORDS,
            most_characters=MOST_BODY_CHARACTERS,
        )
