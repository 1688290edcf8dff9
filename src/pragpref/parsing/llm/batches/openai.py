"""OpenAI's Batch API."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

from openai import NotFoundError, OpenAI, OpenAIError
from openai.types.chat import ChatCompletion
from pydantic_core import to_json

from pragpref.parsing.llm.batches.client import TRANSFER_SECONDS, Result, State
from pragpref.parsing.llm.providers.openai import api_key
from pragpref.parsing.llm.settings import LlmSettings

_ENDED = ("failed", "completed", "expired", "cancelled")
_BATCHES_SEARCHED = 10_000


class OpenAIBatches:
    max_requests = 50_000
    max_bytes = 200_000_000
    finds_surely = True

    def __init__(self, settings: LlmSettings, model: str) -> None:
        self._model = model
        self._client = OpenAI(
            api_key=api_key(settings),
            base_url=settings.endpoint,
            timeout=TRANSFER_SECONDS,
            max_retries=0,
        )

    def line(self, key: str, body: dict[str, Any]) -> bytes:
        request = {"custom_id": key, "method": "POST", "url": "/v1/chat/completions"}
        return to_json(request | {"body": {"model": self._model} | body}) + b"\n"

    def prepare(self, lines: IO[bytes]) -> str:
        return self._client.files.create(file=("pragpref.jsonl", lines), purpose="batch").id

    def create(self, lines: IO[bytes], marker: str) -> str:
        return self._client.batches.create(
            input_file_id=marker, endpoint="/v1/chat/completions", completion_window="24h"
        ).id

    def find(self, marker: str, requests: int) -> list[str]:
        recent = islice(self._client.batches.list(limit=100), _BATCHES_SEARCHED)
        return list(islice((each.id for each in recent if each.input_file_id == marker), 1))

    def state(self, batch: str) -> State:
        try:
            found = self._client.batches.retrieve(batch)
        except NotFoundError:
            return State("not found", ended=True)
        counts, errors = found.request_counts, found.errors and found.errors.data
        error = errors[0].to_dict() if errors else {"message": "the batch failed"}
        return State(
            found.status,
            done=counts.completed + counts.failed if counts else 0,
            ended=found.status in _ENDED,
            cancelled=found.status in ("cancelling", "cancelled"),
            error=error if found.status == "failed" else None,
        )

    def results(self, batch: str) -> Iterator[Result]:
        with suppress(NotFoundError):
            found = self._client.batches.retrieve(batch)
            for file in filter(None, [found.output_file_id, found.error_file_id]):
                with self._client.files.with_streaming_response.content(file) as content:
                    yield from map(_result, filter(bytes.strip, _lines(content.iter_bytes())))

    def cancel(self, batch: str) -> None:
        self._client.batches.cancel(batch)

    def discard(self, marker: str) -> None:
        with suppress(OpenAIError):
            self._client.files.delete(marker)

    def close(self) -> None:
        self._client.close()


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    # The client's `iter_lines` also breaks at U+2028, which JSON may hold unescaped.
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
    yield rest


def _result(line: bytes) -> Result:
    result = json.loads(line)
    response = result.get("response") or {}
    body, status = response.get("body") or {}, response.get("status_code")
    if error := result.get("error") or body.get("error"):
        return Result(result["custom_id"], error=error, status=status)
    body.setdefault("choices", [])
    return Result(result["custom_id"], ChatCompletion.construct(**body))
