"""Posting, importing, searching and deleting messages."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable
from datetime import date
from functools import partial
from typing import Annotated, Any
from urllib.parse import unquote

from litestar import Request, delete, post
from litestar.params import FromQuery, HeaderParameter, JSONBody
from litestar.response import Stream
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Meta, Struct

from coatcheck.errors import TooLarge
from coatcheck.formats.rows import MAX_PIPE_BYTES, DateOrder
from coatcheck.formats.sources import HeldFile
from coatcheck.ingest import inbox
from coatcheck.ingest.imports import PostReport, import_files, post_messages
from coatcheck.ingest.inbox import ImportReport, Progress
from coatcheck.retrieval import matches
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.server.access import TheCaller, TheFinder, TheIntake, TheLedgers
from coatcheck.server.failures import describe, documented
from coatcheck.server.routes.parts import UNBUFFERED, RoutedId, frame, id_after

# Typed for the schema alone: a bad message gets a result of its own, and must not fail its batch.
_MESSAGE_SCHEMA = {
    "type": "object",
    "required": ["text"],
    "properties": {
        "id": {"type": "string"},
        "sender": {"type": "string"},
        "received_at": {"type": ["string", "integer"], "description": "ISO 8601, or since 1970."},
        "text": {"type": "string"},
    },
}


class PostedMessages(Struct, forbid_unknown_fields=True):
    messages: Annotated[list[Any], Meta(extra_json_schema={"items": _MESSAGE_SCHEMA})]


class SearchRequest(Struct, forbid_unknown_fields=True):
    query: str
    limit: int = 10
    since: date | None = None
    until: date | None = None
    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None


@post("/sms", tags=["messages"], status_code=200, responses=documented(), sync_to_thread=True)
def post_sms(data: JSONBody[PostedMessages], intake: TheIntake, caller: TheCaller) -> PostReport:
    """Add up to 1,000 messages. Safe to repeat; an id reused with other text never overwrites."""
    return post_messages(intake, caller, data.messages)


@delete("/sms/{message_id:path}", tags=["messages"], responses=documented(404), sync_to_thread=True)
def delete_sms(message_id: RoutedId, scope: Scope, ledgers: TheLedgers, caller: TheCaller) -> None:
    """Delete a message from the store, the indexes and the ledger."""
    inbox.delete_message(ledgers, caller, id_after("/sms/", scope))


@post("/search", tags=["messages"], status_code=200, responses=documented(), sync_to_thread=True)
def search(
    data: JSONBody[SearchRequest], finder: TheFinder, caller: TheCaller
) -> matches.SearchResult:
    """Search locally. It is a POST so that the query stays out of proxies' logs."""
    scoping = Scoping(data.project, data.doc_type, data.audience)
    return matches.search(finder, caller, data.query, data.limit, data.since, data.until, scoping)


ROUTES: list[ControllerRouterHandler] = [post_sms, delete_sms, search]


MOST_FILE_BYTES = MAX_PIPE_BYTES

FileName = Annotated[
    str,
    HeaderParameter(name="X-Coatcheck-Filename", description="Percent-encoded.", max_length=3000),
]


@post(
    "/import",
    tags=["messages"],
    status_code=200,
    media_type="text/event-stream",
    responses=documented(),
    request_max_body_size=None,
)
async def import_file(
    request: Request[Any, Any, Any],
    intake: TheIntake,
    caller: TheCaller,
    name: FileName = "upload",
    date_order: FromQuery[DateOrder | None] = None,
) -> Stream:
    """Import the body, a file of up to 256 MB in any format that `coatcheck import` reads.

    The reply is `text/event-stream`, and each event's data is JSON:

    - `progress`: `{stage, done, total}`; `total` is null where it is not known.
    - `done`: the report of `coatcheck import --json`. It ends the stream.
    - `error`: `{error: {code, message}}`, in place of `done`.

    Once the file has arrived, the import finishes even if the client hangs up.
    """
    file = HeldFile(unquote(name), await _whole_body(request))
    run = partial(import_files, intake, caller, [file], date_order)
    return Stream(_frames_of(run), media_type="text/event-stream", headers=UNBUFFERED)


async def _whole_body(request: Request[Any, Any, Any]) -> bytes:
    """Not a multipart form, whose parser would spill private text into a temporary file."""
    _check_size(request.content_length or 0)
    held = io.BytesIO()
    async for chunk in request.stream():
        held.write(chunk)
        _check_size(held.tell())
    return held.getvalue()


def _check_size(size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise TooLarge(f"The file is over {MOST_FILE_BYTES >> 20} MB. Use `coatcheck import`.")


def _frames_of(run: Callable[[Progress], ImportReport]) -> AsyncIterator[bytes]:
    """Starts the import at once, on a thread that does not depend on anyone reading."""
    loop, frames = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def send(content: bytes) -> None:
        loop.call_soon_threadsafe(frames.put_nowait, content)

    def progress(stage: str, done: int, total: int | None) -> None:
        send(frame("progress", {"stage": stage, "done": done, "total": total}))

    def work() -> None:
        try:
            send(frame("done", run(progress)))
        except Exception as error:
            send(frame("error", describe(error)[1]))
        send(b"")

    async def until_the_end() -> AsyncIterator[bytes]:
        while next_frame := await frames.get():
            yield next_frame

    loop.run_in_executor(None, work)
    return until_the_end()


UPLOAD_ROUTES: list[ControllerRouterHandler] = [import_file]
