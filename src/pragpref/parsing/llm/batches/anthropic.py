"""Anthropic's Message Batches API, translated from and to OpenAI's shapes."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import takewhile
from typing import IO, Any

from anthropic import Anthropic, NotFoundError, transform_schema
from anthropic.types import Message
from openai.types.chat import ChatCompletion

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.batches.client import TRANSFER_SECONDS, BatchState, Result
from pragpref.parsing.llm.prices import listing
from pragpref.parsing.llm.settings import LlmSettings

logger = logging.getLogger(__name__)

_ENDINGS = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}
# A result's error has a type, and no status.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
}


class AnthropicBatches:
    max_requests = 100_000
    max_bytes = 256_000_000
    finds_surely = False  # A batch has no name, and shows its requests' ids only once it ends.

    def __init__(self, settings: LlmSettings, model: str) -> None:
        self.api_key, (url, query) = os.getenv("ANTHROPIC_API_KEY", "").strip(), settings.address()
        if not self.api_key and not url:
            raise RunStopped("set ANTHROPIC_API_KEY")
        self._model, self._effort = model, settings.reasoning_effort
        if self._effort in ("none", "minimal"):  # OpenAI's names, below Anthropic's lowest.
            self._effort = "low"
        if self._effort and (listed := listing(model)) and not listed.get("supports_output_config"):
            logger.warning("%s takes no --reasoning-effort in a batch, so it is left out.", model)
            self._effort = None
        self._client = Anthropic(
            api_key=self.api_key or "none",
            # litellm takes a server with or without the path that the client adds.
            base_url=url and url.removesuffix("/messages").removesuffix("/v1"),
            default_query=query,
            timeout=TRANSFER_SECONDS,
            max_retries=0,
        )
        self._batches = self._client.messages.batches

    def line(self, key: str, body: dict[str, Any]) -> bytes:
        # Spaces and escapes make this no shorter than what the client will send.
        request = {"custom_id": key, "params": {"model": self._model} | _params(body, self._effort)}
        return f"{json.dumps(request)}\n".encode()

    def prepare(self, lines: IO[bytes]) -> str:
        """The newest batch so far, since ours will come after it."""
        return "".join(each.id for each in self._batches.list(limit=1).data[:1])

    def create(self, lines: IO[bytes], marker: str) -> str:
        return self._batches.create(requests=[json.loads(line) for line in lines]).id

    def find(self, marker: str, requests: int) -> list[str]:
        newer = takewhile(lambda each: each.id != marker, self._batches.list(limit=100))
        sizes = {each.id: sum(each.request_counts.model_dump().values()) for each in newer}
        return [batch for batch in reversed(sizes) if sizes[batch] == requests]

    def state(self, batch: str) -> BatchState | None:
        try:
            found = self._batches.retrieve(batch)
        except NotFoundError:
            return None
        return BatchState(
            found.processing_status,
            done=found.request_counts.succeeded + found.request_counts.errored,
            ended=found.processing_status == "ended",
            cancelled=bool(found.cancel_initiated_at or found.request_counts.canceled),
        )

    def results(self, batch: str) -> Iterator[Result]:
        with suppress(NotFoundError):
            if not self._batches.retrieve(batch).results_url:
                return  # They are kept for 29 days.
            with closing(self._batches.results(batch)) as lines:
                for line in lines:
                    if line.result.type == "succeeded":
                        yield Result(line.custom_id, _completion(line.result.message))
                    elif line.result.type == "errored":
                        error = line.result.error.error
                        fields = {"type": error.type, "message": error.message}
                        yield Result(line.custom_id, None, fields, _STATUSES.get(error.type, 500))

    def cancel(self, batch: str) -> None:
        self._batches.cancel(batch)

    def delete(self, batch: str | None, marker: str) -> None:
        with suppress(NotFoundError):
            if batch:
                self._batches.delete(batch)

    def close(self) -> None:
        self._client.close()


def _params(body: dict[str, Any], effort: str | None) -> dict[str, Any]:
    params: dict[str, Any] = {
        "max_tokens": body.get("max_tokens") or body["max_completion_tokens"],
        "messages": [_message(each) for each in body["messages"] if each["role"] != "system"],
    }
    if system := [each["content"] for each in body["messages"] if each["role"] == "system"]:
        [params["system"]] = system
    if "temperature" in body:
        params["temperature"] = body["temperature"]
    output: dict[str, Any] = {"effort": effort} if effort else {}
    if described := body.get("response_format", {}).get("json_schema"):
        output["format"] = {"type": "json_schema", "schema": transform_schema(described["schema"])}
    for tool in body.get("tools", ()):
        name, parameters = tool["function"]["name"], tool["function"]["parameters"]
        params["tools"] = [{"name": name, "input_schema": {"type": "object"} | parameters}]
        forced = body["tool_choice"] != "auto"
        params["tool_choice"] = {"type": "tool", "name": name} if forced else {"type": "auto"}
    return params | ({"output_config": output} if output else {})


def _message(message: dict[str, Any]) -> dict[str, str]:
    """A tool's call and its result become plain turns, which tell the model as much."""
    calls = [call["function"]["arguments"] for call in message.get("tool_calls") or ()]
    role = "assistant" if message["role"] == "assistant" else "user"
    return {"role": role, "content": "\n".join(calls) or message["content"]}


def _completion(message: Message) -> ChatCompletion:
    calls = [
        {
            "id": b.id,
            "type": "function",
            "function": {"name": b.name, "arguments": json.dumps(b.input)},
        }
        for b in message.content
        if b.type == "tool_use"
    ]
    text = "".join(block.text for block in message.content if block.type == "text")
    reply = {"role": "assistant", "content": text, "tool_calls": calls or None}
    used, cached = message.usage, message.usage.cache_read_input_tokens or 0
    written = used.cache_creation_input_tokens or 0
    return ChatCompletion.construct(
        choices=[
            {"finish_reason": _ENDINGS.get(message.stop_reason or "", "stop"), "message": reply}
        ],
        usage={
            "prompt_tokens": used.input_tokens + cached + written,
            "completion_tokens": used.output_tokens,
            "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": written},
        },
    )
