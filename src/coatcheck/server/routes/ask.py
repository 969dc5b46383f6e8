"""Asking, as JSON or as server-sent events; masking and unmasking."""

from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

import msgspec
from litestar import Response, post
from litestar.background_tasks import BackgroundTask
from litestar.params import JSONBody
from litestar.response import Stream
from litestar.types import ControllerRouterHandler
from msgspec import Struct

from coatcheck.gateway.ask import answer
from coatcheck.gateway.ask.question import Answer, AskEvent, Delta, Question, Started
from coatcheck.gateway.tally import current_tally
from coatcheck.gateway.text import mask_text, preview_masking, unmask_text
from coatcheck.ingest.documents import Attachment
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.restoring.spellings import Unmasked
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.server.access import LOGGED_AS, TheCaller, TheGateway, TheScanner
from coatcheck.server.failures import describe, documented
from coatcheck.server.routes.parts import UNBUFFERED, frame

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


@post(
    "/ask",
    opt={LOGGED_AS: "ask"},
    tags=["asking"],
    status_code=200,
    responses=documented(422, 429, 502, 504),
)
async def ask(
    data: JSONBody[AskRequest], gateway: TheGateway, caller: TheCaller
) -> Response[Answer]:
    """Ask about the owner's messages or documents, or about `files`. Only a masked prompt leaves.

    With `stream`, the reply is `text/event-stream`, and each event's data is JSON:

    - `start`: `{prompt, sources, conversation_id, audit_id}`, once the provider has accepted.
    - `delta`: `{text}`, the next piece of the restored answer.
    - `done`: the same object as without `stream`. It ends the stream.
    - `error`: `{error: {code, message}}`, in place of `done`. Discard the deltas.

    A failure before `start` is an ordinary error response.
    """
    current_tally().is_dry_run = data.dry_run
    question = Question(
        *(data.question, data.conversation_id, data.dry_run, data.since, data.until),
        scoping=Scoping(data.project, data.doc_type, data.audience),
        files=tuple(Attachment(file.name, file.content) for file in data.files),
        top_k=data.top_k,
    )
    if not data.stream:
        return Response(await answer.ask(gateway, caller, question))
    events = answer.ask_streaming(gateway, caller, question)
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


class MaskRequest(Struct, forbid_unknown_fields=True):
    text: str
    profile: Profile = Profile.STRICT
    explain: bool = False


class UnmaskRequest(Struct, forbid_unknown_fields=True):
    text: str


class MaskedSpan(Struct, omit_defaults=True):
    start: int
    end: int
    kind: str
    placeholder: str
    rule: str | None = None


@dataclass(frozen=True, slots=True)
class MaskResult:
    text: str
    spans: list[MaskedSpan]


@post("/mask", tags=["masking"], status_code=200, responses=documented(422), sync_to_thread=True)
def mask(data: JSONBody[MaskRequest], scanner: TheScanner, caller: TheCaller) -> MaskResult:
    """Swap private values for placeholders. Spans are in code points of the input.

    With `explain`, each span names its rule and nothing is stored, so new placeholders in the
    result cannot be unmasked.
    """
    flow = preview_masking if data.explain else mask_text
    masked = flow(scanner, caller, data.text, data.profile)
    spans = [
        MaskedSpan(s.start, s.end, s.kind, s.placeholder, s.rule if data.explain else None)
        for s in masked.spans
    ]
    return MaskResult(str(masked.text), spans)


@post("/unmask", tags=["masking"], status_code=200, responses=documented(), sync_to_thread=True)
def unmask(data: JSONBody[UnmaskRequest], scanner: TheScanner, caller: TheCaller) -> Unmasked:
    """Swap placeholders back. One that the scope does not know stays, with a warning."""
    return unmask_text(scanner, caller, data.text)


TEXT_ROUTES: list[ControllerRouterHandler] = [mask, unmask]
