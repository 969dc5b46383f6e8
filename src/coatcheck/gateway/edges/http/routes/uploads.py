"""Importing a file that is sent as a request's body."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Annotated, Any
from urllib.parse import unquote

from litestar import Request, post
from litestar.params import FromQuery, HeaderParameter
from litestar.response import Stream
from litestar.types import ControllerRouterHandler

from coatcheck.errors import TooLarge
from coatcheck.gateway.edges.http.access import TheCaller, TheRuntime
from coatcheck.gateway.edges.http.failures import describe, documented
from coatcheck.gateway.edges.http.routes.frames import UNBUFFERED, frame
from coatcheck.gateway.flows.importing import import_files
from coatcheck.gateway.flows.reports import ImportReport, Progress
from coatcheck.retrieval.readers.limits import MAX_PIPE_BYTES
from coatcheck.retrieval.readers.rows import DateOrder
from coatcheck.retrieval.readers.sources import HeldFile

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
    runtime: TheRuntime,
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
    run = partial(import_files, runtime, caller, [file], date_order)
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


ROUTES: list[ControllerRouterHandler] = [import_file]
