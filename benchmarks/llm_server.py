"""An OpenAI-compatible server on loopback, for the benchmarks and the tests.

It answers with one mention that quotes the text's first word, unless `fault` says otherwise.
"""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from pragpref.parsing.llm.background import BackgroundLoop

PROMPT_TOKENS, REPLY_TOKENS = 1000, 50


def completion(content: str | None, finish_reason: str = "stop", **message: Any) -> dict[str, Any]:
    message = {"role": "assistant", "content": content, **message}
    return {
        "id": "reply",
        "object": "chat.completion",
        "created": 1,
        "model": "test",
        "choices": [{"index": 0, "finish_reason": finish_reason, "message": message}],
        "usage": {
            "prompt_tokens": PROMPT_TOKENS,
            "completion_tokens": REPLY_TOKENS,
            "total_tokens": PROMPT_TOKENS + REPLY_TOKENS,
        },
    }


def mentions(quote: str, feature: str = "price", stance: str = "less") -> str:
    return json.dumps({"mentions": [{"quote": quote, "feature": feature, "stance": stance}]})


def error(status: int, message: str, **headers: str) -> web.Response:
    return web.json_response({"error": {"message": message}}, status=status, headers=headers)


def text_of(body: dict[str, Any]) -> str:
    question = next(each for each in body["messages"] if each["role"] == "user")
    return json.loads(question["content"])["text"]


FAULTS: dict[str, Callable[[], web.Response]] = {
    "429": lambda: error(429, "slow down", **{"Retry-After": "0.05"}),
    "500": lambda: error(500, "oops"),
    "503": lambda: web.Response(status=503, text="<html>busy</html>", content_type="text/html"),
    "400": lambda: error(400, "this request is odd"),
    "html": lambda: web.Response(text="<html>hello</html>", content_type="text/html"),
    "not-json": lambda: web.json_response(completion("Sure! Here you go")),
    "bad-feature": lambda: web.json_response(completion(mentions("a", feature="legroom"))),
    "empty": lambda: web.json_response(completion("")),
    "no-choices": lambda: web.json_response(completion("") | {"choices": []}),
    "refusal": lambda: web.json_response(completion(None, refusal="I cannot help")),
    "truncated": lambda: web.json_response(completion('{"mentions": [', "length")),
}


@dataclass
class Seen:
    """One request. `fault` is None when it got a valid answer."""

    text: str
    time: float
    fault: object
    body: dict[str, Any]


@dataclass
class LlmServer:
    """`fault(text, earlier_tries)` gives None, a name in FAULTS, "drop", "hang" or a response.

    Before that, `reject(body)` may give the response to a request that the server doesn't take.
    """

    fault: Callable[[str, int], str | web.Response | None] = lambda text, tries: None
    latency: float = 0.0
    seen: list[Seen] = field(default_factory=list)
    most_in_flight: int = 0
    keys: set[str] = field(default_factory=set)
    reject: Callable[[dict[str, Any]], web.Response | None] = lambda body: None

    def __enter__(self) -> "LlmServer":
        self._tries: dict[str, int] = {}
        self._in_flight = 0
        app = web.Application(client_max_size=2**29)
        self.add_routes(app)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        self._loop = BackgroundLoop(on_close=self._runner.cleanup)
        self._loop.submit(self._start()).result()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    def __exit__(self, *error: object) -> None:
        self._loop.close()

    async def _start(self) -> None:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()

    def add_routes(self, app: web.Application) -> None:
        app.router.add_post("/v1/chat/completions", self._answer)

    def record(self, body: dict[str, Any]) -> Any:
        """Note a request as seen, and return its fault."""
        text = text_of(body)
        tries = self._tries.get(text, 0)
        self._tries[text] = tries + 1
        rejection = self.reject(body)
        fault = self.fault(text, tries) if rejection is None else rejection
        self.seen.append(Seen(text, time.monotonic(), fault, body))
        return fault

    async def _answer(self, request: web.Request) -> web.Response:
        body = await request.json()
        self.keys.add(request.headers.get("Authorization", "").removeprefix("Bearer "))
        text, fault = text_of(body), self.record(body)
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            await asyncio.sleep(30 if fault == "hang" else self.latency)
        finally:
            self._in_flight -= 1
        if fault == "drop" and request.transport:
            request.transport.abort()
        if isinstance(fault, web.Response):
            return fault
        if fault in FAULTS:
            return FAULTS[fault]()
        return web.json_response(completion(mentions(text.split()[0])))
