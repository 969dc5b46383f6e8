"""Bringing messages in, from files and from apps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.gateway.flows.runtime import Caller, Runtime
from coatcheck.masking.name_book import remember_names
from coatcheck.retrieval.duplicates import Verdict
from coatcheck.retrieval.inbox import Inbox
from coatcheck.retrieval.ledger.settling import settle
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
from coatcheck.retrieval.search.embedding import embed_missing
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.messages import MessageRows

MOST_POSTED = 1000

_MOST_PROBLEMS = 1000
_CONFLICT = "its id already belongs to a message with other text or another time, which was kept"
_NO_VECTORS = (
    "The embedding model is off or missing, so these messages can be found by keyword only. "
    "Run `coatcheck setup`, then `coatcheck reindex`."
)

Progress = Callable[[str, int, int | None], None]
"""Told the stage, how much is done, and how much there is if that is known."""


@dataclass(frozen=True, slots=True)
class Problem:
    source: str
    place: str | None
    """None if the whole file was refused."""
    reason: str


@dataclass
class Counts:
    added: int = 0
    duplicates: int = 0
    skipped: int = 0


@dataclass
class ImportReport(Counts):
    contacts: int = 0
    refused_files: int = 0
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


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
    paths: Sequence[Path],
    date_order: DateOrder | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> ImportReport:
    """Commits as it goes: after an interruption, running it again adds only what is missing."""
    report = ImportReport()
    options = ReadOptions(caller.owner.zone, date_order or caller.owner.preferences.date_order)
    for path in _files(paths):
        source = path.name.encode("utf-8", "replace").decode()
        try:
            if is_contacts_file(path):
                report.contacts += _import_contacts(runtime, caller, path)
                continue
            for rows in batched(read_messages(path, options)):
                results = _add(runtime, caller, rows, source, report)
                if len(report.problems) < _MOST_PROBLEMS:
                    report.problems += _problems(source, rows, results)
                progress("Reading messages", report.added + report.duplicates, None)
        except InvalidInput as error:
            report.refused_files += 1
            report.problems.insert(0, Problem(source, None, str(error)))
    finish_indexing(runtime, caller, progress)
    if report.added and not runtime.embedder:
        report.warnings.append(_NO_VECTORS)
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
    report.results = _add(runtime, caller, rows, "api", report)
    finish_indexing(runtime, caller, after_row=newest_before)
    return report


def finish_indexing(
    runtime: Runtime,
    caller: Caller,
    progress: Progress = lambda stage, done, total: None,
    *,
    after_row: int = 0,
) -> None:
    progress("Settling the ledger", 0, None)
    settle(runtime.store, caller.owner)
    if runtime.embedder:
        embed_missing(
            runtime.store,
            caller.owner.id,
            runtime.embedder,
            after_row=after_row,
            on_progress=lambda done, total: progress("Embedding", done, total),
        )


def reindex(runtime: Runtime, caller: Caller, progress: Progress = lambda *_: None) -> int:
    """Work the ledger out again from the messages, and embed those that have no vector."""
    done = 0
    for count in Inbox(runtime.store, caller.owner, runtime.analyser).reread():
        done += count
        progress("Reading messages", done, None)
    finish_indexing(runtime, caller, progress)
    return done


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for inner in sorted(path.rglob("*")):
            is_hidden = any(part.startswith(".") for part in inner.relative_to(path).parts)
            if inner.is_file() and not is_hidden:
                yield inner


def _import_contacts(runtime: Runtime, caller: Caller, path: Path) -> int:
    names = [(name, "person") for name in read_contacts(path)]
    with runtime.store.writing() as tx:
        return remember_names(tx, caller.owner.id, names)


def _add(
    runtime: Runtime, caller: Caller, rows: Sequence[Row], source: str, counts: Counts
) -> list[MessageResult]:
    messages = [row for row in rows if isinstance(row, IncomingMessage)]
    verdicts = iter(Inbox(runtime.store, caller.owner, runtime.analyser).add(messages, source))
    results = [_result(index, row, verdicts) for index, row in enumerate(rows)]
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


def _problems(source: str, rows: Sequence[Row], results: Sequence[MessageResult]) -> list[Problem]:
    return [Problem(source, rows[r.index].place, r.reason) for r in results if r.reason]
