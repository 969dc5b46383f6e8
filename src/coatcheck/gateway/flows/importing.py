"""Bringing messages and documents in from files, and messages from apps."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.documents.ingesting import (
    Ingestion,
    embed_documents,
    refresh_documents,
)
from coatcheck.gateway.flows.indexing import Indexing
from coatcheck.gateway.flows.reports import Counts, ImportReport, Problem, Progress, TakenFile
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ingest.duplicates import Verdict
from coatcheck.masking.name_book import remember_names
from coatcheck.retrieval.documents.model import Details
from coatcheck.retrieval.documents.paths import Entry, entries_of
from coatcheck.retrieval.documents.sorting import is_document
from coatcheck.retrieval.readers.contacts import is_contacts_file, read_contacts
from coatcheck.retrieval.readers.files import read_messages
from coatcheck.retrieval.readers.records import read_record
from coatcheck.retrieval.readers.rows import (
    DateOrder,
    IncomingMessage,
    ReadOptions,
    Row,
    SkippedRow,
)
from coatcheck.retrieval.readers.sources import HeldFile, Source
from coatcheck.storage.queries.messages import MessageRows

MOST_POSTED = 1000

_CONFLICT = "its id already belongs to a message with other text or another time, which was kept"
_NO_VECTORS = (
    "The embedding model is off or missing, so these messages can be found by keyword only. "
    "Run `coatcheck setup`, then `coatcheck reindex`."
)

# A smaller file is read before a worker has started.
_LARGE_FILE_BYTES = 2 << 20
_NO_DETAILS = Details()

TakeAs = Literal["messages", "documents"]


@dataclass(frozen=True, slots=True)
class MessageResult:
    index: int
    status: Literal["added", "duplicate", "conflict", "invalid"]
    id: str | None = None
    reason: str | None = None


@dataclass
class PostReport(Counts):
    results: list[MessageResult] = field(default_factory=list)


def import_files(
    runtime: Runtime,
    caller: Caller,
    paths: Sequence[Source],
    date_order: DateOrder | None = None,
    progress: Progress = lambda stage, done, total: None,
    *,
    details: Details = _NO_DETAILS,
    take_as: TakeAs | None = None,
    every_core: bool = False,
) -> ImportReport:
    """Commits as it goes: after an interruption, running it again adds only what is missing.

    Any detail makes every file a document. With none, each file's content decides.
    With `every_core`, a large file is analysed by processes of its own.
    """
    if details != _NO_DETAILS:
        if take_as == "messages":
            raise InvalidInput("Only documents have a project, a type or other such details.")
        take_as = "documents"
    documents = Ingestion(runtime, caller, details)
    report = documents.report
    options = ReadOptions(caller.owner.zone, date_order or caller.owner.preferences.date_order)
    with closing(Indexing(runtime, caller.owner, progress)) as indexing:
        for entry in _entries(paths, files_only=take_as == "messages"):
            try:
                if take_as == "documents" or (take_as is None and _holds_documents(entry)):
                    progress("Reading documents", len(report.files), None)
                    documents.add_entry(entry)
                else:
                    source = entry.path if isinstance(entry, Entry) else entry
                    if every_core and _is_large(source):
                        indexing.use_every_core()
                    _import_messages(runtime, caller, source, options, indexing, report)
            except InvalidInput as error:
                report.refuse(entry.name, error)
        if take_as != "documents":
            indexing.finish()
    kinds = {file.taken_as for file in report.files if file.outcome or report.added}
    if kinds & {"messages", "statement"} and not runtime.embedder:
        report.warnings.append(_NO_VECTORS)
    if "document" in kinds:
        report.warnings += embed_documents(runtime, caller, progress)
    return report


def post_messages(runtime: Runtime, caller: Caller, posted: Sequence[object]) -> PostReport:
    """Safe to repeat. A bad message has a result of its own, and the others go in."""
    if len(posted) > MOST_POSTED:
        raise TooLarge(f"Post at most {MOST_POSTED:,} messages at a time.")
    options = ReadOptions(caller.owner.zone, caller.owner.preferences.date_order)
    rows = [read_record(record, f"message {i}", options) for i, record in enumerate(posted)]
    with runtime.store.reading() as tx:
        newest_before = MessageRows(tx, caller.owner.id).newest_row_id()
    report = PostReport()
    with closing(Indexing(runtime, caller.owner, after_row=newest_before)) as indexing:
        for batch, verdicts in indexing.add(rows, "api"):
            report.results += _results(batch, verdicts, report)
        indexing.finish(learns=False)
    return report


def reindex(runtime: Runtime, caller: Caller, progress: Progress = lambda *_: None) -> int:
    """Work the ledger out again from the messages, and embed whatever has no vector."""
    with closing(Indexing(runtime, caller.owner, progress)) as indexing:
        count = indexing.reread()
        indexing.finish()
    refresh_documents(runtime, caller, progress)
    return count


def _entries(paths: Sequence[Source], files_only: bool) -> Iterator[Entry | HeldFile]:
    for path in paths:
        yield from entries_of(path, files_only=files_only) if isinstance(path, Path) else [path]


def _holds_documents(entry: Entry | HeldFile) -> bool:
    if isinstance(entry, HeldFile):
        return is_document(entry)
    return entry.kind != "file" or is_document(entry.path)


def _is_large(source: Source) -> bool:
    return (
        isinstance(source, Path) and source.is_file() and source.stat().st_size > _LARGE_FILE_BYTES
    )


def _import_messages(
    runtime: Runtime,
    caller: Caller,
    source: Source,
    options: ReadOptions,
    indexing: Indexing,
    report: ImportReport,
) -> None:
    name = source.name.encode("utf-8", "replace").decode()
    if is_contacts_file(source):
        report.contacts += _import_contacts(runtime, caller, source)
        report.files.append(TakenFile(name, "contacts"))
        return
    is_statement = False
    for batch, verdicts in indexing.add(read_messages(source, options), name):
        for row, result in zip(batch, _results(batch, verdicts, report), strict=True):
            if result.reason:
                report.note(Problem(name, row.place, result.reason))
        is_statement |= any(isinstance(row, IncomingMessage) and row.statement for row in batch)
    report.files.append(TakenFile(name, "statement" if is_statement else "messages"))


def _import_contacts(runtime: Runtime, caller: Caller, path: Source) -> int:
    names = [(name, "person") for name in read_contacts(path)]
    with runtime.store.writing() as tx:
        return remember_names(tx, caller.owner.id, names)


def _results(rows: Sequence[Row], verdicts: list[Verdict], counts: Counts) -> list[MessageResult]:
    """Adds them to the counts too."""
    each_verdict, first = iter(verdicts), counts.added + counts.duplicates + counts.skipped
    results = [_result(index, row, each_verdict) for index, row in enumerate(rows, first)]
    counts.added += sum(result.status == "added" for result in results)
    counts.duplicates += sum(result.status == "duplicate" for result in results)
    counts.skipped += sum(result.reason is not None for result in results)
    return results


def _result(index: int, row: Row, verdicts: Iterator[Verdict]) -> MessageResult:
    if isinstance(row, SkippedRow):
        return MessageResult(index, "invalid", reason=row.reason)
    verdict = next(verdicts)
    reason = _CONFLICT if verdict.status == "conflict" else None
    return MessageResult(index, verdict.status, verdict.message.id, reason)
