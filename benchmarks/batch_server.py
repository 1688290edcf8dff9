"""OpenAI's and Anthropic's batch APIs on loopback, for the benchmark and the tests."""

import json
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from benchmarks.llm_server import (
    PROMPT_TOKENS,
    REPLY_TOKENS,
    LlmServer,
    completion,
    error,
    mentions,
    text_of,
)

# By a fault's name: OpenAI's status and error code, and Anthropic's error type.
_ERRORS = {
    "500": (500, None, "api_error"),
    "400": (400, None, "invalid_request_error"),
    "no-model": (404, "model_not_found", "not_found_error"),
}
_CONTENTS = {"not-json": "Sure! Here you go", "truncated": '{"mentions": ['}
_TIME = "2026-01-01T00:00:00Z"


@dataclass
class ServedBatch:
    """`outcomes` has None for a valid answer, a fault's name, or "unfinished"."""

    id: str
    bodies: dict[str, dict[str, Any]]
    file: str | None = None
    polls: int = 0
    status: str = "in_progress"
    deleted: bool = False
    outcomes: dict[str, str | None] = field(default_factory=dict)


@dataclass
class BatchServer(LlmServer):
    """`fault` gives None or a name in `_ERRORS` or `_CONTENTS`. Results come shuffled.

    Attributes:
        polls: A batch ends when it is asked about more often than this.
        expired: The positions of the batches that expire half done.
        queue: The most requests that OpenAI's side keeps enqueued.
        queue_message: What it says of a batch that doesn't fit.
        intercept: Given each request once it is carried out, it may replace the response.
        doubled: The requests that came while already submitted, or after their answer.
    """

    polls: float = 0
    expired: tuple[int, ...] = ()
    queue: float = float("inf")
    queue_message: str = "Enqueued token limit reached"
    intercept: Callable[[web.Request], web.Response | None] = lambda request: None
    batches: dict[str, ServedBatch] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    doubled: list[str] = field(default_factory=list)

    def add_routes(self, app: web.Application) -> None:
        super().add_routes(app)
        self._taken: set[str] = set()
        self._uploads = 0
        app.middlewares.append(self._intercepting)
        app.router.add_post("/v1/files", self._upload)
        app.router.add_delete("/v1/files/{id}", self._delete)
        app.router.add_get("/v1/files/{id}/content", self._download)
        app.router.add_delete("/v1/messages/batches/{id}", self._delete_batch)
        app.router.add_get("/v1/messages/batches/{id}/results", self._anthropic_results)
        for path in "/v1/batches", "/v1/messages/batches":
            app.router.add_post(path, self._create)
            app.router.add_get(path, self._list)
            app.router.add_get(path + "/{id}", self._poll)
            app.router.add_post(path + "/{id}/cancel", self._cancel)

    def add_batch(self, bodies: dict[str, dict[str, Any]], file: str | None = None) -> ServedBatch:
        batch = ServedBatch(f"batch_{len(self.batches)}", bodies, file)
        running = sum(len(b.bodies) for b in self.batches.values() if b.status == "in_progress")
        self.batches[batch.id] = batch
        if running + len(bodies) > self.queue:
            batch.status = "failed"
        else:
            self.doubled += self._taken & bodies.keys()
            self._taken |= bodies.keys()
        return batch

    @web.middleware
    async def _intercepting(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.Response]]
    ) -> web.Response:
        response = await handler(request)
        other = self.intercept(request)
        return response if other is None else other

    async def _upload(self, request: web.Request) -> web.Response:
        form = await request.post()
        assert form["purpose"] == "batch"
        self._uploads += 1
        self.files[name := f"file-{self._uploads}"] = form["file"].file.read()
        return web.json_response({"id": name, "object": "file", "purpose": "batch"})

    async def _delete(self, request: web.Request) -> web.Response:
        if self.files.pop(name := request.match_info["id"], None) is None:
            return error(404, "no such file")
        return web.json_response({"id": name, "object": "file", "deleted": True})

    async def _delete_batch(self, request: web.Request) -> web.Response:
        self.batches[name := request.match_info["id"]].deleted = True
        return web.json_response({"id": name, "type": "message_batch_deleted"})

    async def _download(self, request: web.Request) -> web.Response:
        return web.Response(body=self.files[request.match_info["id"]])

    async def _create(self, request: web.Request) -> web.Response:
        given = await request.json()
        if file := given.get("input_file_id"):
            lines = [json.loads(line) for line in self.files[file].splitlines()]
            size, most_bytes, most = len(self.files[file]), 200_000_000, 50_000
        else:
            lines = given["requests"]
            size, most_bytes, most = len(await request.read()), 256_000_000, 100_000
        bodies = {line["custom_id"]: line["body" if file else "params"] for line in lines}
        if len(bodies) != len(lines) or len(lines) > most or size > most_bytes:
            return error(400, "the batch is too large, or repeats an id")
        return web.json_response(self._shown(self.add_batch(bodies, file)))

    async def _list(self, request: web.Request) -> web.Response:
        names = [name for name in reversed(self.batches) if not self.batches[name].deleted]
        after = request.query.get("after") or request.query.get("after_id")
        names = names[names.index(after) + 1 :] if after else names
        page = names[: int(request.query["limit"])]
        data = [self._shown(self.batches[name]) for name in page]
        last = page[-1] if page else None
        return web.json_response({"data": data, "has_more": page != names, "last_id": last})

    async def _poll(self, request: web.Request) -> web.Response:
        if (batch := self.batches.get(request.match_info["id"])) is None or batch.deleted:
            return error(404, "no such batch")
        batch.polls += 1
        if batch.status == "cancelling":
            self._end(batch, "cancelled")
        elif batch.status == "in_progress" and batch.polls > self.polls:
            expires = list(self.batches).index(batch.id) in self.expired
            self._end(batch, "expired" if expires else "completed")
        return web.json_response(self._shown(batch))

    async def _cancel(self, request: web.Request) -> web.Response:
        batch = self.batches[request.match_info["id"]]
        batch.status = "cancelling"
        return web.json_response(self._shown(batch))

    def _end(self, batch: ServedBatch, status: str) -> None:
        batch.status = status
        keys = random.Random(batch.id).sample(list(batch.bodies), len(batch.bodies))
        finished = len(keys) if status == "completed" else len(keys) // 2
        for position, key in enumerate(keys):
            outcome = self.record(batch.bodies[key]) if position < finished else "unfinished"
            batch.outcomes[key] = outcome
            if outcome:
                self._taken.discard(key)
        if batch.file:
            lines = [_openai_line(key, batch) for key in keys]
            for name, good in ("output", True), ("errors", False):
                kept = [
                    e for e in lines if ((e["response"] or {}).get("status_code") == 200) == good
                ]
                if kept:
                    self.files[f"{batch.id}-{name}"] = _json_lines(kept)

    async def _anthropic_results(self, request: web.Request) -> web.Response:
        batch = self.batches[request.match_info["id"]]
        lines = [{"custom_id": k, "result": _anthropic_result(k, batch)} for k in batch.outcomes]
        return web.Response(body=_json_lines(lines), content_type="application/binary")

    def _shown(self, batch: ServedBatch) -> dict[str, Any]:
        outcomes = list(batch.outcomes.values())
        failed, unfinished = sum(o in _ERRORS for o in outcomes), outcomes.count("unfinished")
        done = len(outcomes) - failed - unfinished
        if batch.file:
            files = {"output_file_id": "output", "error_file_id": "errors"}
            full = {"code": "token_limit_exceeded", "message": self.queue_message}
            return {
                "id": batch.id,
                "object": "batch",
                "status": batch.status,
                "input_file_id": batch.file,
                "errors": {"data": [full]} if batch.status == "failed" else None,
                "request_counts": {"total": len(batch.bodies), "completed": done, "failed": failed},
            } | {
                k: f"{batch.id}-{v}" for k, v in files.items() if self.files.get(f"{batch.id}-{v}")
            }
        cancelled = batch.status in ("cancelling", "cancelled")
        running = {"in_progress": "in_progress", "cancelling": "canceling"}
        return {
            "id": batch.id,
            "type": "message_batch",
            "processing_status": running.get(batch.status, "ended"),
            "created_at": _TIME,
            "cancel_initiated_at": _TIME if cancelled else None,
            "results_url": f"{self.url}/messages/batches/{batch.id}/results" if outcomes else None,
            "request_counts": {
                "processing": len(batch.bodies) - len(outcomes),
                "succeeded": done,
                "errored": failed,
                "canceled": unfinished * cancelled,
                "expired": unfinished * (not cancelled),
            },
        }


def _json_lines(lines: list[dict[str, Any]]) -> bytes:
    return "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines).encode()


def _content(key: str, batch: ServedBatch) -> str:
    return _CONTENTS.get(batch.outcomes[key]) or mentions(text_of(batch.bodies[key]).split()[0])


def _openai_line(key: str, batch: ServedBatch) -> dict[str, Any]:
    line, outcome = {"id": "request", "custom_id": key, "error": None}, batch.outcomes[key]
    if outcome == "unfinished":
        cause = {"code": f"batch_{batch.status}", "message": "This request could not be executed."}
        return line | {"response": None, "error": cause}
    if outcome in _ERRORS:
        status, code, _ = _ERRORS[outcome]
        body = {"error": {"message": "it went wrong", "code": code}}
        return line | {"response": {"status_code": status, "body": body}}
    body = completion(_content(key, batch), "length" if outcome == "truncated" else "stop")
    if "tools" in batch.bodies[key]:
        call = {"name": "Mentions", "arguments": _content(key, batch)}
        body = completion(None, tool_calls=[{"id": "1", "type": "function", "function": call}])
    return line | {"response": {"status_code": 200, "body": body}}


def _anthropic_result(key: str, batch: ServedBatch) -> dict[str, Any]:
    outcome = batch.outcomes[key]
    if outcome == "unfinished":
        return {"type": "canceled" if batch.status == "cancelled" else "expired"}
    if outcome in _ERRORS:
        cause = {"type": _ERRORS[outcome][2], "message": "it went wrong"}
        return {"type": "errored", "error": {"type": "error", "error": cause}}
    block = {"type": "text", "text": _content(key, batch)}
    if "tools" in batch.bodies[key]:
        given = {} if outcome else json.loads(block["text"])
        block = {"type": "tool_use", "id": "1", "name": "Mentions", "input": given}
    message = {
        "id": "reply",
        "type": "message",
        "role": "assistant",
        "content": [block],
        "stop_reason": "max_tokens" if outcome == "truncated" else "end_turn",
        "usage": {"input_tokens": PROMPT_TOKENS, "output_tokens": REPLY_TOKENS},
    }
    return {"type": "succeeded", "message": message}
