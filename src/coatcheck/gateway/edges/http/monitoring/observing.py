"""Giving each request an id, and at its end a log line and its counts."""

import logging
import secrets
import time
from http import HTTPMethod
from typing import Any

from litestar.enums import ScopeType
from litestar.types import ASGIApp, Receive, Scope, Send

from coatcheck.gateway.edges.http.monitoring.metrics import Metrics
from coatcheck.gateway.edges.http.monitoring.summary import Summary
from coatcheck.gateway.tally import CURRENT, Tally

_METHODS = frozenset(HTTPMethod.__members__)
# As in nginx: it ended before any answer.
_NO_ANSWER = 499

_log = logging.getLogger("coatcheck.requests")


def observe(app: ASGIApp, metrics: Metrics) -> ASGIApp:
    async def observed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await app(scope, receive, send)
        watch = _Watch(receive, send)
        outside = CURRENT.set(watch.tally)
        try:
            await app(scope, watch.receive, watch.send)
        finally:
            summary = watch.summary(scope)
            _log.info("request", extra={"summary": summary})
            metrics.count(summary)
            CURRENT.reset(outside)

    return observed


class _Watch:
    def __init__(self, receive: Receive, send: Send) -> None:
        # A client's own id is never taken: whatever its shape, it could spell a card number.
        self.tally = Tally(f"req_{secrets.token_hex(10)}")
        self._receive = receive
        self._send = send
        self._began = time.perf_counter()
        self._status = _NO_ANSWER
        self._has_body = False
        self._awaits_first_chunk = False
        self._first_chunk_seconds: float | None = None

    async def receive(self) -> Any:
        if self._has_body:  # Only a hang-up can follow, and nothing waits for that.
            return await self._receive()
        message = await self.tally.waiting(self._receive())
        self._has_body = not message.get("more_body")
        return message

    async def send(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            self._start(message)
        elif self._awaits_first_chunk and message.get("body"):
            self._awaits_first_chunk = False
            self._first_chunk_seconds = time.perf_counter() - self._began
        await self.tally.waiting(self._send(message))

    def _start(self, message: Any) -> None:
        self._status, self._has_body = message["status"], True
        given, request_id = dict(message["headers"]), self.tally.request_id.encode()
        self._awaits_first_chunk = given.get(b"content-type", b"").startswith(b"text/event-stream")
        message["headers"] = [*message["headers"], (b"x-coatcheck-request-id", request_id)]
        if b"x-request-id" not in given:  # The proxy passes on the provider's.
            message["headers"].append((b"x-request-id", request_id))

    def summary(self, scope: Any) -> Summary:
        tally, seconds, key = self.tally, time.perf_counter() - self._began, scope.get("auth")
        return Summary(
            method=scope["method"] if scope["method"] in _METHODS else "other",
            route=scope.get("path_template") or "other",
            status=self._status,
            seconds=round(seconds, 6),
            added_seconds=round(max(seconds - tally.waited_seconds, 0), 6),
            first_chunk_seconds=self._first_chunk_seconds and round(self._first_chunk_seconds, 6),
            code=tally.error_code,
            key=key and key.id,
            audit_ids=tally.audit_ids,
            # A provider may report anything.
            tokens={name: count for name, count in tally.tokens.items() if 0 < count < 1 << 32},
            values=tally.kinds,
            unknown_placeholders=tally.unknown_placeholders,
        )
