"""The knowledge base. No request names a path to read or an address to fetch."""

from typing import Annotated, Any

import msgspec
from anyio.to_thread import run_sync
from litestar import Request, Router, delete, get, post
from litestar.di import NamedDependency, Provide
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.types import ControllerRouterHandler
from msgspec import Struct

from coatcheck.errors import InvalidInput
from coatcheck.formats.documents.model import Details, Priority, Source, Status, overlaid, read_time
from coatcheck.ingest import documents
from coatcheck.ingest.reports import ImportReport
from coatcheck.retrieval.documents import catalogue
from coatcheck.retrieval.documents.catalogue import ChunkMatch
from coatcheck.retrieval.matches import SearchResult, search_documents
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.server.access import TheCaller, TheFinder, TheIntake, TheStore
from coatcheck.server.failures import documented
from coatcheck.server.routes.parts import read_form

TheScoping = NamedDependency[Scoping]


class Described(Struct, forbid_unknown_fields=True, kw_only=True):
    project_id: str | int | None = msgspec.field(default=None, name="projectId")
    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None
    version: str | int | None = None
    status: Status | None = None
    source_url: str | None = None
    last_verified_at: str | None = None
    priority: Priority | None = None
    metadata: dict[str, Any] | None = None
    embed: bool = True

    def details(self) -> Details:
        """Each may also be given inside `metadata`."""
        metadata = dict(self.metadata or {})
        names = {"projectId", *Described.__struct_fields__} - {"project_id", "metadata", "embed"}
        inner = {name: metadata.pop(name) for name in names & metadata.keys()}
        return overlaid(self._own(metadata), _described(inner)._own({}))

    def _own(self, metadata: dict[str, Any]) -> Details:
        project = self.project if self.project_id is None else str(self.project_id)
        verified = self.last_verified_at
        return Details(
            project=project,
            doc_type=self.doc_type,
            audience=self.audience,
            version=None if self.version is None else str(self.version),
            status=self.status,
            source_url=self.source_url,
            last_verified_at=read_time("last_verified_at", verified) if verified else None,
            priority=self.priority,
            metadata=metadata or None,
        )


class IngestRequest(Described):
    title: str
    text: str


def provide_scoping(
    project_id: Annotated[str | None, QueryParameter(name="projectId")] = None,
    project: FromQuery[str | None] = None,
    doc_type: FromQuery[str | None] = None,
    audience: FromQuery[str | None] = None,
    with_retired: Annotated[bool, QueryParameter(name="all")] = False,
) -> Scoping:
    return Scoping(project if project_id is None else project_id, doc_type, audience, with_retired)


@post("/ingest", status_code=200, responses=documented(422), sync_to_thread=True)
def ingest(data: JSONBody[IngestRequest], intake: TheIntake, caller: TheCaller) -> ImportReport:
    """Add a text. Safe to repeat; other text under the same title replaces it."""
    details = data.details()
    return documents.ingest_text(intake, caller, data.title, data.text, details, embed=data.embed)


@post("/upload", status_code=200, responses=documented())
async def upload(
    request: Request[Any, Any, Any], intake: TheIntake, caller: TheCaller
) -> ImportReport:
    """Add files, sent as multipart/form-data.

    The form's other fields are those of `/ingest` without `title` and `text`; `metadata` is JSON.
    """
    form = await run_sync(read_form, request.headers.get("content-type", ""), await request.body())
    if not form.files:
        raise InvalidInput("The form holds no file.")
    described = _described({**form.fields, "metadata": _json(form.fields.get("metadata", "null"))})
    details, embed = described.details(), described.embed
    return await run_sync(
        lambda: documents.upload(intake, caller, form.files, details, embed=embed)
    )


@get("/search", responses=documented(), sync_to_thread=True)
def search(
    finder: TheFinder,
    caller: TheCaller,
    scoping: TheScoping,
    q: FromQuery[str] = "",
    limit: FromQuery[int] = 5,
) -> SearchResult:
    """Search documents locally. `POST /v1/search` keeps the query out of proxies' logs."""
    return search_documents(finder, caller, q, limit, scoping)


@get("/projects", responses=documented(), sync_to_thread=True)
def projects(store: TheStore, caller: TheCaller) -> list[catalogue.Project]:
    """The owner's projects."""
    return catalogue.list_projects(store, caller)


@get("/sources", responses=documented(), sync_to_thread=True)
def sources(store: TheStore, caller: TheCaller, scoping: TheScoping) -> list[Source]:
    """The owner's documents; with `all`, retired versions too."""
    return catalogue.list_sources(store, caller, scoping)


@delete("/sources/{source_id:str}", responses=documented(404), sync_to_thread=True)
def delete_source(source_id: FromPath[str], store: TheStore, caller: TheCaller) -> None:
    """Delete a document from the store and from every index."""
    catalogue.delete_source(store, caller, source_id)


@get("/chunks", responses=documented(), sync_to_thread=True)
def chunks(
    row: FromQuery[str], store: TheStore, caller: TheCaller, scoping: TheScoping
) -> list[ChunkMatch]:
    """The chunks that are linked to a database row, such as `customers.101`."""
    return catalogue.chunks_about(store, caller, row, scoping)


@get("/rows", responses=documented(404), sync_to_thread=True)
def rows(
    chunk: FromQuery[str], store: TheStore, caller: TheCaller, scoping: TheScoping
) -> list[str]:
    """The database rows of a chunk, by its id or its label."""
    return catalogue.rows_of(store, caller, chunk, scoping)


@get("/citations/{audit_id:str}", responses=documented(404), sync_to_thread=True)
def citations(audit_id: FromPath[str], store: TheStore, caller: TheCaller) -> list[dict[str, Any]]:
    """The chunks that an answer used, as CSL JSON."""
    return catalogue.references(store, caller, audit_id)


def _described(given: dict[str, Any]) -> Described:
    # A lenient conversion would read the version `1.0` as the number 1.
    names = {name: given[name] for name in ("projectId", "version") if name in given}
    try:
        described = msgspec.convert(given | dict.fromkeys(names), Described, strict=False)
        typed = msgspec.convert(names, Described)
    except msgspec.ValidationError as error:
        field = str(error).rpartition("`$.")[2].strip("`")
        is_ours = field in ("projectId", *Described.__struct_fields__)
        raise InvalidInput(
            f"`{field}` is wrong." if is_ours else "There is a field that this route does not take."
        ) from None
    return msgspec.structs.replace(described, project_id=typed.project_id, version=typed.version)


def _json(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        raise InvalidInput("`metadata` is not valid JSON.") from None


ROUTES: list[ControllerRouterHandler] = [
    Router(
        "/",
        route_handlers=[
            *(ingest, upload, search, projects),
            *(sources, delete_source, chunks, rows, citations),
        ],
        dependencies={"scoping": Provide(provide_scoping, sync_to_thread=False)},
        tags=["documents"],
    )
]
