"""Taking documents in: from files on this machine, from an upload, or as posted text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from coatcheck.errors import InvalidInput, MaskingFailed
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.documents.attachments import Attachment
from coatcheck.gateway.flows.masking import context_for
from coatcheck.gateway.flows.reports import ImportReport, Problem, Progress, TakenFile
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.detection.context import Profile
from coatcheck.masking.name_book import names_in, remember_names
from coatcheck.retrieval.documents import limits, paths
from coatcheck.retrieval.documents.content_folder.reading import read_contents
from coatcheck.retrieval.documents.details import check_details, overlaid
from coatcheck.retrieval.documents.extraction import read_documents, read_posted_text
from coatcheck.retrieval.documents.library import Library, Shelved
from coatcheck.retrieval.documents.model import Details, Incoming, Unread
from coatcheck.retrieval.documents.privacy.detection import detect_document, pack_findings
from coatcheck.retrieval.documents.prose import clean_name
from coatcheck.retrieval.readers.sources import HeldFile
from coatcheck.retrieval.search.embedders import Embedder, EmbeddingFailed
from coatcheck.retrieval.search.embedding import embed_missing_chunks
from coatcheck.storage.queries.sources import Scoping, SourceRows

_NO_VECTORS = (
    "The embedding model is off or missing, so these documents can be found by keyword only. "
    "Run `coatcheck setup`, then `coatcheck reindex`."
)


@dataclass
class Ingestion:
    """Each document is one transaction, and a fault in one leaves the others alone."""

    runtime: Runtime
    caller: Caller
    details: Details
    report: ImportReport = field(default_factory=ImportReport)
    _source_rows: list[int] = field(default_factory=list)
    _names: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        check_details(self.details)

    def add_entry(self, entry: paths.Entry | HeldFile) -> None:
        """Raises `InvalidInput` if none of it can be read."""
        if isinstance(entry, HeldFile):
            limits.check_file_size(len(entry.content))
            self.add_file(Attachment(entry.name, entry.content))
        elif entry.kind == "content folder":
            self._add_parts(entry.name, read_contents(paths.read_content_folder(entry.path)))
        elif entry.kind == "repository":
            self._add_parts(entry.name, _repository(entry))
        else:
            self.add_file(Attachment(entry.name, paths.read_file(entry.path)))

    def add_file(self, file: Attachment) -> None:
        name = self._unique(clean_name(file.name))
        self._add_parts(name, read_documents(file.data, name))

    def add(self, incoming: Incoming) -> None:
        runtime, document = self.runtime, incoming.document
        details = self._routed(overlaid(self.details, incoming.details), document.name)
        check_details(details)
        context = context_for(runtime, self.caller, Profile.BALANCED)
        findings = detect_document(runtime.detector, document, context)
        packed = pack_findings(findings, runtime.policy, context)
        with runtime.store.writing() as tx:
            shelved = Library(tx, self.caller.owner.id).add(document, details, packed)
            remember_names(tx, self.caller.owner.id, names_in(document.text, findings))
        self._source_rows.append(shelved.row_id)
        self._report(incoming, shelved)

    def embed(self) -> None:
        for row in self._source_rows:
            if warnings := embed_documents(self.runtime, self.caller, source_row=row):
                self.report.warnings += warnings
                return

    def _add_parts(self, container: str, parts: Iterable[Incoming | Unread]) -> None:
        for part in parts:
            if isinstance(part, Unread):
                self._skip(container, part)
                continue
            try:
                self.add(part)
            except (InvalidInput, MaskingFailed) as error:
                self._skip(container, Unread(part.document.name, str(error)))

    def _skip(self, container: str, part: Unread) -> None:
        self.report.skipped += 1
        place = part.name.removeprefix(f"{container}/")
        self.report.note(Problem(container, place, part.reason))

    def _unique(self, name: str) -> str:
        """Two files of one import are two documents, and neither is a version of the other."""
        stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
        number = 1
        while name in self._names:
            number += 1
            name = f"{stem} ({number}){dot}{suffix}"
        self._names.add(name)
        return name

    def _routed(self, details: Details, name: str) -> Details:
        if details.doc_type or not self.runtime.routing:
            return details
        route = self.runtime.routing.for_file(name)
        return replace(
            details, doc_type=route.doc_type, audience=details.audience or route.audience
        )

    def _report(self, incoming: Incoming, shelved: Shelved) -> None:
        source, report = shelved.source, self.report
        report.duplicates += shelved.outcome == "duplicate"
        report.added += shelved.outcome != "duplicate"
        report.files.append(
            TakenFile(
                source.name,
                "document",
                format=incoming.format,
                outcome=shelved.outcome,
                source_id=source.id,
                project=source.project,
                doc_type=source.doc_type,
                chunks=source.chunks,
                new_chunks=shelved.new_chunks,
                retired=shelved.retired,
            )
        )
        for omission in incoming.omissions:
            report.note(Problem(source.name, "in part", omission))


def ingest_text(
    runtime: Runtime, caller: Caller, title: str, text: str, details: Details, *, embed: bool
) -> ImportReport:
    ingestion = Ingestion(runtime, caller, details)
    ingestion.add(read_posted_text(text, title))
    if embed:
        ingestion.embed()
    return ingestion.report


def upload(
    runtime: Runtime, caller: Caller, files: Sequence[Attachment], details: Details, *, embed: bool
) -> ImportReport:
    """A file that is refused is named in the report. If it is the only one, that is an error."""
    ingestion = Ingestion(runtime, caller, details)
    for file in files:
        try:
            ingestion.add_file(file)
        except InvalidInput as error:
            if len(files) == 1:
                raise
            ingestion.report.refuse(clean_name(file.name), error)
    if embed:
        ingestion.embed()
    return ingestion.report


def embed_documents(
    runtime: Runtime,
    caller: Caller,
    progress: Progress = lambda *_: None,
    *,
    source_row: int | None = None,
) -> list[str]:
    """One source's chunks, or all that lack a vector of the present model. Returns warnings."""
    if runtime.embedder is None:
        return [_NO_VECTORS]
    try:
        _embed(runtime, caller, runtime.embedder, progress, source_row)
    except EmbeddingFailed as error:
        return [f"{error} Until `coatcheck reindex` succeeds, keywords alone find these documents."]
    return []


def refresh_documents(runtime: Runtime, caller: Caller, progress: Progress) -> None:
    """Detect under today's policy, so that no question has to, and fill in missing vectors."""
    owner_id, context = caller.owner.id, context_for(runtime, caller, Profile.BALANCED)
    with runtime.store.reading() as tx:
        rows = SourceRows(tx, owner_id).row_ids(Scoping())
    for done, row in enumerate(rows):
        progress("Reading documents", done, len(rows))
        with runtime.store.reading() as tx:
            document = Library(tx, owner_id).find_document(row)
        if document:
            findings = detect_document(runtime.detector, document, context)
            packed = pack_findings(findings, runtime.policy, context)
            with runtime.store.writing() as tx:
                SourceRows(tx, owner_id).set_findings(row, packed)
    if rows and runtime.embedder:
        _embed(runtime, caller, runtime.embedder, progress, None)


def _embed(
    runtime: Runtime, caller: Caller, embedder: Embedder, progress: Progress, row: int | None
) -> None:
    embed_missing_chunks(
        *(runtime.store, caller.owner.id, embedder, Scoping()),
        source_row=row,
        on_progress=lambda done, total: progress("Embedding documents", done, total),
    )


def _repository(repository: paths.Entry) -> Iterator[Incoming | Unread]:
    for entry in paths.tracked_files(repository):
        try:
            if data := paths.read_file(entry.path):
                yield from read_documents(data, entry.name)
        except InvalidInput as error:
            yield Unread(entry.name, str(error))
