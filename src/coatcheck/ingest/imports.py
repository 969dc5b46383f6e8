"""Bringing messages and documents in from files, and messages from apps."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.contacts import is_contacts_file, read_contacts
from coatcheck.formats.documents.extraction import is_document
from coatcheck.formats.documents.model import Details
from coatcheck.formats.documents.paths import FoundPath, entries_of
from coatcheck.formats.files import read_messages
from coatcheck.formats.records import read_record
from coatcheck.formats.rows import DateOrder, IncomingMessage, ReadOptions, Row, SkippedRow
from coatcheck.formats.sources import HeldFile, Source
from coatcheck.ingest.documents import Ingestion, embed_documents, refresh_documents
from coatcheck.ingest.inbox import (
    Counts,
    ImportReport,
    Inbox,
    Intake,
    Problem,
    Progress,
    TakenFile,
    Verdict,
)
from coatcheck.ingest.workers import Workers, useful_workers
from coatcheck.ledger.analysis import Analysis, Job
from coatcheck.ledger.settling import settle
from coatcheck.masking.scanner import remember_names
from coatcheck.owners.owner import Caller, Owner
from coatcheck.retrieval.embedding import MessageEmbedding
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.storage.store import Store


class Indexing:
    """One import. `finish` also completes what an interrupted one left after `after_row`."""

    def __init__(
        self,
        intake: Intake,
        owner: Owner,
        progress: Progress = lambda stage, done, total: None,
        after_row: int = 0,
    ) -> None:
        self._intake = intake
        self._owner = owner
        self._progress = progress
        self._read = 0
        self._workers = Workers(0, self._analyse)
        embedder = intake.finder.embedder
        self._embedding = embedder and MessageEmbedding(intake.store, owner.id, embedder, after_row)

    def use_every_core(self) -> None:
        if not self._workers.count:
            self._workers = Workers(useful_workers(), self._analyse)

    def add(
        self, rows: Iterable[Row], source: str
    ) -> Iterator[tuple[Sequence[Row], list[Verdict]]]:
        inbox = Inbox(self._intake.store, self._owner, self._workers, self._intake.ledgers.analyser)
        for batch, verdicts in inbox.add(rows, source):
            self._keep_up()
            self._count(len(verdicts))
            yield batch, verdicts

    def reread(self) -> int:
        return self._intake.ledgers.analyser.reread(self._intake.store, self._owner, self._count)

    def finish(self, *, learns: bool = True) -> None:
        self._workers.close()
        settle(self._intake.store, self._owner, self._settled, learns=learns)
        if self._embedding:
            self._embedding.finish(partial(self._progress, "Embedding"))

    def close(self) -> None:
        self._workers.close()
        if self._embedding:
            self._embedding.close()

    def _analyse(self, job: Job) -> list[Analysis]:
        return self._intake.ledgers.analyser.analyse(job)

    def _count(self, more: int) -> None:
        self._read += more
        self._progress("Reading messages", self._read, None)

    def _settled(self, done: int, total: int) -> None:
        self._keep_up()
        self._progress("Settling the ledger", done, total)

    def _keep_up(self) -> None:
        if self._embedding:
            self._embedding.keep_up()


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
    intake: Intake,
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
    documents = Ingestion(intake, caller, details)
    report = documents.report
    options = ReadOptions(caller.owner.zone, date_order or caller.owner.preferences.date_order)
    with closing(Indexing(intake, caller.owner, progress)) as indexing:
        for entry in _entries(paths, files_only=take_as == "messages"):
            try:
                if take_as == "documents" or (take_as is None and _holds_documents(entry)):
                    progress("Reading documents", len(report.files), None)
                    documents.add_entry(entry)
                else:
                    source = entry.path if isinstance(entry, FoundPath) else entry
                    if every_core and _is_large(source):
                        indexing.use_every_core()
                    _import_messages(intake.store, caller, source, options, indexing, report)
            except InvalidInput as error:
                report.refuse(entry.name, error)
        if take_as != "documents":
            indexing.finish()
    kinds = {file.taken_as for file in report.files if file.outcome or report.added}
    if kinds & {"messages", "statement"} and not intake.finder.embedder:
        report.warnings.append(_NO_VECTORS)
    if "document" in kinds:
        report.warnings += embed_documents(intake.finder, caller, progress)
    return report


def post_messages(intake: Intake, caller: Caller, posted: Sequence[object]) -> PostReport:
    """Safe to repeat. A bad message has a result of its own, and the others go in."""
    if len(posted) > MOST_POSTED:
        raise TooLarge(f"Post at most {MOST_POSTED:,} messages at a time.")
    options = ReadOptions(caller.owner.zone, caller.owner.preferences.date_order)
    rows = [read_record(record, f"message {i}", options) for i, record in enumerate(posted)]
    with intake.store.reading() as tx:
        newest_before = MessageRows(tx, caller.owner.id).newest_row_id()
    report = PostReport()
    with closing(Indexing(intake, caller.owner, after_row=newest_before)) as indexing:
        for batch, verdicts in indexing.add(rows, "api"):
            report.results += _results(batch, verdicts, report)
        indexing.finish(learns=False)
    return report


def reindex(intake: Intake, caller: Caller, progress: Progress = lambda *_: None) -> int:
    """Work the ledger out again from the messages, and embed whatever has no vector."""
    with closing(Indexing(intake, caller.owner, progress)) as indexing:
        count = indexing.reread()
        indexing.finish()
    refresh_documents(intake, caller, progress)
    return count


def _entries(paths: Sequence[Source], files_only: bool) -> Iterator[FoundPath | HeldFile]:
    for path in paths:
        yield from entries_of(path, files_only=files_only) if isinstance(path, Path) else [path]


def _holds_documents(entry: FoundPath | HeldFile) -> bool:
    if isinstance(entry, HeldFile):
        return is_document(entry)
    return entry.kind != "file" or is_document(entry.path)


def _is_large(source: Source) -> bool:
    return (
        isinstance(source, Path) and source.is_file() and source.stat().st_size > _LARGE_FILE_BYTES
    )


def _import_messages(
    store: Store,
    caller: Caller,
    source: Source,
    options: ReadOptions,
    indexing: Indexing,
    report: ImportReport,
) -> None:
    name = source.name.encode("utf-8", "replace").decode()
    if is_contacts_file(source):
        report.contacts += _import_contacts(store, caller, source)
        report.files.append(TakenFile(name, "contacts"))
        return
    is_statement = False
    for batch, verdicts in indexing.add(read_messages(source, options), name):
        for row, result in zip(batch, _results(batch, verdicts, report), strict=True):
            if result.reason:
                report.note(Problem(name, row.place, result.reason))
        is_statement |= any(isinstance(row, IncomingMessage) and row.statement for row in batch)
    report.files.append(TakenFile(name, "statement" if is_statement else "messages"))


def _import_contacts(store: Store, caller: Caller, path: Source) -> int:
    names = [(name, "person") for name in read_contacts(path)]
    with store.writing() as tx:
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
