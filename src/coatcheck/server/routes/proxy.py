"""The providers' own routes. docs/proxy.md says what is masked and what is refused."""

from collections.abc import Mapping
from typing import Any

import anyio
import msgspec
from anyio.to_thread import run_sync
from litestar import Request, Response, Router, get, post
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, ControllerRouterHandler, Receive, Scope, Send

from coatcheck.errors import InvalidInput
from coatcheck.gateway.dialects.chat import CHAT, EMBEDDINGS
from coatcheck.gateway.dialects.messages import COUNT_TOKENS, MESSAGES
from coatcheck.gateway.dialects.responses import RESPONSES
from coatcheck.gateway.dialects.shapes import Dialect, error_body
from coatcheck.gateway.egress.outbound import serialise
from coatcheck.gateway.exchange import Gateway
from coatcheck.gateway.proxy.models import prepare_listing
from coatcheck.gateway.proxy.relay import AUDIT_HEADER, JSON, Relay, RestoringRelay
from coatcheck.gateway.proxy.request import ClientRequest, ProxiedRequest
from coatcheck.gateway.tally import current_tally
from coatcheck.owners.owner import Caller
from coatcheck.server.access import (
    LOGGED_AS,
    OwnerHeader,
    SessionHeader,
    TheCaller,
    TheGateway,
    policy_of,
    provide_caller,
)
from coatcheck.server.failures import describe, headers_for
from coatcheck.settings import Protocol

AnyRequest = Request[Any, Any, Any]

_DRY_RUN = "x-coatcheck-dry-run"
_NO_STORE = {"cache-control": "no-store"}


def _route(path: str, dialect: Dialect, summary: str) -> HTTPRouteHandler:
    @post(
        path,
        tags=["proxy"],
        status_code=200,
        summary=summary,
        operation_id=dialect.name,
        opt={LOGGED_AS: dialect.name},
    )
    async def proxy(
        request: AnyRequest, owner: OwnerHeader = None, session: SessionHeader = None
    ) -> ASGIApp:
        """The provider's own protocol. With `X-Coatcheck-Dry-Run: true`, the masked request."""
        is_beta = request.query_params.get("beta") == "true"
        is_dry_run = current_tally().is_dry_run = _is_dry_run(request)
        body = await request.body()
        incoming = ClientRequest(dialect, body, _headers(request), is_beta, is_dry_run)

        def prepare() -> ProxiedRequest:
            """As dependencies, the gateway and the caller would each cost a trip to a thread."""
            scope, state = request.scope, request.app.state
            gateway = state.services.gateway(policy_of(scope))
            proxied = ProxiedRequest(
                gateway, provide_caller(scope, state, owner, session), incoming
            )
            proxied.exchange.prepare(dry_run=is_dry_run)
            return proxied

        proxied = await run_sync(prepare)
        if is_dry_run:
            masked = b"".join(serialise(proxied.exchange.draft.outgoing.body or {}))
            return ASGIResponse(body=masked, headers={_DRY_RUN: "true"} | JSON | _NO_STORE)
        return _Responder(RestoringRelay(proxied)).respond

    return proxy


@get("/models", tags=["proxy"])
async def list_models(request: AnyRequest, gateway: TheGateway, caller: TheCaller) -> ASGIApp:
    """The models that this key may use. `anthropic-version` selects Anthropic's protocol."""
    return await _listing(request, gateway, caller, None)


@get("/models/{model:path}", tags=["proxy"])
async def show_model(
    model: FromPath[str], request: AnyRequest, gateway: TheGateway, caller: TheCaller
) -> ASGIApp:
    """One model, as its provider describes it."""
    return await _listing(request, gateway, caller, model.removeprefix("/"))


async def _listing(
    request: AnyRequest, gateway: Gateway, caller: Caller, model: str | None
) -> ASGIApp:
    if _is_dry_run(request):
        raise InvalidInput("This request has no body to mask, so it has no dry run.")
    asked = (_protocol(request), model, _headers(request), dict(request.query_params.items()))
    return _Responder(await run_sync(prepare_listing, gateway, caller, *asked)).respond


class _Responder:
    """Runs a relay for as long as its client listens."""

    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self._has_started = False

    async def respond(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_cancel_on_hang_up, receive, tasks.cancel_scope)
            try:
                await self._relay.run(self)
            except Exception as error:
                if not await self._report(error):
                    tasks.cancel_scope.cancel()
                    return  # Left unfinished, the reply breaks off, and the client raises.
            await send({"type": "http.response.body", "body": b"", "more_body": False})
            tasks.cancel_scope.cancel()

    async def start(self, status: int, headers: Mapping[str, str]) -> None:
        self._has_started = True
        encoded = [
            (name.encode(), value.encode()) for name, value in {**headers, **_NO_STORE}.items()
        ]
        await self._send({"type": "http.response.start", "status": status, "headers": encoded})

    async def write(self, data: bytes) -> None:
        await self._send({"type": "http.response.body", "body": data, "more_body": True})

    async def _report(self, error: Exception) -> bool:
        clearance = self._relay.exchange.clearance
        status, body = _failure(clearance.upstream.protocol, error)
        if self._has_started:
            return False
        await self.start(status, JSON | headers_for(error) | {AUDIT_HEADER: clearance.audit_id})
        await self.write(body)
        return True


async def _cancel_on_hang_up(receive: Receive, scope: anyio.CancelScope) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    scope.cancel()


def _headers(request: AnyRequest) -> dict[str, str]:
    return {name.lower(): ",".join(request.headers.getall(name)) for name in request.headers}


def _is_dry_run(request: AnyRequest) -> bool:
    """A misspelt yes must not send anything."""
    return request.headers.get(_DRY_RUN, "false").lower() not in ("false", "0", "no")


def _protocol(request: AnyRequest) -> Protocol:
    path = request.scope["path"]
    asks_as_anthropic = path.startswith("/v1/models") and "anthropic-version" in request.headers
    return "anthropic" if asks_as_anthropic or path.startswith("/v1/messages") else "openai"


def _failure(protocol: Protocol, error: Exception) -> tuple[int, bytes]:
    status, said = describe(error)
    body = error_body(protocol, status, said.error.code, said.error.message)
    return status, msgspec.json.encode(body)


def _refuse(request: AnyRequest, error: Exception) -> Response[bytes]:
    status, body = _failure(_protocol(request), error)
    return Response(
        body, status_code=status, headers=headers_for(error), media_type="application/json"
    )


ROUTES: list[ControllerRouterHandler] = [
    Router(
        "/",
        route_handlers=[
            _route("/chat/completions", CHAT, "OpenAI Chat Completions"),
            _route("/responses", RESPONSES, "OpenAI Responses"),
            _route("/embeddings", EMBEDDINGS, "OpenAI Embeddings"),
            _route("/messages", MESSAGES, "Anthropic Messages"),
            _route("/messages/count_tokens", COUNT_TOKENS, "Anthropic token counting"),
            list_models,
            show_model,
        ],
        exception_handlers={Exception: _refuse},
    )
]
