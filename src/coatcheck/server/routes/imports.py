"""Importing a file, listing imports and undoing them."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Annotated, Any
from urllib.parse import unquote

from anyio import to_thread
from litestar import Request, delete, get, post
from litestar.di import NamedDependency, Provide
from litestar.params import FromPath, FromQuery, HeaderParameter
from litestar.response import Stream
from litestar.types import ControllerRouterHandler

from coatcheck.errors import TooLarge
from coatcheck.formats.rows import MAX_PIPE_BYTES, Choices, DateOrder, Direction
from coatcheck.formats.sources import HeldFile
from coatcheck.formats.table_files import Preview
from coatcheck.ingest.history import Import, Undone, list_imports, undo_import
from coatcheck.ingest.imports import import_files, preview
from coatcheck.ingest.reports import ImportReport, Progress
from coatcheck.masking.money.numbers import DecimalMark
from coatcheck.server.access import TheCaller, TheIntake, TheLedgers
from coatcheck.server.failures import describe, documented
from coatcheck.server.routes.parts import UNBUFFERED, frame

MOST_FILE_BYTES = MAX_PIPE_BYTES

FileName = Annotated[
    str,
    HeaderParameter(name="X-Coatcheck-Filename", description="Percent-encoded.", max_length=3000),
]


def _choices(
    date_order: FromQuery[DateOrder | None] = None,
    columns: FromQuery[str | None] = None,
    positive: FromQuery[Direction | None] = None,
    decimal_mark: FromQuery[DecimalMark | None] = None,
    minor_units: FromQuery[bool | None] = None,
    currency: FromQuery[str | None] = None,
    account: FromQuery[str | None] = None,
    encoding: FromQuery[str | None] = None,
) -> Choices:
    return Choices.of(
        *(columns, currency),
        date_order=date_order,
        positive=positive,
        decimal_mark=decimal_mark,
        minor_units=minor_units,
        account=account,
        encoding=encoding,
    )


_CHOICES = {"choices": Provide(_choices, sync_to_thread=False)}


@post(
    "/import",
    dependencies=_CHOICES,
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
    choices: NamedDependency[Choices],
    name: FileName = "upload",
    restore_deleted: FromQuery[bool] = False,
) -> Stream:
    """Import the body, a file of up to 256 MB in any format that `coatcheck import` reads.

    The reply is `text/event-stream`, and each event's data is JSON:

    - `progress`: `{stage, done, total}`; `total` is null where it is not known.
    - `done`: the report of `coatcheck import --json`. It ends the stream.
    - `error`: `{error: {code, message}}`, in place of `done`.

    Once the file has arrived, the import finishes even if the client hangs up. Where a file can be
    read in several ways, the report's problem has the name of the parameter to give as `choice`.
    """
    file = HeldFile(unquote(name), await _whole_body(request))
    run = partial(import_files, intake, caller, [file], choices, restore_deleted=restore_deleted)
    return Stream(_frames_of(run), media_type="text/event-stream", headers=UNBUFFERED)


@post(
    "/import/preview",
    dependencies=_CHOICES,
    tags=["messages"],
    status_code=200,
    responses=documented(),
    request_max_body_size=None,
)
async def preview_import(
    request: Request[Any, Any, Any],
    intake: TheIntake,
    caller: TheCaller,
    choices: NamedDependency[Choices],
) -> Preview:
    """The first rows of the table in the body, and its columns as understood. Nothing is stored."""
    file = HeldFile("upload", await _whole_body(request))
    return await to_thread.run_sync(preview, intake.store, caller, file, choices)


@get("/imports", tags=["messages"], responses=documented(), sync_to_thread=True)
def imports(ledgers: TheLedgers, caller: TheCaller) -> list[Import]:
    """What each import added, the newest first."""
    return list_imports(ledgers.store, caller)


@delete(
    "/imports/{import_id:str}",
    tags=["messages"],
    status_code=200,
    responses=documented(404),
    sync_to_thread=True,
)
def undo(import_id: FromPath[str], ledgers: TheLedgers, caller: TheCaller) -> Undone:
    """Take out what an import added. What another import or an app has brought too, stays."""
    return undo_import(ledgers, caller, import_id)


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


ROUTES: list[ControllerRouterHandler] = [import_file, preview_import, imports, undo]
