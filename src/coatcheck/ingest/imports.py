"""Bringing messages and documents in from files, and messages from apps."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from coatcheck.errors import InvalidInput, TooLarge, check_identifier
from coatcheck.formats.contacts import is_contacts_file, read_contacts
from coatcheck.formats.decoding import check_encoding
from coatcheck.formats.documents.extraction import is_document
from coatcheck.formats.documents.model import Details
from coatcheck.formats.documents.paths import FoundPath, entries_of
from coatcheck.formats.files import preview_file
from coatcheck.formats.records import read_record
from coatcheck.formats.rows import Choices, ReadOptions, Row, SkippedRow, Unreconciled
from coatcheck.formats.sources import HeldFile, Source, rereadable
from coatcheck.formats.statements.tables import check_roles
from coatcheck.formats.table_files import Preview
from coatcheck.formats.write_ahead import is_beside_database
from coatcheck.ingest.documents import Ingestion, embed_documents, refresh_documents
from coatcheck.ingest.file_import import FileImport, read_options
from coatcheck.ingest.history import (
    record_documents,
    records_of,
)
from coatcheck.ingest.inbox import Intake, Verdict
from coatcheck.ingest.indexing import Indexing
from coatcheck.ingest.queries import ImportRows
from coatcheck.ingest.reports import Counts, ImportReport, Problem, Progress, TakenFile
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.scanner import remember_names
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.storage.store import Store, Transaction

MOST_POSTED = 1000

_REASONS = {
    "conflict": "its id already belongs to a message with other text or another "
    "time, which was kept",
    "deleted": "it was deleted, and stays so unless `restore_deleted` or "
    "`--restore-deleted` is given",
}
_NO_VECTORS = (
    "The embedding model is off or missing, so these messages can be found by keyword only. "
    "Run `coatcheck setup`, then `coatcheck reindex`."
)

# A smaller file is read before a worker has started.
_LARGE_FILE_BYTES = 2 << 20
_NO_DETAILS = Details()
_NO_CHOICES = Choices()

TakeAs = Literal["messages", "documents"]


@dataclass(frozen=True, slots=True)
class MessageResult:
    index: int
    status: Literal["added", "duplicate", "conflict", "deleted", "invalid", "ignored"]
    id: str | None = None
    reason: str | None = None


@dataclass
class PostReport(Counts):
    results: list[MessageResult] = field(default_factory=list)


def import_files(
    intake: Intake,
    caller: Caller,
    paths: Sequence[Source],
    choices: Choices = _NO_CHOICES,
    progress: Progress = lambda stage, done, total: None,
    *,
    details: Details = _NO_DETAILS,
    take_as: TakeAs | None = None,
    every_core: bool = False,
    restore_deleted: bool = False,
) -> ImportReport:
    """Commits as it goes: after an interruption, running it again adds only what is missing.

    Any detail makes every file a document. With none, each file's content decides.
    With `every_core`, a large file is analysed by processes of its own.
    """
    if details != _NO_DETAILS:
        if take_as == "messages":
            raise InvalidInput("Only documents have a project, a type or other such details.")
        take_as = "documents"
    _check_choices(choices)
    documents = Ingestion(intake, caller, details)
    report = documents.report
    with closing(
        Indexing(intake, caller.owner, progress, restores_deleted=restore_deleted)
    ) as indexing:
        taker = _Taker(intake, caller, report, indexing, choices, take_as, every_core)
        for entry in _entries(paths, files_only=take_as == "messages"):
            try:
                if not taker.takes(entry):
                    progress("Reading documents", len(report.files), None)
                    documents.add_entry(entry)
            except InvalidInput as error:
                report.refuse(entry.name, error)
        if take_as != "documents":
            indexing.finish()
    if documents.changes:
        import_id = record_documents(intake.store, caller, documents.changes)
        report.files = [replace(f, import_id=import_id) if f.source_id else f for f in report.files]
    kinds = {file.taken_as for file in report.files if file.outcome or report.added}
    if kinds & {"messages", "statement"} and not intake.finder.embedder:
        report.warnings.append(_NO_VECTORS)
    if "document" in kinds:
        report.warnings += embed_documents(intake.finder, caller, progress)
    return report


def post_messages(
    intake: Intake, caller: Caller, posted: Sequence[object], *, restore_deleted: bool = False
) -> PostReport:
    """Safe to repeat. A bad message has a result of its own, and the others go in."""
    if len(posted) > MOST_POSTED:
        raise TooLarge(f"Post at most {MOST_POSTED:,} messages at a time.")
    options = ReadOptions(caller.owner.zone, caller.owner.preferences.date_order)
    rows = [read_record(record, f"message {i}", options) for i, record in enumerate(posted)]
    with intake.store.reading() as tx:
        newest_before = MessageRows(tx, caller.owner.id).newest_row_id()

    def release(tx: Transaction, added: list[int], known: list[int]) -> None:
        """What an app has posted stays, whichever import is undone."""
        ImportRows(tx, caller.owner.id).release(known)

    report = PostReport()
    with closing(
        Indexing(intake, caller.owner, after_row=newest_before, restores_deleted=restore_deleted)
    ) as indexing:
        for batch, verdicts in indexing.add(rows, "api", release):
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


def preview(store: Store, caller: Caller, file: HeldFile, choices: Choices) -> Preview:
    """A table's first rows, with its columns as an import would take them. Nothing is stored."""
    _check_choices(choices)
    with store.reading() as tx:
        records = records_of(tx, caller.owner.id).values()
    return preview_file(file, read_options(caller.owner, choices, records))


def _check_choices(choices: Choices) -> None:
    check_roles(choices.columns)
    if choices.encoding:
        check_encoding(choices.encoding)
    if choices.currency and resolve_currency(choices.currency) != choices.currency:
        raise InvalidInput("A currency is named by its ISO code, such as EUR.")
    if choices.account:
        check_identifier("An account's name or number", choices.account)


def _entries(paths: Sequence[Source], files_only: bool) -> Iterator[FoundPath | HeldFile]:
    for path in paths:
        if isinstance(path, HeldFile):
            yield path
        else:
            found = entries_of(path, files_only=files_only)
            # A database's log is read with it.
            yield from (e for e in found if [e.path] == [*paths] or not is_beside_database(e.path))


def _is_large(source: Source) -> bool:
    return (
        isinstance(source, Path) and source.is_file() and source.stat().st_size > _LARGE_FILE_BYTES
    )


@dataclass(frozen=True, slots=True, repr=False)
class _Taker:
    """Imports every file that is no document."""

    intake: Intake
    caller: Caller
    report: ImportReport
    indexing: Indexing
    choices: Choices
    take_as: TakeAs | None
    every_core: bool

    def takes(self, entry: FoundPath | HeldFile) -> bool:
        source = entry.path if isinstance(entry, FoundPath) else entry
        if self.take_as == "documents" or (isinstance(entry, FoundPath) and entry.kind != "file"):
            return False
        if not (self.take_as or self.choices.columns) and is_document(source):
            return False
        if self.every_core and _is_large(source):
            self.indexing.use_every_core()
        try:
            self._import(rereadable(source), source.name.encode("utf-8", "replace").decode())
        except Unreconciled as error:
            if self.take_as:
                raise
            self.report.warnings.append(f"{entry.name} was kept as a document. {error}")
            return False
        return True

    def _import(self, source: Source, name: str) -> None:
        store, report = self.intake.store, self.report
        if not self.choices.columns and is_contacts_file(source):
            report.contacts += _import_contacts(store, self.caller, source)
            report.files.append(TakenFile(name, "contacts"))
            return
        file = FileImport(store, self.caller.owner, source, name, self.choices)
        for batch, verdicts in self.indexing.add(file.rows(), name, file.hold):
            for row, result in zip(batch, _results(batch, verdicts, report), strict=True):
                if result.reason:
                    report.note(Problem(name, row.place, result.reason))
        report.warnings += (f"{name}: {warning}" for warning in file.warnings)
        report.files.append(file.taken())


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
    return MessageResult(index, verdict.status, verdict.message.id, _REASONS.get(verdict.status))
