"""Metrics and logs. Both name a request by its route's pattern, never by what a user sent."""

import json
import logging
import time
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from http import HTTPMethod

from prometheus_client import CollectorRegistry, Histogram, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pragpref.parsing.usage import Usage
from pragpref.service.storage.store import Store

logger = logging.getLogger(__name__)

_USAGE = {
    "rows": "Texts given to the parser.",
    "failures": "Texts that failed.",
    "cache_hits": "Texts answered from the cache.",
    "requests": "Requests to the LLM.",
    "input_tokens": "Prompt tokens.",
    "output_tokens": "Reply tokens.",
    "cost": "Dollars spent.",
}


class Telemetry:
    """Times and logs each request."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "pragpref_request_seconds",
            "Time taken to answer a request.",
            ["method", "route", "status"],
            registry=registry,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        status = 499  # stands if the client leaves before it is answered
        started = time.perf_counter()

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, send_noting_status)
        except Exception:
            status = 500
            raise
        finally:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = getattr(scope.get("route"), "path", "other")
            seconds = time.perf_counter() - started
            self._seconds.labels(method, route, status).observe(seconds)
            fields = {"method": method, "route": route, "status": status}
            logger.info("request", extra={"fields": fields | {"ms": round(seconds * 1000, 1)}})


class Totals(Collector):
    """What the parser has used since the start, and what the store holds."""

    def __init__(self, usage: Usage, store: Store) -> None:
        self._usage = usage
        self._store = store

    def collect(self) -> Iterator[Metric]:
        for name, meaning in _USAGE.items():
            if (value := getattr(self._usage, name)) is not None:
                yield CounterMetricFamily(f"pragpref_parser_{name}", meaning, value)
        counts = self._store.counts()
        yield GaugeMetricFamily(
            "pragpref_people", "People with an answer or a link.", counts.people
        )
        yield GaugeMetricFamily("pragpref_answers", "Answers stored.", counts.answers)
        yield GaugeMetricFamily(
            "pragpref_unparsed_answers", "Answers awaiting a parse.", counts.unparsed
        )


class JsonLines(logging.Formatter):
    """One JSON object a line.

    An exception's message, or another library's, may quote a person's words, so only its origin
    is kept.
    """

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage().strip()
            if record.name.startswith(("pragpref", "uvicorn"))
            else f"{record.name}, line {record.lineno}",
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            _, error, trace = record.exc_info
            line |= {"error": type(error).__name__, "traceback": traceback.format_tb(trace)}
        return json.dumps(line)


def log_as_json() -> None:
    """Send this process's logs, and a line per request, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("pragpref").handlers.clear()  # The command line prints warnings as text.
    logging.getLogger("pragpref.service").setLevel(logging.INFO)
