"""Asking, as JSON or as server-sent events."""

from collections.abc import AsyncGenerator, AsyncIterator
from datetime import date
from typing import Annotated, Any

import msgspec
from litestar import Response, post
from litestar.background_tasks import BackgroundTask
from litestar.params import JSONBody
from litestar.response import Stream
from litestar.types import ControllerRouterHandler

from coatcheck.gateway.edges.http.access import TheCaller, TheRuntime
from coatcheck.gateway.edges.http.failures import describe, documented
from coatcheck.gateway.edges.http.routes.frames import UNBUFFERED, frame
from coatcheck.gateway.flows.asking import answering
from coatcheck.gateway.flows.asking.results import Answer, AskEvent, Delta, Question, Started
from coatcheck.gateway.flows.documents.attachments import Attachment
from coatcheck.storage.queries.sources import Scoping

_EVENT_NAMES = {Started: "start", Delta: "delta", Answer: "done"}


class AskedFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    content: Annotated[bytes, msgspec.Meta(description="In base64.")]


class AskRequest(msgspec.Struct, forbid_unknown_fields=True):
    question: str
    stream: bool = False
    dry_run: bool = False
    conversation_id: str | None = None
    since: date | None = None
    until: date | None = None
    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None
    top_k: int | None = None
    files: list[AskedFile] = []


@post("/ask", tags=["asking"], status_code=200, responses=documented(422, 429, 502, 504))
async def ask(
    data: JSONBody[AskRequest], runtime: TheRuntime, caller: TheCaller
) -> Response[Answer]:
    """Ask about the owner's messages or documents, or about `files`. Only a masked prompt leaves.

    With `stream`, the reply is `text/event-stream`, and each event's data is JSON:

    - `start`: `{prompt, sources, conversation_id, audit_id}`, once the provider has accepted.
    - `delta`: `{text}`, the next piece of the restored answer.
    - `done`: the same object as without `stream`. It ends the stream.
    - `error`: `{error: {code, message}}`, in place of `done`. Discard the deltas.

    A failure before `start` is an ordinary error response.
    """
    question = Question(
        *(data.question, data.conversation_id, data.dry_run, data.since, data.until),
        scoping=Scoping(data.project, data.doc_type, data.audience),
        files=tuple(Attachment(file.name, file.content) for file in data.files),
        top_k=data.top_k,
    )
    if not data.stream:
        return Response(await answering.ask(runtime, caller, question))
    events = answering.ask_streaming(runtime, caller, question)
    stream: Response[Any] = Stream(
        _frames(await anext(events), events),
        media_type="text/event-stream",
        headers=UNBUFFERED,
        # If the client hangs up, this ends the provider's call and records the outcome.
        background=BackgroundTask(_close, events),
    )
    return stream


async def _frames(first: AskEvent, rest: AsyncIterator[AskEvent]) -> AsyncIterator[bytes]:
    yield frame(_EVENT_NAMES[type(first)], first)
    try:
        async for event in rest:
            yield frame(_EVENT_NAMES[type(event)], event)
    except Exception as error:
        yield frame("error", describe(error)[1])


async def _close(events: AsyncGenerator[AskEvent]) -> None:
    await events.aclose()


ROUTES: list[ControllerRouterHandler] = [ask]
