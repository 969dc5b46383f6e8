"""What an auditor takes away: checkpoints, verdicts, exports and the report."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import islice

from jinja2 import Environment, StrictUndefined

from coatcheck.audit import chain, log
from coatcheck.audit.chain import Checkpoint, public_key_of, read_checkpoints
from coatcheck.audit.log import record_event, record_of
from coatcheck.audit.queries import audit
from coatcheck.audit.review import LogPeriod, RecordFilter, shown_records, statistics_of, summaries
from coatcheck.audit.verification import Verified, Verifier, export_lines
from coatcheck.errors import AuditBroken, InvalidInput, NotFound
from coatcheck.storage.store import Store, Transaction


def public_key(store: Store) -> str:
    with store.reading() as tx:
        return public_key_of(tx.cipher)


def make_checkpoint(store: Store) -> Checkpoint:
    with store.writing() as tx:
        return log.make_checkpoint(tx)


def verify_log(
    store: Store, kept_elsewhere: Sequence[Checkpoint] = (), key: str | None = None
) -> Verified:
    with store.reading() as tx:
        return verify_in(tx, kept_elsewhere, key)


def verify_in(
    tx: Transaction, kept_elsewhere: Sequence[Checkpoint] = (), key: str | None = None
) -> Verified:
    try:
        stored = read_checkpoints(audit.checkpoints(tx))
    except InvalidInput:
        raise AuditBroken("A checkpoint in the store was changed.") from None
    verifier = Verifier([*stored, *kept_elsewhere])
    for row in audit.records(tx):
        verifier.read(record_of(tx, row))
    return verifier.finish(key or public_key_of(tx.cipher))


def begin_export(store: Store, actor: str, period: LogPeriod, form: str) -> tuple[int, int]:
    """Chains the export, and gives the first and last record of the period as it was before."""
    with store.writing() as tx:
        first, last = period.sequences(tx)
        if last < first:
            raise NotFound("The audit log has no record in that period.")
        who = log.Attribution.of_operator(actor, "audit export")
        record_event(tx, "export", who, what=f"audit {form}", first=first, last=last)
    return first, last


def export_log(store: Store, actor: str, period: LogPeriod) -> Iterator[str]:
    first, last = begin_export(store, actor, period, "jsonl")

    def lines() -> Iterator[str]:
        with store.reading() as tx:
            yield from (line + "\n" for line in export_lines(tx, first, last))

    return lines()


MOST_RECORDS = 2000
MOST_BODY_CHARACTERS = 20_000


def html_report(store: Store, actor: str, period: LogPeriod) -> str:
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
