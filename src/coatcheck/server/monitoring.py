"""What is counted and logged of each request, and whether this process is ready for more."""

import asyncio
import logging
import os
import secrets
import threading
import time
from concurrent.futures import Future
from functools import cache, partial
from http import HTTPMethod
from typing import Any

from litestar.enums import ScopeType
from litestar.types import ASGIApp, Receive, Scope, Send
from msgspec import Struct
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from coatcheck.errors import CoatcheckError, ShuttingDown, StoreError
from coatcheck.gateway.tally import CURRENT, Tally
from coatcheck.storage.store import Store


# All that is logged and counted of a request. No client chooses any of its words.
class RequestSummary(Struct, omit_defaults=True):
    method: str
    route: str
    """A template, such as `/v1/sms/{id}`. A path can hold a name."""
    status: int
    seconds: float
    added_seconds: float
    first_chunk_seconds: float | None = None
    code: str | None = None
    key: str | None = None
    audit_ids: list[str] = []
    tokens: dict[str, int] = {}
    values: dict[str, int] = {}
    """How many were masked, by kind. The kinds are built in, or the operator's own."""
    unknown_placeholders: int = 0

    @property
    def is_refusal(self) -> bool:
        """The gateway said no on purpose, and sent nothing."""
        return self.code not in (None, CoatcheckError.code) and not self.audit_ids


# Prometheus metrics. docs/operating.md lists them.
# prometheus-client reads this when it is imported, and then keeps its counts in files there.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_ADDED_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_FIRST_CHUNK_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        counter = partial(Counter, namespace="coatcheck", registry=self._registry)
        histogram = partial(Histogram, namespace="coatcheck", registry=self._registry)
        # Looking a series up costs more than counting in it, hence the caches.
        self._requests = cache(
            counter("requests", "Requests answered.", ("route", "method", "status")).labels
        )
        self._refusals = cache(
            counter("refusals", "Requests refused, with nothing sent.", ("route", "code")).labels
        )
        self._failures = cache(
            counter("failures", "Requests that broke off, or met a bug.", ("route", "code")).labels
        )
        self._tokens = cache(
            counter("tokens", "Tokens to and from providers.", ("route", "type")).labels
        )
        self._values = cache(
            counter("values_masked", "Values masked in new text.", ("route", "kind")).labels
        )
        self._unknown = cache(
            counter("unknown_placeholders", "Placeholders that meant nothing.", ("route",)).labels
        )
        self._added = cache(
            histogram(
                "added_latency_seconds",
                "A request's time, without its waits for the provider and the client.",
                ("route",),
                buckets=_ADDED_SECONDS,
            ).labels
        )
        self._first_chunk = cache(
            histogram(
                "first_chunk_seconds",
                "From a request to the first event of its stream, the provider's time included.",
                ("route",),
                buckets=_FIRST_CHUNK_SECONDS,
            ).labels
        )

    def count(self, request: RequestSummary) -> None:
        route = request.route
        self._requests(route, request.method, request.status).inc()
        self._added(route).observe(request.added_seconds)
        if request.first_chunk_seconds is not None:
            self._first_chunk(route).observe(request.first_chunk_seconds)
        if request.code:
            (self._refusals if request.is_refusal else self._failures)(route, request.code).inc()
        for name, count in request.tokens.items():
            self._tokens(route, name).inc(count)
        for kind, count in request.values.items():
            self._values(route, kind).inc(count)
        if request.unknown_placeholders:
            self._unknown(route).inc(request.unknown_placeholders)

    def render(self, *, is_ready: bool) -> bytes:
        """With several workers, the sum over all that have ever run."""
        counts: Collector = self._registry
        if os.environ.get(SHARED_FOLDER_VARIABLE):
            counts = MultiProcessCollector(None)  # type: ignore[no-untyped-call]
        return generate_latest(counts) + generate_latest(_Ready(is_ready))


class _Ready:
    def __init__(self, is_ready: bool) -> None:
        self._is_ready = is_ready

    def collect(self) -> list[GaugeMetricFamily]:
        return [GaugeMetricFamily("coatcheck_ready", "1 if /readyz says so.", self._is_ready)]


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

    def summary(self, scope: Any) -> RequestSummary:
        tally, seconds, key = self.tally, time.perf_counter() - self._began, scope.get("auth")
        return RequestSummary(
            method=scope["method"] if scope["method"] in _METHODS else "other",
            route=scope.get("path_template") or "other",
            status=self._status,
            seconds=round(seconds, 6),
            added_seconds=round(max(seconds - tally.waited_seconds, 0), 6),
            first_chunk_seconds=self._first_chunk_seconds and round(self._first_chunk_seconds, 6),
            code=tally.error_code,
            key=key and key.id,
            audit_ids=tally.audit_ids,
            tokens={name: count for name, count in tally.tokens.items() if count},
            values=tally.kinds,
            unknown_placeholders=tally.unknown_placeholders,
        )


PATIENCE_SECONDS = 2.0
# A probe may hang on a dead connection long after new ones work again.
_ABANDONED_AFTER_SECONDS = 10


class Readiness:
    def __init__(self, store: Store) -> None:
        self.is_draining = False
        self._store = store
        self._probe: asyncio.Future[Exception | None] | None = None
        self._abandon_at = 0.0

    async def obstacle(self) -> Exception | None:
        """Callers share one probe in its own thread: a hung database holds all the usual ones."""
        if self.is_draining:
            return ShuttingDown("This server is shutting down.")
        if self._probe is None or self._probe.done() or time.monotonic() > self._abandon_at:
            self._abandon_at = time.monotonic() + _ABANDONED_AFTER_SECONDS
            finding: Future[Exception | None] = Future()
            threading.Thread(target=self._look, args=(finding,), daemon=True).start()
            self._probe = asyncio.wrap_future(finding)
        probe = self._probe
        await asyncio.wait([probe], timeout=PATIENCE_SECONDS)
        return probe.result() if probe.done() else StoreError("The database does not answer.")

    def _look(self, finding: Future[Exception | None]) -> None:
        try:
            self._store.check()
        except Exception as error:
            finding.set_result(error)
        else:
            finding.set_result(None)
