"""Taking documents in: from files on this machine, from an upload, or as posted text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from coatcheck.errors import InvalidInput, MaskingFailed, TooLarge
from coatcheck.formats.documents import model, paths
from coatcheck.formats.documents.content_folder import read_contents
from coatcheck.formats.documents.extraction import read_documents, read_posted_text
from coatcheck.formats.documents.model import (
    Details,
    Document,
    Incoming,
    TableFacts,
    Unread,
    check_details,
    check_file_size,
    overlaid,
)
from coatcheck.formats.documents.prose import clean_name
from coatcheck.formats.documents.tables import table_document
from coatcheck.formats.sources import HeldFile
from coatcheck.ingest.inbox import Intake
from coatcheck.ingest.reports import ImportReport, Problem, Progress, TakenFile
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.scanner import names_in, remember_names
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.documents.library import Change, Library, Shelved
from coatcheck.retrieval.documents.privacy import detect_document, pack_findings
from coatcheck.retrieval.embedders import Embedder, EmbeddingFailed
from coatcheck.retrieval.embedding import embed_missing_chunks
from coatcheck.retrieval.finder import Finder
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.storage.store import Store


@dataclass(frozen=True, slots=True, repr=False)
class Attachment:
    name: str
    data: bytes
    folder: str | None = None
    """The name of the folder or repository that it is in."""


def attachments_at(named: Iterable[Path]) -> tuple[Attachment, ...]:
    """For the command line only. A repository gives its tracked files."""
    files: list[Attachment] = []
    size = 0
    for path in named:
        folder = clean_name(path.resolve().name) if path.is_dir() else None
        if not (entries := list(paths.files_in(path))):
            raise InvalidInput(f"{folder} holds no file.")
        for entry in entries:
            files.append(Attachment(entry.name, paths.read_file(entry.path), folder))
            size += len(files[-1].data)
            if size > model.MAX_ARCHIVE_BYTES or len(files) > model.MAX_ARCHIVE_FILES:
                raise TooLarge("That is too much to ask about at once. Import it instead.")
    return tuple(files)


def read_attachments(files: Sequence[Attachment]) -> tuple[list[Document], list[str]]:
    """With warnings. The documents of an archive or a folder come after a list of them."""
    groups: dict[str, list[Incoming | Unread]] = {}
    for file in files:
        name = clean_name(file.name)
        parts = groups.setdefault(file.folder or name, [])
        try:
            parts += read_documents(file.data, name)
        except InvalidInput as error:
            if len(files) == 1:
                raise
            parts.append(Unread(name, str(error)))
    documents: list[Document] = []
    warnings: list[str] = []
    for container, parts in groups.items():
        read = [part for part in parts if isinstance(part, Incoming)]
        warnings += [f"{p.name} was left out. {p.reason}" for p in parts if isinstance(p, Unread)]
        warnings += [f"{p.document.name}: {omission}." for p in read for omission in p.omissions]
        if len(read) > 1 and any(part.format != "xlsx" for part in read):
            documents.append(_listing(container, read))
        documents += [part.document for part in read]
    if not documents:
        raise InvalidInput("None of the files can be read. Ask about one alone to learn why.")
    return documents, warnings


def _listing(container: str, read: Sequence[Incoming]) -> Document:
    rows = [[part.document.name.removeprefix(f"{container}/"), part.format] for part in read]
    return table_document(container, [["file", "type"], *rows], TableFacts())


_NO_VECTORS = (
    "The embedding model is off or missing, so these documents can be found by keyword only. "
    "Run `coatcheck setup`, then `coatcheck reindex`."
)


@dataclass
class Ingestion:
    """Each document is one transaction, and a fault in one leaves the others alone."""

    intake: Intake
    caller: Caller
    details: Details
    report: ImportReport = field(default_factory=ImportReport)
    changes: list[Change] = field(default_factory=list)
    _source_rows: list[int] = field(default_factory=list)
    _names: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        check_details(self.details)

    def add_entry(self, entry: paths.FoundPath | HeldFile) -> None:
        """Raises `InvalidInput` if none of it can be read."""
        if isinstance(entry, HeldFile):
            check_file_size(len(entry.content))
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
        intake, document = self.intake, incoming.document
        details = self._routed(overlaid(self.details, incoming.details), document.name)
        check_details(details)
        context = intake.scanner.context(
            self.caller.owner.id, self.caller.owner.currencies, Profile.BALANCED
        )
        findings = detect_document(intake.scanner.detector, document, context)
        packed = pack_findings(findings, intake.scanner.policy, context)
        with intake.store.writing() as tx:
            shelved = Library(tx, self.caller.owner.id).add(document, details, packed)
            remember_names(tx, self.caller.owner.id, names_in(document.text, findings))
        self._source_rows.append(shelved.row_id)
        if shelved.is_new or shelved.retired:
            self.changes.append(Change(shelved.source.id, shelved.is_new, shelved.retired))
        self._report(incoming, shelved)

    def embed(self) -> None:
        for row in self._source_rows:
            if warnings := embed_documents(self.intake.finder, self.caller, source_row=row):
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
        if details.doc_type or not self.intake.finder.routing:
            return details
        route = self.intake.finder.routing.for_file(name)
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
    intake: Intake, caller: Caller, title: str, text: str, details: Details, *, embed: bool
) -> ImportReport:
    ingestion = Ingestion(intake, caller, details)
    ingestion.add(read_posted_text(text, title))
    if embed:
        ingestion.embed()
    return ingestion.report


def upload(
    intake: Intake, caller: Caller, files: Sequence[Attachment], details: Details, *, embed: bool
) -> ImportReport:
    """A file that is refused is named in the report. If it is the only one, that is an error."""
    ingestion = Ingestion(intake, caller, details)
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
    finder: Finder,
    caller: Caller,
    progress: Progress = lambda *_: None,
    *,
    source_row: int | None = None,
) -> list[str]:
    """One source's chunks, or all that lack a vector of the present model. Returns warnings."""
    if finder.embedder is None:
        return [_NO_VECTORS]
    try:
        _embed(finder.store, caller, finder.embedder, progress, source_row)
    except EmbeddingFailed as error:
        return [f"{error} Until `coatcheck reindex` succeeds, keywords alone find these documents."]
    return []


def refresh_documents(intake: Intake, caller: Caller, progress: Progress) -> None:
    """Detect under today's policy, so that no question has to, and fill in missing vectors."""
    owner_id, context = (
        caller.owner.id,
        intake.scanner.context(caller.owner.id, caller.owner.currencies, Profile.BALANCED),
    )
    with intake.store.reading() as tx:
        rows = SourceRows(tx, owner_id).row_ids(Scoping())
    for done, row in enumerate(rows):
        progress("Reading documents", done, len(rows))
        with intake.store.reading() as tx:
            document = Library(tx, owner_id).find_document(row)
        if document:
            findings = detect_document(intake.scanner.detector, document, context)
            packed = pack_findings(findings, intake.scanner.policy, context)
            with intake.store.writing() as tx:
                SourceRows(tx, owner_id).set_findings(row, packed)
    if rows and intake.finder.embedder:
        _embed(intake.store, caller, intake.finder.embedder, progress, None)


def _embed(
    store: Store, caller: Caller, embedder: Embedder, progress: Progress, row: int | None
) -> None:
    embed_missing_chunks(
        *(store, caller.owner.id, embedder, Scoping()),
        source_row=row,
        on_progress=lambda done, total: progress("Embedding documents", done, total),
    )


def _repository(repository: paths.FoundPath) -> Iterator[Incoming | Unread]:
    for entry in paths.tracked_files(repository):
        try:
            if data := paths.read_file(entry.path):
                yield from read_documents(data, entry.name)
        except InvalidInput as error:
            yield Unread(entry.name, str(error))
