"""Prometheus metrics. docs/operating.md lists them."""

import os
from functools import cache, partial

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from coatcheck.gateway.edges.http.monitoring.summary import Summary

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

    def count(self, request: Summary) -> None:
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
