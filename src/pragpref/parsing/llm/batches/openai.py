"""OpenAI's Batch API."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

from openai import NotFoundError, OpenAI
from openai.types.chat import ChatCompletion
from pydantic_core import to_json

from pragpref.parsing.llm.batches.client import TRANSFER_SECONDS, BatchState, Result
from pragpref.parsing.llm.clients import client_options
from pragpref.parsing.llm.settings import LlmSettings

_ENDED = ("failed", "completed", "expired", "cancelled")
_BATCHES_SEARCHED = 10_000


class OpenAIBatches:
    max_requests = 50_000
    max_bytes = 200_000_000
    finds_surely = True

    def __init__(self, settings: LlmSettings, model: str) -> None:
        self._model = model
        self._client = OpenAI(**client_options(settings), timeout=TRANSFER_SECONDS)
        self.api_key = str(self._client.api_key)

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

    def state(self, batch: str) -> BatchState | None:
        try:
            found = self._client.batches.retrieve(batch)
        except NotFoundError:
            return None
        counts, errors = found.request_counts, found.errors and found.errors.data
        error = errors[0].to_dict() if errors else {"message": "the batch failed"}
        return BatchState(
            found.status,
            done=counts.completed + counts.failed if counts else 0,
            ended=found.status in _ENDED,
            cancelled=found.status in ("cancelling", "cancelled"),
            error=error if found.status == "failed" else None,
        )

    def results(self, batch: str) -> Iterator[Result]:
        for file in self._result_files(batch):
            with suppress(NotFoundError):  # The file may have expired.
                # Split as bytes: text would also break at U+2028, which JSON may hold unescaped.
                lines = self._client.files.content(file).content.splitlines()
                yield from map(_result, filter(bytes.strip, lines))

    def cancel(self, batch: str) -> None:
        self._client.batches.cancel(batch)

    def delete(self, batch: str | None, marker: str) -> None:
        for file in [marker, *(self._result_files(batch) if batch else ())]:
            with suppress(NotFoundError):
                self._client.files.delete(file)

    def close(self) -> None:
        self._client.close()

    def _result_files(self, batch: str) -> list[str]:
        found = self._client.batches.retrieve(batch)
        return [file for file in (found.output_file_id, found.error_file_id) if file]


def _result(line: bytes) -> Result:
    result = json.loads(line)
    response = result.get("response") or {}
    body, status = response.get("body") or {}, response.get("status_code")
    if error := result.get("error") or body.get("error"):
        return Result(result["custom_id"], error=error, status=status)
    body.setdefault("choices", [])
    return Result(result["custom_id"], ChatCompletion.construct(**body))
