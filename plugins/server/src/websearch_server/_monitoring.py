"""A log line and metrics for each request."""

import json
import logging
import time
from collections import Counter
from datetime import UTC, datetime

import prometheus_client as prometheus
from attrs import define, field, frozen
from prometheus_client.core import CounterMetricFamily

from websearch import Attempt, Message
from websearch_server._capacity import Capacity
from websearch_server._causes import Redactor

LOGGER = logging.getLogger("websearch.server")
_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)
_OTHER_CALLERS = "(others)"  # no token can have this name


@define(kw_only=True)
class Record:
    """What one request did. `cached` has an item for each result, and `failures` for each error.

    `route` is one of our own paths or empty, never the caller's text. `asked` has the queries and
    URLs, and `sent` the other text that an error might repeat. `messages` are those of its
    errors, whether or not they ended it.
    """

    route: str
    address: str | None
    caller: str | None = None
    error: str | None = None
    asked: list[str] = field(factory=list)
    sent: list[str] = field(factory=list)
    attempts: list[Attempt] = field(factory=list)
    cached: list[bool] = field(factory=list)
    failures: list[str] = field(factory=list)
    messages: list[Message] = field(factory=list)
    started: float = field(factory=time.monotonic)


@frozen
class _RequestCounts:
    """A Prometheus collector for counts by route, caller and outcome."""

    counts: Counter[tuple[str, str, str]]

    def collect(self) -> list[CounterMetricFamily]:
        family = CounterMetricFamily(
            "websearch_requests", "Requests answered.", labels=["route", "caller", "outcome"]
        )
        for labels, count in self.counts.items():
            family.add_metric(labels, count)
        return [family]


class Monitor:
    def __init__(self, capacity: Capacity, *, log_queries: bool) -> None:
        self._log_queries = log_queries
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self._requests = Counter[tuple[str, str, str]]()
        self._seconds = prometheus.Histogram(
            "websearch_request_seconds",
            "Time to answer a request.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._attempts = prometheus.Counter(
            "websearch_attempts",
            "Times a provider was tried, even if the cache or a budget answered for it.",
            ["provider", "outcome"],
            registry=registry,
        )
        self._cache_hits = prometheus.Counter(
            "websearch_cache_hits", "Searches and fetches from the cache.", registry=registry
        )
        prometheus.Gauge(
            "websearch_calls_running", "Places of --max-concurrent in use.", registry=registry
        ).set_function(lambda: capacity.in_use)

    def metrics(self, reader: str, *, all_names: bool) -> bytes:
        """Without `all_names`, the requests of every token but the reader's are added together."""
        shown = Counter[tuple[str, str, str]]()
        for (route, caller, outcome), count in self._requests.items():
            label = caller if all_names or caller in (reader, "") else _OTHER_CALLERS
            shown[route, label, outcome] += count
        requests = prometheus.generate_latest(_RequestCounts(shown))
        return requests + prometheus.generate_latest(self._registry)

    def report(self, record: Record, status: int) -> None:
        seconds = time.monotonic() - record.started
        outcome = record.error or ("partial" if record.failures else "ok")
        self._requests[record.route, record.caller or "", outcome] += 1
        self._seconds.labels(record.route).observe(seconds)
        self._cache_hits.inc(sum(record.cached))
        for attempt in record.attempts:
            self._attempts.labels(attempt.provider, attempt.outcome).inc()
        line: dict[str, object] = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "caller": record.caller,
            "address": record.address,
            "route": record.route,
            "status": status,
            "outcome": outcome,
            "provider": ",".join(dict.fromkeys(a.provider for a in record.attempts)) or None,
            "seconds": round(seconds, 3),
            "cached": bool(record.cached) and all(record.cached),
        }
        if outcome == "partial":
            line["failures"] = record.failures
        if record.messages:
            line["causes"] = list(dict.fromkeys(self._causes(record)))
        if self._log_queries:
            line["asked"] = record.asked
        LOGGER.info("%s", json.dumps(line))

    def _causes(self, record: Record) -> list[str]:
        if self._log_queries:
            return [message.cause for message in record.messages]
        return list(map(Redactor([*record.asked, *record.sent]).cause, record.messages))
